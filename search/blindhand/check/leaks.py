"""The part of the check that is quick enough to run whenever a server starts."""

import contextlib
import itertools
import time
from collections.abc import Iterator
from random import Random
from typing import Any

from blindhand.check.report import Report
from blindhand.check.secrets import SecretsCheck
from blindhand.core.status import GameError
from blindhand.custom.rulebook import Rulebook

_GAMES = 8


def find_leak(rules: Rulebook, seconds: float) -> str | None:
    """Says how `view` shows something that `imagine` draws at random, if it is seen to."""
    report, deadline = Report(rules.id), time.monotonic() + seconds
    check = SecretsCheck(rules, report)
    for number, (state, players) in enumerate(_states(rules)):
        with contextlib.suppress(GameError):  # a fault costs only the calls that meet it
            check.look(state, number % players, players)
        for problem in report.problems:
            if (problem.code, problem.method) == ("secret", "view"):
                return problem.text
        if time.monotonic() > deadline:
            break
    return None


def _states(rules: Rulebook) -> Iterator[tuple[Any, int]]:
    """Gives states of random games, ever further apart so that a long game is seen to its end."""
    rng = Random(0)
    for players in itertools.islice(itertools.cycle(rules.player_counts), _GAMES):
        with contextlib.suppress(GameError):
            state = rules.load(rules.dump(rules.deal(players, rng), "deal"))
            for length in range(rules.game.move_cap):
                if rules.to_move(state, players) is None:
                    break
                if (length**0.5).is_integer():
                    yield state, players
                state = rules.after(state, rng.choice(rules.moves(state)), rng)
