"""Whether all of a game's chance comes from `rng`, so that a seed repeats and a record replays."""

import multiprocessing
import random
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from random import Random
from typing import Any

from blindhand.check.report import Report
from blindhand.core.status import GameError
from blindhand.custom.game import AdaptedGame
from blindhand.custom.json_data import difference
from blindhand.custom.rulebook import Rulebook
from blindhand.custom.watchdog import exit_when_stuck
from blindhand.engine.loading import Source, load

_MOVES = 100
_MOVES_A_SAMPLE = 10


def twice(report: Report, method: str, call: Callable[[Random], Any], seed: int) -> Any:
    """The data that `call` gives, which must be the same both times."""
    before = random.getstate()
    first = call(Random(seed))
    if random.getstate() != before:
        cause = "draws on the random module itself; take all randomness from rng"
        report.fail("random", method, f"{method} ignores rng: it {cause}")
    elif mismatch := difference(first, call(Random(seed)), "result"):
        cause = "has randomness that ignores rng, or keeps data between calls"
        report.fail("random", method, f"{method} {cause}. Of two like calls, {mismatch}")
    return first


def check_in_another_process(report: Report, rules: Rulebook, source: Source) -> None:
    """Each process has its own order for a set of strings."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        theirs = pool.submit(_transcript_of, source, rules.id).result()
    for (method, own), (_, other) in zip(_transcript(rules), theirs, strict=False):
        if mismatch := difference(own, other, "result"):
            cause = "gives another result in another process with the same rng, as it would from"
            report.fail("random", method, f"{method} {cause} the order of a set: {mismatch}")
            return


def _transcript_of(source: Source, game: str) -> list[tuple[str, Any]]:
    exit_when_stuck()
    games = (each for each in load(source) if isinstance(each, AdaptedGame))
    return _transcript(next(each for each in games if each.id == game).rules)


def _transcript(rules: Rulebook) -> list[tuple[str, Any]]:
    rng, players, lines = Random(0), rules.player_counts[-1], []
    try:
        lines.append(("deal", data := rules.dump(rules.deal(players, rng), "deal")))
        for length in range(_MOVES):
            if (seat := rules.to_move(state := rules.load(data), players)) is None:
                break
            if length % _MOVES_A_SAMPLE == 0:
                lines.append(("view", view := rules.view(state, seat)))
                lines.append(("imagine", rules.dump(rules.sampler(view, seat)(rng), "imagine")))
            lines.append(("moves", moves := rules.moves(state)))
            data = rules.dump(rules.after(state, rng.choice(moves), rng), "play")
            lines.append(("play", data))
    except GameError as error:
        lines.append((error.method, str(error)))
    return lines
