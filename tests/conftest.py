"""Real servers, for any test."""

import contextlib
import signal

import pytest

from blindhand.bench.server_process import ServerProcess
from blindhand.client import Client

# A shell's background job ignores Ctrl-C, and would hand that on to the commands that we interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def server():
    """One with default settings, shared by all tests."""
    with ServerProcess() as process:
        yield process


@pytest.fixture
def start_server():
    """Starts one with flags of its own, as in start_server("--workers", 1, env={...})."""
    with contextlib.ExitStack() as servers:
        yield lambda *flags, env=None: servers.enter_context(ServerProcess(*flags, env=env))


@pytest.fixture(params=["in_process", "grpc", "http"])
def client(request):
    """A Client of each kind."""
    server = None if request.param == "in_process" else request.getfixturevalue("server")
    with Client(server and getattr(server, request.param)) as made:
        yield made
