"""What is left of a server whose workers fail, and of one that is stopped or killed."""

import contextlib
import queue
import random
import signal
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
import psutil
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2_grpc

from blindhand.bench import unruly
from blindhand.bench.figure import Figure
from blindhand.bench.server_process import ServerProcess
from blindhand.client import BlindhandError, Client
from blindhand.core.messages import from_tree
from blindhand.games.game import Game
from blindhand.v1 import bot_pb2, bot_pb2_grpc

_TABLES = 4
_SHORT_GAME = {
    "game": "quartetnary",
    "quartets": {
        "custom_deck": {"sets": [{"id": name} for name in "abcde"]},
        "rules": {"hand_size": 4},
    },
}
_GAMES_A_WHOLE_GAME = 20  # the rest are short, to keep the run brief
_DRAIN_GRACE = 0.5
_PATIENCE = 30  # seconds


def _start(*flags: object) -> ServerProcess:
    return ServerProcess("--workers", 2, "--game", unruly.SPEC, *flags)


def measure_worker_faults(games: Sequence[Game], faults: int) -> Iterator[Figure]:
    """Plays twice as many games as there are faults. Clients retry as they do by default."""
    rng, one_fault, readings = random.Random(0), threading.Lock(), list[float]()

    def play(number: int) -> bool:
        whole, rest = divmod(number + 1, _GAMES_A_WHOLE_GAME)
        setup = _SHORT_GAME if rest else {"game": games[whole % len(games)].id}
        try:
            table: Any = client.new_game(setup, seed=number)
            if number % 2:
                with one_fault:
                    _cause_fault(server, number // 2, rng)
                    readings.append(server.megabytes())
            while not table.over:
                move = client.choose_move(state=table.state, limits={"playouts": 20}).move
                table = client.apply_move(state=table.state, move=move)
        except BlindhandError:
            return False
        return True

    with _start("--worker-memory-mb", 150) as server, Client(server.grpc) as client:
        with ThreadPoolExecutor(_TABLES) as tables:
            finished = sum(tables.map(play, range(2 * faults)))
        lost = [entry["reason"] for entry in server.log() if entry["event"] == "worker_lost"]
        strays = len(server.workers()) - server.metric("blindhand_worker_processes")
        family = server.family()
        server.process.terminate()
        server.process.wait(_PATIENCE)
        left = strays + _survivors(family)
    subject = f"{faults} worker faults"
    detail = f"of {2 * faults}; " + ", ".join(f"{lost.count(r)} {r}" for r in sorted(set(lost)))
    yield Figure("unfinished games", subject, 2 * faults - finished, "games", detail)
    yield Figure("left behind", subject, int(left), "processes", "while serving, and after SIGTERM")
    quarter = max(1, faults // 4)
    early, late = (max(each) for each in (readings[: 2 * quarter], readings[-quarter:]))
    detail = f"at most {early:.0f} MB in the first half, and {late:.0f} MB in the last quarter"
    yield Figure("growth of memory", subject, late - early, "MB", detail)


def _cause_fault(server: ServerProcess, number: int, rng: random.Random) -> None:
    """Returns when the server has dealt with it."""
    lost = server.metric("blindhand_lost_workers_total")
    with Client(server.grpc, retries=0) as client:
        if number % 3 == 2:
            with contextlib.suppress(BlindhandError):
                client.choose_move(state=unruly.state("hoard"))
        else:
            while not (alive := list(filter(_has_started, server.workers()))):
                time.sleep(0.01)
            busy = [each for each in alive if _status(each) == psutil.STATUS_RUNNING]
            rng.choice(busy or alive).send_signal((signal.SIGKILL, signal.SIGSTOP)[number % 3])
    end = time.monotonic() + _PATIENCE
    while server.metric("blindhand_lost_workers_total") == lost:
        if time.monotonic() > end:
            raise RuntimeError(f"the server did not notice fault {number}")
        time.sleep(0.02)


def measure_endings() -> Iterator[Figure]:
    with _start("--drain-grace", _DRAIN_GRACE) as server, _everything_in_flight(server):
        family, start = server.family(), time.monotonic()
        server.process.terminate()
        status, taken = server.process.wait(_PATIENCE), time.monotonic() - start
        detail = f"exit status {status}, and {_survivors(family)} processes left"
    yield Figure("exit after the drain grace", "SIGTERM", taken - _DRAIN_GRACE, "s", detail)

    with _start() as server, _everything_in_flight(server):
        family = server.family()
        server.workers()[0].suspend()
        server.process.kill()
        server.process.wait(_PATIENCE)
        left = _survivors(family)
    yield Figure("left behind", "SIGKILL", left, "processes", f"of {len(family)}")


@contextlib.contextmanager
def _everything_in_flight(server: ServerProcess) -> Iterator[None]:
    """Work that ignores a stop, work that waits, and callers that neither speak nor listen."""
    host, _, port = server.http.removeprefix("http://").rpartition(":")
    with (
        grpc.insecure_channel(server.grpc) as channel,
        socket.create_connection((host, int(port))) as upload,
    ):
        upload.sendall(
            b"POST /blindhand.v1.BotService/Hint HTTP/1.1\r\nhost: a\r\ncontent-length: 9\r\n\r\n{"
        )
        bot, unsent = bot_pb2_grpc.BotServiceStub(channel), queue.SimpleQueue[None]()
        calls = [
            health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest()),
            reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo(
                iter(unsent.get, None)
            ),
        ]
        for vice in ("hold the GIL", "sleep", "sleep"):
            asked = from_tree({"state": unruly.state(vice)}, bot_pb2.ChooseMoveRequest)
            calls.append(bot.ChooseMove.future(asked))
        with Client(server.grpc) as client:
            state = client.new_game(game="go-fish", seed=1).state
        calls.append(
            bot.StreamHint(bot_pb2.HintRequest(state=state, limits=bot_pb2.Limits(playouts=10**8)))
        )
        end = time.monotonic() + _PATIENCE
        while server.metric("blindhand_busy_workers") < 3:
            if time.monotonic() > end:
                raise RuntimeError("the calls did not start")
            time.sleep(0.01)
        try:
            yield
        finally:
            unsent.put(None)


def _status(process: psutil.Process) -> str:
    try:
        return process.status() if process.is_running() else psutil.STATUS_ZOMBIE
    except psutil.Error:
        return psutil.STATUS_ZOMBIE


def _has_started(worker: psutil.Process) -> bool:
    """And has not ended. It starts its second thread once it has reported to the server."""
    try:
        return _status(worker) != psutil.STATUS_ZOMBIE and worker.num_threads() > 1
    except psutil.Error:
        return False


def _survivors(family: Sequence[psutil.Process]) -> int:
    """Those still there after a moment, which are then killed. A zombie is init's to reap."""
    end = time.monotonic() + 5
    while (left := [each for each in family if _status(each) != psutil.STATUS_ZOMBIE]) and (
        time.monotonic() < end
    ):
        time.sleep(0.01)
    for each in left:
        each.kill()
    return len(left)
