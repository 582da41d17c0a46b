"""A server that runs out of open files goes on watching its workers."""

import contextlib
import resource
import socket
import sys

import psutil
import pytest

from blindhand.client import Client
from tests.server import unruly
from tests.server.helpers import PATIENCE, eventually, in_background, wait_for_load

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")


def test_the_soft_limit_is_raised(start_server):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(soft, hard - 1), hard))
    try:
        server = start_server("--workers", 1)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (hard, hard)


def test_a_stuck_worker_is_killed_during_and_after_a_burst_of_connections(start_server):
    server = start_server("--workers", 1, "--game", unruly.SPEC, "--max-step-ms", 700)
    process = psutil.Process(server.process.pid)
    address = "127.0.0.1", int(server.http.rpartition(":")[2])
    client = Client(server.grpc, retries=0)

    def get_stuck():
        return in_background(client.choose_move, state=unruly.state("hold the GIL"))

    with client:
        client.list_games()
        workers, stuck = server.workers(), get_stuck()
        wait_for_load(server, busy=1)
        with contextlib.ExitStack() as idle:
            # Lowering the limit under the open files stands for the rest of a large burst.
            limits = process.rlimit(resource.RLIMIT_NOFILE)
            for _ in range(20):
                idle.enter_context(socket.create_connection(address))
            process.rlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
            assert "was stuck" in str(stuck.exception(10))
            eventually(lambda: not all(each.is_running() for each in workers))
            # Each of these takes a spare worker with it, until none is left.
            assert any(get_stuck().exception(10).code == "UNAVAILABLE" for _ in range(4))
            process.rlimit(resource.RLIMIT_NOFILE, limits)
        assert "was stuck" in str(get_stuck().exception(PATIENCE))
        assert client.list_games().games
