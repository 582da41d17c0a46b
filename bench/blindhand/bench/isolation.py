"""What a caller who sends the costliest requests known does to another's moves."""

import contextlib
import http.client
import itertools
import json
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc

from blindhand.bench import traffic
from blindhand.bench.extremes import Costly, costly_requests
from blindhand.bench.figure import Figure, percentile_99
from blindhand.bench.server_process import ServerProcess
from blindhand.client import BlindhandError, Client
from blindhand.engine.methods import METHODS
from blindhand.games.game import Game
from blindhand.server.admission import LONG_MS
from blindhand.v1 import bot_pb2

_COSTLY_CALLS_AT_ONCE = 4
_COSTLY_DEADLINE = 1.5  # seconds; it then sends the next
_ROUNDS = 2


def measure_isolation(game: Game, seconds: float) -> Iterator[Figure]:
    """Ordinary searches can fill their own lane, so they are among the costly only with a quota."""
    view = traffic.turn_at(traffic.play(game, game.player_counts[0], seed=1), 0.3).view()
    move = bot_pb2.ChooseMoveRequest(state=view, limits=bot_pb2.Limits(time_ms=10))
    with Client() as local:
        move.limits.CopyFrom(bot_pb2.Limits(playouts=local.choose_move(move).stats.playouts or 1))
    costly = list(costly_requests())
    yield from _compare("default flags", (), move, costly, seconds)
    slow = bot_pb2.ChooseMoveRequest(state=view, limits=bot_pb2.Limits(time_ms=LONG_MS, threads=64))
    costly += [Costly("an ordinary search", METHODS["ChooseMove"], slow.SerializeToString())] * 2
    yield from _compare("one call a caller", ("--max-calls-per-caller", 1), move, costly, seconds)


def _compare(
    subject: str,
    flags: Sequence[object],
    move: bot_pb2.ChooseMoveRequest,
    costly: Sequence[Costly],
    seconds: float,
) -> Iterator[Figure]:
    quiet, busy, health = list[float](), list[float](), list[float]()
    failures, ends = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        (tokens := Path(folder, "tokens")).write_text("costly\nmodest\n")
        server = ServerProcess("--token-file", tokens, *flags)
    with server, Client(server.grpc, token="modest", retries=0, timeout=10) as client:
        client.choose_move(move)
        for _ in range(_ROUNDS):  # in turn, so that a change in the machine's speed touches both
            quiet += _time_moves(client, move, seconds / _ROUNDS, failures)
            with _under_costly_calls(server, costly, ends, health):
                busy += _time_moves(client, move, 2 * seconds / _ROUNDS, failures)
            time.sleep(min(seconds, 0.5))  # for the last of them to be stopped
    calm, pressed = percentile_99(quiet), percentile_99(busy)
    detail = (
        f"99th percentile: {pressed:.1f} ms of {len(busy)} moves against {calm:.1f} ms of "
        f"{len(quiet)}; the costly calls: {_tally(ends)}"
    )
    yield Figure("moves beside a costly caller", subject, pressed / calm, "times quiet", detail)
    yield Figure("failed beside it", subject, failures.total(), "moves", _tally(failures))
    yield Figure("slowest health check", subject, max(health), "ms", f"of {len(health)}")


def _tally(ends: Counter[str]) -> str:
    return ", ".join(f"{count} {end}" for end, count in ends.most_common()) or "none"


def _time_moves(
    client: Client, move: bot_pb2.ChooseMoveRequest, seconds: float, failures: Counter[str]
) -> list[float]:
    timings, end = list[float](), time.monotonic() + seconds
    while (start := time.monotonic()) < end or not timings:
        try:
            client.choose_move(move)
        except BlindhandError as error:
            failures[error.code] += 1
        timings.append(1000 * (time.monotonic() - start))
    return timings


@contextlib.contextmanager
def _under_costly_calls(
    server: ServerProcess, costly: Sequence[Costly], ends: Counter[str], health: list[float]
) -> Iterator[None]:
    is_over, requests = threading.Event(), itertools.cycle(costly)

    def send() -> Counter[str]:
        mine = Counter[str]()
        with grpc.insecure_channel(server.grpc) as channel:
            while not is_over.wait(0.02 if mine else 0):
                request = next(requests)
                mine[_post(server, request) if request.is_json else _call(channel, request)] += 1
        return mine

    def check_health() -> None:
        with contextlib.closing(_connect(server, 30)) as connection:
            while not health or not is_over.wait(0.1):
                start = time.monotonic()
                connection.request("GET", "/healthz")
                if json.load(connection.getresponse())["status"] != "SERVING":
                    raise RuntimeError("the server failed a health check")
                health.append(1000 * (time.monotonic() - start))

    with ThreadPoolExecutor(_COSTLY_CALLS_AT_ONCE + 1) as threads:
        senders = [threads.submit(send) for _ in range(_COSTLY_CALLS_AT_ONCE)]
        checker = threads.submit(check_health)
        try:
            yield
        finally:
            is_over.set()
        checker.result()
        for sender in senders:
            ends += sender.result()


def _connect(server: ServerProcess, timeout: float) -> http.client.HTTPConnection:
    return http.client.HTTPConnection(server.http.removeprefix("http://"), timeout=timeout)


def _post(server: ServerProcess, request: Costly) -> str:
    headers = {"content-type": "application/json", "authorization": "Bearer costly"}
    if not request.body.startswith(b"{"):
        headers["content-encoding"] = "gzip"
    with contextlib.closing(_connect(server, _COSTLY_DEADLINE)) as connection:
        try:
            connection.request("POST", request.method.path, request.body, headers)
            return f"HTTP {connection.getresponse().status}"
        except TimeoutError:
            return "hung up"


def _call(channel: grpc.Channel, request: Costly) -> str:
    stub: Any = channel.unary_unary(request.method.path)
    try:
        stub(request.body, timeout=_COSTLY_DEADLINE, metadata=[("authorization", "Bearer costly")])
    except grpc.RpcError as error:
        return error.code().name
    return "OK"
