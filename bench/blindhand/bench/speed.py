"""Playouts a second, each beside its yardstick, and the memory that a search holds.

The kinds of work take turns in short slices, so that a noisy machine slows them all alike.
"""

import multiprocessing
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor

from blindhand.bench.rows import Row
from blindhand.bench.workloads import Opening
from blindhand.engine.catalog import Catalog
from blindhand.games.game import Game
from blindhand.reference.registry import TWINS
from blindhand.search.search import MAX_NODES, Budget

_SLICES = 8  # each from another deal
_TIME_TO_GET_READY = 0.05  # for both processes to have their orders before either starts

_catalog: Catalog  # in each process of the pair


def measure(game: Game, players: int, seconds: float, loaded: Sequence[str]) -> list[Row]:
    """Spends `seconds` on each kind of work."""
    # The children of a fork server start small, so their peak memory is their own.
    context = multiprocessing.get_context("forkserver")
    with ProcessPoolExecutor(2, context, initializer=_load, initargs=(loaded,)) as pair:
        # A game in Python would take many minutes to fill a tree.
        memory = pair.submit(_full_tree_mb, game.id, players).result() if game.id in TWINS else None
        _search_in_both(pair, game.id, players, 0, 0.1)  # so that both have started
        rate = _rates(pair, game, players, seconds)

    def alone(kind: str, work: str) -> Row:
        return Row(game=game.id, players=players, kind=kind, threads=1, per_second=rate[work])

    random, plain = alone("random_playout", "random"), alone("plain_search", "plain")
    if "twin" in rate:
        random = Row.beside(
            game.id,
            players,
            random.kind,
            rate["random"],
            peer="the plain Python twin",
            peer_per_second=rate["twin"],
        )
    served = alone("search", "served")
    threads = Row.beside(
        game.id,
        players,
        served.kind,
        rate["threads"],
        threads=2,
        peer="two processes",
        peer_per_second=rate["processes"],
    )
    plain.full_tree_mb, served.fingerprint = memory, Opening(game, players).fingerprint()
    return [random, plain, served, threads]


def _rates(pair: Executor, game: Game, players: int, seconds: float) -> dict[str, int]:
    done: Counter[str] = Counter()
    for number in range(_SLICES):
        opening, each = Opening(game, players, number), seconds / _SLICES
        done["random"] += _per_second(opening.random_playouts, each)
        if game.id in TWINS:
            done["twin"] += _per_second(opening.twin_playouts, each)
        done["plain"] += _per_second(opening.plain_search, each)
        done["served"] += _per_second(opening.served_search, each)
        done["threads"] += _per_second(opening.served_search, each, 2)
        done["processes"] += _search_in_both(pair, game.id, players, number, each)
    return {kind: round(total / _SLICES) for kind, total in done.items()}


def _per_second(work: Callable[..., int], *arguments: float) -> int:
    start = time.monotonic()
    return round(work(*arguments) / (time.monotonic() - start))


def _search_in_both(pair: Executor, game: str, players: int, number: int, seconds: float) -> int:
    orders = game, players, number, time.monotonic() + _TIME_TO_GET_READY, seconds
    return sum(job.result() for job in [pair.submit(_search_at, *orders) for _ in range(2)])


def _load(games: Sequence[str]) -> None:
    global _catalog
    _catalog = Catalog(games)


def _search_at(game: str, players: int, number: int, start: float, seconds: float) -> int:
    opening = Opening(_catalog.find(game), players, number)
    time.sleep(max(0, start - time.monotonic()))
    return _per_second(opening.served_search, seconds)


def _full_tree_mb(game: str, players: int) -> float:
    opening = Opening(_catalog.find(game), players)
    before = _peak_bytes()
    opening.textbook(Budget(nodes=MAX_NODES)).run()
    return round((_peak_bytes() - before) / 1e6, 1)


def _peak_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
