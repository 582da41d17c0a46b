"""What is left of a server whose workers fail, and of one that is stopped or killed."""

import contextlib
import os
import queue
import random
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2_grpc

from blindhand.bench.server_process import ServerProcess
from blindhand.client import BlindhandError, Client
from blindhand.core.messages import from_tree
from blindhand.v1 import bot_pb2, bot_pb2_grpc
from tests.server import unruly

pytestmark = pytest.mark.benchmark  # too slow for `make test`

_FAULTS = 3 * int(os.environ.get("BLINDHAND_DEPTH", "1"))
_TABLES = 4
_SHORT_GAME = {
    "game": "quartetnary",
    "quartets": {
        "custom_deck": {"sets": [{"id": name} for name in "abcde"]},
        "rules": {"hand_size": 4},
    },
}
_DRAIN_GRACE = 0.5
_PATIENCE = 30  # seconds


def _start(*flags: object):
    return ServerProcess("--workers", 2, "--game", unruly.SPEC, *flags)


def test_no_fault_of_a_worker_costs_a_game_or_leaves_a_process():
    """Every other game meets a fault. Clients retry as they do by default."""
    rng, one_fault = random.Random(0), threading.Lock()

    def play(number):
        table = client.new_game(_SHORT_GAME, seed=number)
        if number % 2:
            with one_fault:
                _cause_fault(server, number // 2, rng)
        while not table.over:
            move = client.choose_move(state=table.state, limits={"playouts": 20}).move
            table = client.apply_move(state=table.state, move=move)
        return table.winners

    with _start("--worker-memory-mb", 150) as server, Client(server.grpc) as client:
        with ThreadPoolExecutor(_TABLES) as tables:
            assert all(tables.map(play, range(2 * _FAULTS)))
        lost = [entry["reason"] for entry in server.log() if entry["event"] == "worker_lost"]
        assert sorted(lost) == sorted(["died", "memory", "suspended"] * (_FAULTS // 3))
        assert len(server.workers()) == server.metric("blindhand_worker_processes")
        family = server.family()
        server.process.terminate()
        server.process.wait(_PATIENCE)
        assert _survivors(family) == 0


def _cause_fault(server, number, rng):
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


def test_sigterm_ends_every_process_whatever_is_in_flight():
    with _start("--drain-grace", _DRAIN_GRACE) as server, _everything_in_flight(server):
        family = server.family()
        server.process.terminate()
        assert (server.process.wait(_PATIENCE), _survivors(family)) == (0, 0)


def test_no_worker_outlives_a_server_that_is_killed():
    with _start() as server, _everything_in_flight(server):
        family = server.family()
        server.workers()[0].suspend()
        server.process.kill()
        server.process.wait(_PATIENCE)
        assert _survivors(family) == 0


@contextlib.contextmanager
def _everything_in_flight(server):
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


def _status(process):
    try:
        return process.status() if process.is_running() else psutil.STATUS_ZOMBIE
    except psutil.Error:
        return psutil.STATUS_ZOMBIE


def _has_started(worker):
    """And has not ended. It starts its second thread once it has reported to the server."""
    try:
        return _status(worker) != psutil.STATUS_ZOMBIE and worker.num_threads() > 1
    except psutil.Error:
        return False


def _survivors(family):
    """Those still there after a moment, which are then killed. A zombie is init's to reap."""
    end = time.monotonic() + 5
    while (left := [each for each in family if _status(each) != psutil.STATUS_ZOMBIE]) and (
        time.monotonic() < end
    ):
        time.sleep(0.01)
    for each in left:
        each.kill()
    return len(left)
