"""Two replicas behind a real HAProxy, run from the configuration that the manual shows."""

import os
import re
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from blindhand.client import Client
from tests.server.helpers import PATIENCE, eventually, metric

ROOT = Path(__file__).parents[2]
CONFIG = (ROOT / "server/haproxy.cfg").read_text()
HAPROXY = shutil.which("haproxy", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
DEPTH = int(os.environ.get("BLINDHAND_DEPTH", "1"))

# Four sets keep 50 games quick. A deeper run plays with the whole deck.
SMALL_DECK = {
    "custom_deck": {"sets": [{"id": name} for name in "abcd"]},
    "rules": {"hand_size": 3},
}
SETUP = SMALL_DECK if DEPTH == 1 else {}


@pytest.fixture
def cluster(start_server, tmp_path):
    if not HAPROXY:
        assert not os.environ.get("BLINDHAND_REQUIRE_HAPROXY"), "HAProxy is not installed"
        pytest.skip("needs HAProxy")
    a, b = (start_server("--drain-delay", 2) for _ in range(2))
    with (
        socket.create_server(("127.0.0.1", 0)) as grpc,
        socket.create_server(("127.0.0.1", 0)) as http,
    ):
        addresses = {
            "50051": f"fd@{grpc.fileno()}",
            "8080": f"fd@{http.fileno()}",
            "50061": a.grpc,
            "50062": b.grpc,
            "8081": a.http.removeprefix("http://"),
            "8082": b.http.removeprefix("http://"),
        }
        config = tmp_path / "haproxy.cfg"
        config.write_text(re.sub(r"127\.0\.0\.1:(\d+)", lambda port: addresses[port[1]], CONFIG))
        command = [HAPROXY, "-db", "-n", "256", "-f", config]
        with subprocess.Popen(command, pass_fds=(grpc.fileno(), http.fileno())) as proxy:
            fronts = [
                f"127.0.0.1:{grpc.getsockname()[1]}",
                f"http://127.0.0.1:{http.getsockname()[1]}",
            ]
            yield SimpleNamespace(leaving=a, staying=b, fronts=fronts)
            proxy.kill()


def play_while_one_leaves(cluster, games, how, **client_options):
    def play(number):
        with Client(cluster.fronts[number % 2], timeout=PATIENCE, **client_options) as client:
            standing = client.new_game(game="quartetnary", seed=number, quartets=SETUP)
            while not standing.over:
                move = client.choose_move(state=standing.state, limits={"playouts": 4}).move
                standing = client.apply_move(state=standing.state, move=move)
            return standing.winners

    with ThreadPoolExecutor(8) as tables:
        playing = [tables.submit(play, number) for number in range(games)]
        for transport in ("grpc", "http"):
            eventually(
                lambda t=transport: (
                    metric(cluster.leaving, "blindhand_requests_total", transport=t) > 5
                )
            )
        cluster.leaving.process.send_signal(how)
        assert not playing[-1].done(), "the replica must leave while games are going on"
        assert all(game.result(10 * PATIENCE) for game in playing)


def test_every_game_finishes_when_one_of_two_replicas_is_killed(cluster):
    play_while_one_leaves(cluster, 50, signal.SIGKILL)


def test_a_replica_that_drains_loses_no_call_even_of_clients_that_never_retry(cluster):
    play_while_one_leaves(cluster, 16 if DEPTH == 1 else 50, signal.SIGTERM, retries=0)
    assert cluster.leaving.process.wait(PATIENCE) == 0


def test_the_manual_shows_this_configuration():
    assert CONFIG in (ROOT / "docs/guides/server.md").read_text()
