"""The whole benchmark: which parts there are, and what each needs."""

import functools
import importlib.util
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from blindhand.bench import builds, calls, custom_game, environment, footprint, speed
from blindhand.bench.hints import cost
from blindhand.bench.rows import Row
from blindhand.bench.server_process import ServerProcess
from blindhand.cards.library.served import library
from blindhand.core.errors import FailedPreconditionError
from blindhand.core.names import Names
from blindhand.engine.catalog import Catalog
from blindhand.games.game import Game

PEERS_GAME = "go-fish"
PEERS_CARD_GAMES = "hearts", "spades", "oh-hell", "euchre", "gin-rummy"


@dataclass(frozen=True)
class Run:
    games: Sequence[Game]
    players: int | None
    """None for each game's smallest table."""

    seconds: float
    release: Path | None = None
    loaded: Sequence[str] = ()
    """What `--game` was given, for other processes to load too."""

    library: Sequence[Game] = ()
    """These were not asked for, so they are timed only beside OpenSpiel and in a server."""

    def peers_tables(self) -> list[tuple[Game, int]]:
        tables = replace(self, games=[*self.games, *self.library]).tables()
        return [(game, seats) for game, seats in tables if _has_peer(game, seats)]

    def tables(self) -> list[tuple[Game, int]]:
        return [(game, self.players or game.player_counts[0]) for game in self.games]


def measure(run: Run, only: Sequence[str], warn: Callable[[str], None]) -> Iterator[Row]:
    """A part that lacks something is left out with a warning, unless it is named in `only`."""
    names = Names("part", list(_PARTS))
    known = f"; the parts are {', '.join(_PARTS)}"
    chosen = [names.ids[names.find(name, "only", known)] for name in only]
    lacking = {name: need for name in chosen or _PARTS if (need := _lacks(name, run))}
    for name, need in lacking.items():
        if chosen:
            raise FailedPreconditionError(f"{name} needs {need}")
        warn(f"{name} is left out: it needs {need}")
    if run.release:
        builds.python_of(run.release)  # so that a wrong folder is named before anything is timed
    for name in dict.fromkeys(chosen or _PARTS):
        if name not in lacking:
            yield from _PARTS[name](run)


def _lacks(part: str, run: Run) -> str:
    if part == "openspiel" and run.peers_tables() and not importlib.util.find_spec("pyspiel"):
        return "blindhand's `openspiel` extra"
    if part == "environment" and not importlib.util.find_spec("pettingzoo"):
        return "blindhand's `pettingzoo` extra"
    if part in ("release", "start") and not run.release:
        return "--release"
    return ""


def _by_game(part: Callable[[Game, int, float], Iterable[Row]], run: Run) -> Iterator[Row]:
    for game, players in run.tables():
        yield from part(game, players, run.seconds)


def _has_peer(game: Game, players: int) -> bool:
    is_twin = game.id in PEERS_CARD_GAMES and game is library()[game.id]
    return players in game.player_counts and (is_twin or game.id == PEERS_GAME)


def beside_peer(game: Game, players: int, seconds: float) -> list[Row]:
    from blindhand.bench import card_peer, peer

    if game.id == PEERS_GAME:
        return peer.compare(players, seconds)
    return card_peer.compare(game.id, players, seconds)


def _openspiel(run: Run) -> Iterator[Row]:
    for game, players in run.peers_tables():
        for row in beside_peer(game, players, run.seconds):
            yield structs.replace(row, kind=f"{row.kind}_vs_openspiel")


def _search(run: Run) -> Iterator[Row]:
    for game, players in run.tables():
        yield from speed.measure(game, players, run.seconds, run.loaded)


def _hints(run: Run) -> Iterator[Row]:
    for game, players in run.tables():
        found = cost.measure(game, players, 3 * run.seconds, run.loaded)
        yield Row.beside(
            game.id,
            players,
            "hint",
            1000 / found.hint_ms,
            peer="a move at the same budget",
            peer_per_second=1000 / found.move_ms,
            is_cost=True,
        )


def _calls(run: Run) -> Iterator[Row]:
    with ServerProcess(*(f"--game={each}" for each in run.loaded)) as server:
        for game in (*run.games, *run.library):
            yield from calls.measure(server, game, run.seconds)


def _start(run: Run) -> Iterator[Row]:
    assert run.release
    yield footprint.start(run.release, Catalog().find(PEERS_GAME), 2, run.seconds)


def _memory(run: Run) -> Iterator[Row]:
    return footprint.memory([*run.games, *run.library], run.loaded, run.seconds)


def _release(run: Run) -> Iterator[Row]:
    assert run.release
    with closing(builds.Builds(run.release, run.loaded)) as pair:
        for game, players in run.tables():
            if pair.can_compare(game, players):
                yield from pair.compare(game, players, run.seconds)


_PARTS: dict[str, Callable[[Run], Iterable[Row]]] = {
    "search": _search,
    "custom": functools.partial(_by_game, custom_game.measure),
    "openspiel": _openspiel,
    "environment": functools.partial(_by_game, environment.measure),
    "call": _calls,
    "hint": _hints,
    "release": _release,
    "start": _start,
    "memory": _memory,
}
