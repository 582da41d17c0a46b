"""A worker that fails costs one call, and nothing outlives the server."""

import os
import signal

import psutil
import pytest

from blindhand.bench.server_process import ServerProcess
from blindhand.client import BlindhandError, Client
from tests.server import unruly
from tests.server.helpers import (
    ENDLESS,
    PATIENCE,
    STATE,
    eventually,
    in_background,
    wait_for_load,
)

QUICK = {"state": STATE, "seed": 1, "limits": {"playouts": 5}}
FLAGS = ("--workers", 2, "--game", unruly.SPEC, "--worker-memory-mb", 200)


@pytest.fixture(scope="module")
def server():
    with ServerProcess(*FLAGS, "--max-step-ms", 1500) as process:
        yield process


@pytest.fixture
def client(server):
    """After the test, it must get the answer that it got before."""
    with Client(server.grpc, retries=0) as client, Client(server.grpc) as patient:
        before = patient.choose_move(QUICK).move
        yield client
        wait_for_load(server, busy=0)
        assert patient.choose_move(QUICK).move == before


def failure_of(call, **fields):
    with pytest.raises(BlindhandError) as failure:
        call(**fields)
    return failure.value.code, str(failure.value)


def the_busy_worker(server):
    def is_searching(worker):
        return any(os.getpriority(os.PRIO_PROCESS, t.id) > worker.nice() for t in worker.threads())

    wait_for_load(server, busy=1)
    return eventually(lambda: [each for each in server.workers() if is_searching(each)])[0]


@pytest.mark.parametrize(
    ("vice", "code", "words"),
    [
        ("raise", "INVALID_ARGUMENT", "unruly.play raised KeyError"),
        ("crash", "UNAVAILABLE", "died in unruly.play"),
        ("sleep", "INTERNAL", "--max-step-ms in unruly.play"),
        ("hold the GIL", "INTERNAL", "--max-step-ms in unruly.play"),
    ],
)
def test_a_game_that_misbehaves_costs_one_call_and_its_method_is_named(client, vice, code, words):
    found, message = failure_of(client.choose_move, state=unruly.state(vice))
    assert (found, words in message) == (code, True), message
    assert client.choose_move(state=unruly.state("")).move.notation == "2"


def test_a_game_that_hoards_or_hangs_is_ended_by_the_cap_the_limit_or_the_deadline(start_server):
    server = start_server(*FLAGS, "--max-step-ms", 600_000)
    with Client(server.grpc, retries=0) as client:
        sleepy = {"state": unruly.state("sleep")}
        overdue = [
            in_background(failure_of, client.choose_move, **sleepy, limits={"time_ms": 1500}),
            in_background(failure_of, client.choose_move, **sleepy, timeout=3),
        ]
        for call in overdue:
            code, message = call.result(PATIENCE)
            # On a busy machine the caller may have stopped listening.
            assert code == "DEADLINE_EXCEEDED" or "its time was up in unruly.play" in message
        code, message = failure_of(client.choose_move, state=unruly.state("hoard"))
        assert (code, "--worker-memory-mb in unruly.play" in message) == ("UNAVAILABLE", True)
    eventually(lambda: server.metric("blindhand_lost_workers_total", reason="overdue") == 2)


@pytest.mark.skipif(not psutil.LINUX, reason="finds the worker by its thread's priority")
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP, signal.SIGSEGV])
def test_a_worker_that_is_killed_or_stopped_fails_its_call_as_one_to_retry(server, client, how):
    call = in_background(failure_of, client.choose_move, state=STATE, limits=ENDLESS)
    worker = the_busy_worker(server)
    assert client.choose_move(QUICK).move.notation
    worker.send_signal(how)
    assert call.result(PATIENCE)[0] == "UNAVAILABLE"
    eventually(lambda: not worker.is_running())


@pytest.mark.skipif(not psutil.LINUX, reason="finds the worker by its thread's priority")
def test_a_search_on_many_threads_runs_below_the_server_and_on_no_more_than_its_cores(
    server, client
):
    call = in_background(client.choose_move, state=STATE, limits={"time_ms": 2500, "threads": 64})
    worker = eventually(lambda: [each for each in server.workers() if each.num_threads() > 3])[0]
    assert worker.nice() > server.family()[0].nice()
    assert worker.num_threads() < 8
    assert call.result(PATIENCE).stats.threads == 64


def test_an_idle_worker_that_is_stopped_is_replaced_with_no_call_to_find_it(server, client):
    worker = server.workers()[0]
    worker.suspend()
    eventually(lambda: not worker.is_running())


def test_a_signal_to_every_process_leaves_the_workers_to_drain(server, client):
    workers = server.workers()
    for process in server.family()[1:]:
        process.terminate()
    assert client.choose_move(QUICK).move.notation
    assert all(worker.is_running() for worker in workers)


def test_even_the_template_is_replaced_and_the_new_one_holds_no_port(server, client):
    _, template, *_ = server.family()
    template.kill()
    eventually(lambda: not template.is_running() and len(server.workers()) >= 2)
    assert not [port for each in server.family()[1:] for port in each.net_connections("tcp")]


def test_the_process_metrics_count_the_workers_in(server, client):
    before = server.metric("process_cpu_seconds_total")
    own_before = sum(psutil.Process(server.process.pid).cpu_times()[:2])
    client.choose_move(state=STATE, limits={"playouts": 10_000})
    grown = server.metric("process_cpu_seconds_total") - before
    assert grown > sum(psutil.Process(server.process.pid).cpu_times()[:2]) - own_before + 0.02


def test_a_fault_is_internal_and_is_logged_without_its_message(start_server, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from blindhand.engine.engine import Engine\n"
        "Engine.list_games = lambda self, request: {}['had' + 'ean/1']"
    )
    server = start_server(env={"PYTHONPATH": str(tmp_path)})
    with Client(server.grpc) as client:
        code, message = failure_of(client.list_games)
        assert client.choose_move(QUICK).move.notation
    [entry] = eventually(lambda: [each for each in server.log() if each["level"] == "error"])
    assert (code, entry["exception"]) == ("INTERNAL", "KeyError")
    assert entry["request_id"] in message
    assert "hadean" not in server.log_text() + message
