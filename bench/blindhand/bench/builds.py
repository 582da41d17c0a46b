"""This build beside the released one: the same work in short turns, each in its own process."""

import base64
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from blindhand.bench import build_worker, traffic
from blindhand.bench.meter import Meter
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError
from blindhand.games.game import Game

KINDS = ("random_playout", "plain_search", "search", "late_plain_search", "late_move", "late_hint")

_DEALS = 8
_LATE = 0.8


@dataclass(frozen=True)
class BuildComparison:
    """Playouts, or for a move and a hint whole calls, in a second of processor time."""

    game: str
    players: int
    kind: str
    per_second: int
    released_per_second: int
    ratio: float
    fingerprint: str
    released_fingerprint: str


class Build:
    """A process of the blindhand that some Python has installed."""

    def __init__(self, python: Path) -> None:
        self._python = python
        self._process = subprocess.Popen(
            [python, "-P", build_worker.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def run(self, **order: object) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        print(json.dumps(order), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise FailedPreconditionError(f"{self._python} could not run the benchmark")
        return json.loads(answer)

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()


def python_of(checkout: Path) -> Path:
    if not (python := checkout / ".venv/bin/python").exists():
        cause = f"{checkout} is not a built checkout; `make release` builds one"
        raise InvalidArgumentError("release", cause)
    return python


def compare(
    release: Path, games: Sequence[Game], players: int, seconds: float
) -> Iterator[BuildComparison]:
    """Gives each build `seconds` for each kind of work in each game."""
    with closing(Build(python_of(release))) as old, closing(Build(Path(sys.executable))) as new:
        for game in games:
            yield from _compare_game(new, old, game, players, seconds)


def _compare_game(
    new: Build, old: Build, game: Game, players: int, seconds: float
) -> Iterator[BuildComparison]:
    meters = {kind: {new: Meter(), old: Meter()} for kind in KINDS}
    which = {"game": game.id, "players": players}
    for number in range(_DEALS):
        late = traffic.turn_at(traffic.play(game, players, number), _LATE).view()
        deal = {
            **which,
            "number": number,
            "view": base64.b64encode(late.SerializeToString()).decode(),
        }
        for kind, meter in meters.items():
            if number == 0:  # what a first call imports or caches is not timed
                for build in (new, old):
                    build.run(kind=kind, seconds=0.001, **deal)
            for build in (new, old, old, new):  # so that a drift in speed touches both alike
                meter[build].add(*build.run(kind=kind, seconds=seconds / _DEALS / 2, **deal))
    fingerprints = [
        build.run(kind="fingerprint", number=0, view="", seconds=0, **which) for build in (new, old)
    ]
    for kind, meter in meters.items():
        rate, old_rate = meter[new].rate(), meter[old].rate()
        ratio = round(rate / old_rate, 3)
        yield BuildComparison(
            game.id, players, kind, round(rate), round(old_rate), ratio, *fingerprints
        )
