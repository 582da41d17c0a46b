"""Two replicas behind a real HAProxy, run from the configuration that the manual shows."""

import http.client
import json
import os
import queue
import re
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import grpc
import psutil
import pytest
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from blindhand.client import Client
from tests.server.helpers import (
    CHOOSE_MOVE,
    ENDLESS,
    PATIENCE,
    STATE,
    eventually,
    in_background,
    metric,
)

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


@pytest.fixture(autouse=True)
def needs_haproxy():
    if not HAPROXY:
        assert not os.environ.get("BLINDHAND_REQUIRE_HAPROXY"), "HAProxy is not installed"
        pytest.skip("needs HAProxy")


@pytest.fixture
def cluster(start_server, tmp_path):
    a, b = (start_server("--drain-delay", 2) for _ in range(2))
    with (
        socket.create_server(("127.0.0.1", 0)) as grpc_port,
        socket.create_server(("127.0.0.1", 0)) as http_port,
    ):
        addresses = {
            "50051": f"fd@{grpc_port.fileno()}",
            "8080": f"fd@{http_port.fileno()}",
            "50061": a.grpc,
            "50062": b.grpc,
            "8081": a.http.removeprefix("http://"),
            "8082": b.http.removeprefix("http://"),
        }
        config = tmp_path / "haproxy.cfg"
        config.write_text(re.sub(r"127\.0\.0\.1:(\d+)", lambda port: addresses[port[1]], CONFIG))
        command = [HAPROXY, "-db", "-n", "256", "-f", config]
        with subprocess.Popen(command, pass_fds=(grpc_port.fileno(), http_port.fileno())) as proxy:
            fronts = [
                f"127.0.0.1:{grpc_port.getsockname()[1]}",
                f"http://127.0.0.1:{http_port.getsockname()[1]}",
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


def test_a_hang_up_and_reflection_both_get_through_the_proxy(cluster):
    def busy():
        return sum(
            metric(each, "blindhand_busy_workers") for each in (cluster.leaving, cluster.staying)
        )

    connection = http.client.HTTPConnection(cluster.fronts[1].removeprefix("http://"))
    connection.request("POST", CHOOSE_MOVE, json.dumps({"state": STATE, "limits": ENDLESS}))
    eventually(lambda: busy() == 1)
    connection.close()
    eventually(lambda: busy() == 0)

    unsent = queue.SimpleQueue()  # grpcurl keeps its side of the stream open, as this does
    unsent.put(reflection_pb2.ServerReflectionRequest(list_services=""))
    with grpc.insecure_channel(cluster.fronts[0]) as channel:
        stub = reflection_pb2_grpc.ServerReflectionStub(channel)
        answers = stub.ServerReflectionInfo(iter(unsent.get, None), timeout=PATIENCE)
        assert len(next(answers).list_services_response.service) == 4
        unsent.put(None)


def seconds_worked(replica):
    workers = psutil.Process(replica.process.pid).children(recursive=True)
    return sum(worker.cpu_times().user for worker in workers)


def test_the_proxy_sends_a_killed_replicas_call_to_the_other(cluster):
    asked = {"state": STATE, "limits": ENDLESS, "timeout": 10 * PATIENCE}
    replicas = (cluster.leaving, cluster.staying)
    with Client(cluster.fronts[1], retries=0) as client:
        call = in_background(client.choose_move, **asked)
        [first] = eventually(lambda: [r for r in replicas if metric(r, "blindhand_busy_workers")])
        [second] = [each for each in replicas if each is not first]
        first.process.kill()
        eventually(lambda: metric(second, "blindhand_busy_workers"))
        # A call that is stopped before it has searched is refused, and not answered with a guess.
        before = seconds_worked(second)
        eventually(lambda: seconds_worked(second) > before + 0.5)
        second.process.terminate()
        second.process.send_signal(signal.SIGINT)
        assert call.result(PATIENCE).move.notation


def test_a_replica_that_only_the_hosts_file_names_stays_up(server, tmp_path):
    with (
        socket.socket(type=socket.SOCK_DGRAM) as silent_dns,
        socket.create_server(("127.0.0.1", 0)) as grpc_port,
        socket.create_server(("127.0.0.1", 0)) as http_port,
    ):
        silent_dns.bind(("127.0.0.1", 0))
        impatient = [f"nameserver silent 127.0.0.1:{silent_dns.getsockname()[1]}"]
        impatient += ["timeout retry 50ms", "timeout resolve 50ms", "hold timeout 100ms"]
        config = tmp_path / "haproxy.cfg"
        config.write_text(CONFIG.replace("parse-resolv-conf", "\n".join(impatient)))
        variables = {}
        for kind, front in (("GRPC", grpc_port), ("HTTP", http_port)):
            replica = f"ipv4@localhost:{getattr(server, kind.lower()).rpartition(':')[2]}"
            variables |= {f"{kind}_FRONT": f"fd@{front.fileno()}"}
            variables |= {f"{kind}_A": replica, f"{kind}_B": replica}
        with subprocess.Popen(
            [HAPROXY, "-db", "-n", "256", "-f", config],
            pass_fds=(grpc_port.fileno(), http_port.fileno()),
            env=variables,
            stderr=(log := tmp_path / "log").open("w"),
        ) as proxy:
            try:
                eventually(lambda: log.read_text().count("DOWN for maintenance") >= 4)
                for scheme, front in (("grpc", grpc_port), ("http", http_port)):
                    address = f"{scheme}://127.0.0.1:{front.getsockname()[1]}"
                    with Client(address, retries=0) as client:
                        assert client.list_games().games
            finally:
                proxy.kill()
