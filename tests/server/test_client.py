"""The Python client's own rules: forms of request, retries, and the async flavour."""

import asyncio
import inspect
import math
import signal
import socket
import subprocess
import sys

import pytest

from blindhand.client import AsyncClient, Client, InvalidArgumentError, ServiceError
from blindhand.client.attempts import Attempts
from blindhand.engine.engine import Engine
from blindhand.engine.methods import METHODS
from tests.server.helpers import ENDLESS, PATIENCE, STATE, move_request, wait_for_load

ASKED = {"state": STATE, "seed": 7, "limits": {"playouts": 20}}


@pytest.mark.parametrize("flavour", [Client, AsyncClient, Engine])
def test_every_call_of_the_protos_has_its_method(flavour):
    assert {method.python_name for method in METHODS.values()} <= dict(
        inspect.getmembers(flavour)
    ).keys()


def test_a_client_of_a_server_loads_neither_the_engine_nor_numpy(server):
    script = f"""
import sys
from blindhand.client import AsyncClient, Client
for address in {server.grpc, server.http}:
    AsyncClient(address), Client(address).choose_move({ASKED})
files = {{name: getattr(module, "__file__", None) or "" for name, module in sys.modules.items()}}
print([name for name in files if name.startswith("blindhand") and files[name].endswith(".so")])
print({{"numpy", "yaml"}} & files.keys())
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert loaded == ["['blindhand.core.free_data']", "set()"]  # which only writes messages


def test_a_request_may_be_a_message_a_dict_keywords_or_a_mix():
    def built(request, **fields):
        return Attempts("ChooseMove", request, fields, None, 0).request

    message = move_request(**ASKED)
    assert built(message) == built(ASKED) == built(None, **ASKED) == message
    assert built(None, state=message.state, seed=7, limits=message.limits) == message
    assert built(message, state=STATE, limits={"time_ms": 5}) == move_request(
        seed=7, limits={"time_ms": 5}
    )
    assert message == move_request(**ASKED)


def test_an_empty_keyword_resets_its_field():
    full = {**ASKED, "baseline": "random", "lenient_log": True, "legal_moves": [{"notation": "x"}]}
    resets = {"legal_moves": [], "lenientLog": False, "baseline": "", "seed": None, "limits": None}
    for request in (full, move_request(**full)):
        assert Attempts("ChooseMove", request, dict(resets), None, 0).request == move_request()


@pytest.mark.parametrize("timeout", [math.inf, 1e18, 9e5])
def test_an_endless_timeout_is_no_timeout(client, timeout):
    assert client.choose_move(ASKED, timeout=timeout).stats.playouts == 20
    assert list(client.stream_hint(ASKED, timeout=timeout))[-1].final


@pytest.mark.parametrize("timeout", [math.nan, "5"])
def test_a_timeout_that_is_no_number_is_refused(client, timeout):
    with pytest.raises(InvalidArgumentError, match="timeout: expected seconds"):
        client.list_games(timeout=timeout)


def test_a_client_works_in_a_forked_process_whenever_it_was_made(server):
    script = f"""
import multiprocessing
from blindhand.client import Client

def deal(job):
    address, players = job
    clients = (made_before[address], Client(address, timeout={PATIENCE}))
    return [len(each.new_game(game="go-fish", players=players).scores) for each in clients]

made_before = {{each: Client(each, timeout={PATIENCE}) for each in {server.grpc, server.http}}}
jobs = [(address, players) for address in made_before for players in (2, 3, 4) * 3]
expected = list(map(deal, jobs))
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(deal, jobs, 1) == expected == list(map(deal, jobs))
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=2 * PATIENCE)


@pytest.mark.parametrize("transport", ["grpc", "http"])
def test_ctrl_c_ends_a_call_and_its_search(start_server, transport):
    server = start_server("--workers", 1)
    script = f"""
import sys
from blindhand.client import Client
client = Client({getattr(server, transport)!r})
try:
    client.choose_move(state={STATE}, limits={ENDLESS})
except KeyboardInterrupt:
    print("interrupted", flush=True)
    sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as caller:
        wait_for_load(server, busy=1)
        caller.send_signal(signal.SIGINT)
        assert caller.stdout.readline() == b"interrupted\n"
        wait_for_load(server, busy=0)


@pytest.mark.parametrize("transport", ["grpc", "http"])
def test_a_call_to_this_machine_passes_by_the_proxy(server, transport, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in ("http_proxy", "HTTP_PROXY", "https_proxy", "grpc_proxy", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{closed.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY", "no_grpc_proxy"):
            monkeypatch.delenv(name, raising=False)
        for host in ("127.0.0.1", "LocalHost"):
            address = getattr(server, transport).replace("127.0.0.1", host)
            with Client(address, retries=0) as client:
                assert client.list_games().games


@pytest.mark.parametrize("scheme", ["", "http://"])
def test_a_server_that_never_answers_uses_up_the_timeout(scheme):
    async def ask(address):
        async with AsyncClient(address, timeout=0.05) as client:
            await client.list_games()

    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"{scheme}127.0.0.1:{silent.getsockname()[1]}"
        for call in (Client(address, timeout=0.05).list_games, lambda: asyncio.run(ask(address))):
            with pytest.raises(ServiceError) as failure:
                call()
            assert failure.value.code == "DEADLINE_EXCEEDED"


def test_a_misspelt_keyword_or_the_wrong_message_is_an_error():
    with Client() as client:
        with pytest.raises(InvalidArgumentError, match="did you mean 'level'"):
            client.choose_move(state=STATE, levle="hard")
        with pytest.raises(InvalidArgumentError, match=r"state: .* not a NewGameResponse"):
            client.choose_move(state=client.new_game(game="quartetnary"))


@pytest.mark.parametrize("transport", [None, "grpc", "http"])
def test_the_async_client_answers_as_the_other_does(server, transport):
    async def ask():
        async with AsyncClient(transport and getattr(server, transport)) as client:
            with pytest.raises(InvalidArgumentError, match="no seat 9"):
                await client.choose_move(ASKED, seat=9)
            hints = [hint async for hint in client.stream_hint(ASKED)]
            return (await client.choose_move(ASKED)).move, hints[-1].candidates[0].move

    with Client() as client:
        assert asyncio.run(ask()) == (client.choose_move(ASKED).move,) * 2


def test_cancelling_an_in_process_search_stops_it():
    async def cancel():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(AsyncClient().choose_move(state=STATE, limits=ENDLESS), 0.1)
        await asyncio.wait_for(asyncio.get_running_loop().shutdown_default_executor(), PATIENCE)

    asyncio.run(cancel())


@pytest.mark.parametrize("scheme", ["", "http://"])
def test_a_server_that_is_not_there_is_unavailable(scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with Client(scheme + address, retries=1) as client, pytest.raises(ServiceError) as failure:
            client.list_games()
    assert failure.value.code == "UNAVAILABLE"
    assert f"cannot reach {address}" in str(failure.value)


def test_only_passing_trouble_is_retried_ever_more_slowly_and_within_the_timeout():
    def pauses(error, timeout=None):
        attempts, waits = Attempts("ListGames", None, {}, timeout, retries=3), []
        try:
            while True:
                waits.append(attempts.pause_after(error))
        except ServiceError:
            return waits

    first, second, third = pauses(ServiceError("UNAVAILABLE", ""))
    assert first < second < third
    assert min(pauses(ServiceError("RESOURCE_EXHAUSTED", "", retry_after=3))) >= 3
    assert not pauses(ServiceError("RESOURCE_EXHAUSTED", "", retry_after=3), timeout=2)
    for code in ("RESOURCE_EXHAUSTED", "INTERNAL", "UNAUTHENTICATED", "DEADLINE_EXCEEDED"):
        assert not pauses(ServiceError(code, ""))


@pytest.mark.parametrize("address", ["", "ftp://127.0.0.1", "two words"])
def test_an_address_that_is_none_is_refused_before_any_call(address):
    with pytest.raises(InvalidArgumentError, match="expected host:port"):
        Client(address)
