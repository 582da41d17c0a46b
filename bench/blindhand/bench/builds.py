"""This build beside the released one: the same work in short turns, each in its own process."""

import base64
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from blindhand.bench import traffic
from blindhand.bench.meter import Meter
from blindhand.bench.rows import Row
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError
from blindhand.games.game import Game

KINDS = (
    *("random_playout", "plain_search", "search", "default_move"),
    *("late_plain_search", "late_move", "late_hint"),
)

_DEALS = 8
_VIEWS_A_DEAL = 10  # for the default move, whose cost depends on the position


class Build:
    """A process of the blindhand that some Python has installed."""

    def __init__(self, python: Path, loaded: Sequence[str]) -> None:
        self._python = python
        self._process = subprocess.Popen(
            [python, "-P", Path(__file__).with_name("build_worker.py"), *loaded],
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


def _view_at(turns: list[traffic.Turn], share: float) -> str:
    return base64.b64encode(traffic.turn_at(turns, share).view().SerializeToString()).decode()


class Builds:
    def __init__(self, release: Path, loaded: Sequence[str]) -> None:
        self._old = Build(python_of(release), loaded)
        self._new = Build(Path(sys.executable), loaded)

    def can_compare(self, game: Game, players: int) -> bool:
        """The release may lack a newer game or table size."""
        return bool(self._old.run(kind="has_table", game=game.id, players=players))

    def compare(self, game: Game, players: int, seconds: float) -> Iterator[Row]:
        """Gives each build `seconds` for each kind of work, and times it by its CPU clock."""
        new, old, which = self._new, self._old, {"game": game.id, "players": players}
        meters = {kind: {new: Meter(), old: Meter()} for kind in KINDS}
        for number in range(_DEALS):
            turns = traffic.play(game, players, number)
            shares = [(it + (number + 1) / _DEALS) / _VIEWS_A_DEAL for it in range(_VIEWS_A_DEAL)]
            late, *spread = (_view_at(turns, share) for share in (traffic.LATE, *shares))
            deal = {**which, "number": number, "late": late, "spread": spread}
            for kind, meter in meters.items():
                if number == 0:  # what a first call imports or caches is not timed
                    for build in (new, old):
                        build.run(kind=kind, seconds=0.001, **deal)
                for build in (new, old, old, new):  # so that a drift in speed touches both alike
                    meter[build].add(*build.run(kind=kind, seconds=seconds / _DEALS / 2, **deal))
        fingerprints = [build.run(kind="fingerprint", **which) for build in (new, old)]
        for kind, meter in meters.items():
            row = Row.beside(
                game.id,
                players,
                f"{kind}_vs_release",
                meter[new].rate(),
                peer="the release",
                peer_per_second=meter[old].rate(),
            )
            if kind == "search":
                row.fingerprint, row.released_fingerprint = fingerprints
            yield row

    def close(self) -> None:
        self._old.close()
        self._new.close()
