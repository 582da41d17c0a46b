"""Logs, metrics, starting and stopping."""

import os
import signal
import socket
import subprocess
import sys
from unittest import mock

import grpc
import pytest
import typer.main
from grpc_health.v1 import health_pb2, health_pb2_grpc
from typer.testing import CliRunner

from blindhand.bench.server_process import ServerProcess
from blindhand.cli.main import app
from blindhand.client import Client
from blindhand.server import lifecycle
from blindhand.v1 import bot_pb2
from tests.server.helpers import (
    CHOOSE_MOVE,
    ENDLESS,
    PATIENCE,
    STATE,
    bot_stub,
    eventually,
    fetch,
    in_background,
    metric,
    move_request,
    wait_for_load,
)

QUICK = {"state": STATE, "limits": {"playouts": 5}}


def entry_for(server, request_id):
    return eventually(lambda: [e for e in server.log() if e.get("request_id") == request_id])[0]


def test_a_callers_request_id_comes_back_and_is_logged(server):
    reply = fetch(server.http + CHOOSE_MOVE, QUICK, {"x-request-id": "by-http"})
    _, call = bot_stub(server).ChooseMove.with_call(
        move_request(**QUICK), metadata=[("x-request-id", "by-grpc")]
    )
    assert reply.headers["x-request-id"] == "by-http"
    assert dict(call.trailing_metadata())["x-request-id"] == "by-grpc"
    for transport in ("http", "grpc"):
        expected = {"method": "ChooseMove", "transport": transport, "code": "OK", "playouts": 5}
        assert expected.items() <= entry_for(server, f"by-{transport}").items()


def test_a_request_id_unfit_for_a_log_is_replaced(server):
    reply = fetch(server.http + CHOOSE_MOVE, QUICK, {"x-request-id": '", "code": "FORGED'})
    assert entry_for(server, reply.headers["x-request-id"])["code"] == "OK"
    assert "FORGED" not in server.log_text()


def test_the_log_names_a_bad_field_but_no_card(server):
    state = {"quartets": {**STATE["quartets"], "deck": ["hadean/1"] * 45}}
    fetch(server.http + CHOOSE_MOVE, QUICK)
    reply = fetch(server.http + CHOOSE_MOVE, {"state": state})
    assert "hadean/1" in reply.json()["message"]
    assert entry_for(server, reply.headers["x-request-id"])["field"] == "state.quartets.deck[0]"
    assert "hadean" not in server.log_text()


def test_a_log_that_nobody_reads_blocks_no_writer():
    script = (
        "from blindhand.server.logs import Log; log = Log(0)\n"
        "for _ in range(40_000): log.write(20, 'call')\n"
        "log.finish(); print(log.dropped)"
    )
    unread, stderr = os.pipe()
    done = subprocess.run(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=stderr, timeout=PATIENCE
    )
    os.close(unread)
    os.close(stderr)
    assert int(done.stdout) > 0


def test_metrics_count_calls_searches_and_playouts(server):
    def counts():
        labels = {"method": "ChooseMove", "transport": "http"}
        return (
            metric(server, "blindhand_requests_total", code="OK", **labels),
            metric(server, "blindhand_requests_total", code="INVALID_ARGUMENT", **labels),
            metric(server, "blindhand_request_seconds_count", method="ChooseMove"),
            metric(server, "blindhand_searches_total", stop_reason="PLAYOUTS"),
            metric(server, "blindhand_playouts_total"),
        )

    before = counts()
    fetch(server.http + CHOOSE_MOVE, QUICK)
    fetch(server.http + CHOOSE_MOVE, {})
    assert [now - then for now, then in zip(counts(), before, strict=True)] == [1, 1, 2, 1, 5]


def test_every_flag_of_serve_has_an_environment_variable():
    for flag in typer.main.get_command(app).commands["serve"].params:
        assert flag.envvar == "BLINDHAND_" + flag.opts[0].removeprefix("--").upper().replace(
            "-", "_"
        )


@pytest.mark.parametrize("flag", ["--grpc-port", "--http-port"])
def test_a_taken_port_is_a_clear_error(flag):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(
            RuntimeError, match=rf"start: error: port {port} is already in use.*{flag}\n$"
        ):
            ServerProcess(flag, port)


def test_after_the_grace_a_search_answers_and_those_in_the_queue_are_sent_elsewhere(
    start_server, tmp_path
):
    # The last answers get under half a second, in which a busy machine may not run the worker.
    (tmp_path / "sitecustomize.py").write_text(
        f"from blindhand.server import lifecycle\nlifecycle._LAST_ANSWERS_SECONDS += {PATIENCE}\n"
    )
    flags = "--workers", 1, "--drain-delay", 600, "--drain-grace", 600
    server = start_server(*flags, env={"PYTHONPATH": str(tmp_path)})
    with Client(server.grpc, retries=0) as by_grpc, Client(server.http, retries=0) as by_http:
        calls = [
            in_background(ask, state=STATE, limits=ENDLESS)
            for client in (by_grpc, by_http)
            for ask in (
                client.choose_move,
                lambda c=client, **asked: list(c.stream_hint(asked))[-1],
            )
        ]
        wait_for_load(server, busy=1, queued=3)

        server.process.send_signal(signal.SIGTERM)
        eventually(lambda: fetch(f"{server.http}/healthz").status == 503)
        with grpc.insecure_channel(server.grpc) as channel:
            health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert health.status == health.NOT_SERVING
        assert by_grpc.choose_move(QUICK).stats.playouts == 5  # until a balancer has noticed

        server.process.send_signal(signal.SIGTERM)  # the second one ends the wait
        ends = [
            error.code if (error := call.exception(PATIENCE)) else call.result().stats.stop_reason
            for call in calls
        ]
    assert (ends.count(bot_pb2.STOP_REASON_LOAD), ends.count("UNAVAILABLE")) == (1, 3)
    assert server.process.wait(PATIENCE) == 0


def test_within_the_grace_a_search_runs_its_course(start_server):
    server = start_server("--drain-grace", 600)
    with Client(server.grpc, retries=0) as by_grpc, Client(server.http, retries=0) as by_http:
        asked = {"state": STATE, "limits": {"time_ms": 1000}}
        calls = [in_background(client.choose_move, asked) for client in (by_grpc, by_http)]
        eventually(
            lambda: (
                metric(server, "blindhand_busy_workers")
                + metric(server, "blindhand_queued_requests")
                == 2
            )
        )
        server.process.send_signal(signal.SIGTERM)
        assert min(call.result(PATIENCE).stats.elapsed_ms for call in calls) >= 1000
        assert server.process.wait(PATIENCE) == 0
    first, *between, last = (entry["event"] for entry in server.log())
    assert (first, sorted(between), last) == ("started", ["call", "call", "draining"], "stopped")


def test_an_open_health_watch_is_told_of_the_stop_and_does_not_hold_it_up(start_server):
    server = start_server("--drain-grace", 600)
    with grpc.insecure_channel(server.grpc) as channel:
        watch = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
        first = next(watch)
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
        assert [first.status, *(each.status for each in watch)] == [
            first.SERVING,
            first.NOT_SERVING,
        ]


def test_it_serves_with_standard_error_closed():
    command = f'exec "{sys.executable}" -m blindhand.cli serve --grpc-port 0 --http-port 0 2>&- <&-'
    with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE, text=True) as process:
        try:
            with Client(process.stdout.readline().split()[1]) as client:
                assert client.choose_move(QUICK).move.notation
        finally:
            process.terminate()
        process.communicate(timeout=PATIENCE)
    assert process.returncode == 0


@pytest.mark.parametrize("variable", ["BLINDHAND_GRPC_PORT", "BLINDHAND_HTTP_PORT"])
def test_a_port_that_kubernetes_injected_is_ignored(variable, monkeypatch):
    started = []
    monkeypatch.setattr(lifecycle, "serve", lambda _, settings, *rest: started.append(settings))
    CliRunner().invoke(app, ["serve"], env={variable: "tcp://127.0.0.1:1"})
    assert [(each.grpc_port, each.http_port) for each in started] == [(50051, 8080)]


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="needs IPv6")
@pytest.mark.parametrize("wildcard", ["0.0.0.0", "::"])
def test_either_wildcard_opens_the_http_port_to_both_families_as_it_does_grpcs(wildcard):
    with mock.patch("socket.create_server") as create:  # tests listen only on loopback
        lifecycle._listen(wildcard, 8080, "--http-port")
    assert (create.call_args.args, create.call_args.kwargs["dualstack_ipv6"]) == (
        (("::", 8080),),
        True,
    )
