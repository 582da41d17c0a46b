"""The Python client's own rules: forms of request, retries, and the async flavour."""

import asyncio
import inspect
import socket
import subprocess
import sys

import pytest

from blindhand.client import AsyncClient, Client, InvalidArgumentError, ServiceError
from blindhand.client.attempts import Attempts
from blindhand.engine.engine import Engine
from blindhand.engine.methods import METHODS
from tests.server.helpers import ENDLESS, PATIENCE, STATE, move_request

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
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"[]", b"set()"]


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
