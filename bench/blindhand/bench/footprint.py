"""What a server costs before and between calls: the time that it takes to start, and its memory."""

import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from blindhand.bench import builds, traffic
from blindhand.bench.rows import Row
from blindhand.bench.server_process import ServerProcess, with_bytecode
from blindhand.client import Client
from blindhand.engine.methods import METHODS
from blindhand.games.game import Game

_STARTS_A_SECOND = 5
_WORKERS = 2
_TURNS_A_GAME, _PLAYOUTS = 3, 20


def start(release: Path, game: Game, players: int, seconds: float) -> Row:
    """Times `blindhand serve` up to its first move, with bytecode and compiled rules at hand."""
    view = traffic.play(game, players, seed=0)[0].view()
    taken: dict[Path, list[float]] = {Path(sys.executable): [], builds.python_of(release): []}
    for _ in range(1 + max(1, round(_STARTS_A_SECOND * seconds))):
        for python, times in taken.items():
            began = time.perf_counter()
            with (
                ServerProcess(python=python, env=with_bytecode()) as server,
                Client(server.grpc) as client,
            ):
                client.choose_move(state=view, limits={"playouts": 1})
                times.append(time.perf_counter() - began)
    ours, theirs = (1 / statistics.median(times[1:]) for times in taken.values())
    peer = "the release"
    return Row.beside(
        game.id, players, "server_start", ours, peer=peer, peer_per_second=theirs, is_cost=True
    )


def memory(games: Sequence[Game], loaded: Sequence[str], seconds: float) -> Iterator[Row]:
    """Two workers serve every call of every game, in deal after deal.

    Their memory at the end is set beside that at halfway, so a leak shows as a ratio above 1.
    """
    flags = "--workers", _WORKERS, *(f"--game={each}" for each in loaded)
    with (
        ServerProcess(*flags) as server,
        Client(server.grpc) as client,
        ThreadPoolExecutor(_WORKERS) as callers,
    ):

        def call(sample: traffic.Sample) -> None:
            method = METHODS[sample.method]
            answer = getattr(client, method.python_name)(sample.request)
            _ = list(answer) if method.is_stream else answer

        first, began, calls = 0.0, time.monotonic(), 0
        for seed in range(2 + round(8 * seconds)):
            for game in games:
                players = game.player_counts[seed % len(game.player_counts)]
                turns = traffic.play(game, players, seed)
                samples = traffic.samples(game, turns, _TURNS_A_GAME, _PLAYOUTS)
                calls += len(list(callers.map(call, [*samples] * _WORKERS)))
            first = server.megabytes() if seed <= 4 * seconds else first
        last = server.megabytes()
    yield Row(
        game="every game",
        players=0,
        kind="server_memory",
        threads=_WORKERS,
        per_second=round(calls / (time.monotonic() - began)),
        peer=f"itself after half of {calls:,} calls",
        ratio=round(last / first, 3),
        is_cost=True,
        server_mb=round(last),
    )
