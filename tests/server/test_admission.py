"""Deadlines, cancelling and overload, on a server with one worker a lane and a queue of two.

Nothing here measures time. A search that would run for ten minutes stands in the way, so an answer
shows that the call did not wait for it.
"""

import asyncio
import gzip
import http.client
import json
from collections import Counter

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from blindhand.bench.server_process import ServerProcess
from blindhand.client import AsyncClient, Client, ServiceError
from blindhand.core.messages import from_tree
from blindhand.engine.call import Call
from blindhand.server.admission import Admission, Claim, Lane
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

# Short, but it might not have been, so it shares a lane with the endless search.
BRIEF_BUT_UNBOUNDED = {"limits": ENDLESS, "baseline": "random"}


@pytest.fixture(scope="module")
def small_server():
    with ServerProcess("--workers", 1, "--queue", 2) as process:
        yield process


@pytest.fixture
def server(small_server):
    yield small_server
    wait_for_load(small_server, busy=0)  # no test may leave a worker or a place taken


@pytest.fixture
def hog(server):
    """Starts endless searches, and cancels them after the test."""
    calls, stub = [], bot_stub(server)

    def start(count=1):
        calls.extend(stub.ChooseMove.future(move_request(limits=ENDLESS)) for _ in range(count))
        wait_for_load(server, busy=1, queued=len(calls) - 1)
        return calls

    yield start
    for call in calls:
        call.cancel()


def test_the_call_after_a_cancel_gets_the_only_worker(server, hog):
    [first] = hog()
    following = bot_stub(server).ChooseMove.future(move_request(**BRIEF_BUT_UNBOUNDED))
    wait_for_load(server, busy=1, queued=1)
    first.cancel()
    assert following.result(PATIENCE).move.notation


def test_an_http_caller_that_hangs_up_frees_its_worker(server):
    connection = http.client.HTTPConnection(server.http.removeprefix("http://"))
    connection.request("POST", CHOOSE_MOVE, json.dumps({"state": STATE, "limits": ENDLESS}))
    wait_for_load(server, busy=1)
    connection.close()
    wait_for_load(server, busy=0)


@pytest.mark.parametrize("transport", ["grpc", "http"])
def test_closing_a_stream_frees_its_worker(server, transport):
    with Client(getattr(server, transport)) as client:
        hints = client.stream_hint(state=STATE, limits=ENDLESS)
        assert not next(hints).final
        hints.close()
        wait_for_load(server, busy=0)


@pytest.mark.parametrize("transport", ["grpc", "http"])
def test_cancelling_a_task_frees_its_worker(server, transport):
    async def cancel():
        async with AsyncClient(getattr(server, transport)) as client:
            task = asyncio.create_task(client.choose_move(state=STATE, limits=ENDLESS))
            await asyncio.to_thread(wait_for_load, server, busy=1)
            task.cancel()
            await asyncio.to_thread(wait_for_load, server, busy=0)

    asyncio.run(cancel())


def test_a_deadline_gets_the_best_move_so_far(client):
    answer = client.choose_move(state=STATE, limits=ENDLESS, timeout=1)
    assert answer.stats.stop_reason == bot_pb2.STOP_REASON_DEADLINE
    assert answer.stats.playouts


def test_a_call_whose_deadline_comes_in_the_queue_is_refused_in_time(server, hog):
    hog()
    with Client(server.grpc, retries=0) as client, pytest.raises(ServiceError) as refusal:
        client.choose_move(state=STATE, limits=ENDLESS, timeout=1)
    assert (refusal.value.code, refusal.value.retry_after > 0) == ("RESOURCE_EXHAUSTED", True)


def test_past_the_queue_comes_a_refusal_with_a_retry_delay(server, hog):
    hog(3)
    for address in (server.grpc, server.http):
        with Client(address, retries=0) as client, pytest.raises(ServiceError) as refusal:
            client.choose_move(state=STATE, limits=ENDLESS)
        assert refusal.value.code == "RESOURCE_EXHAUSTED"
        assert 0 < refusal.value.retry_after <= 5
    reply = fetch(server.http + CHOOSE_MOVE, {"state": STATE, "limits": ENDLESS})
    assert reply.status == 429
    assert int(reply.headers["retry-after"]) >= 1


def test_the_client_comes_back_after_a_refusal(server, hog):
    def refusals():
        return metric(server, "blindhand_requests_total", code="RESOURCE_EXHAUSTED")

    hogs, before = hog(3), refusals()
    with Client(server.grpc, retries=20) as client:
        answer = in_background(client.choose_move, state=STATE, **BRIEF_BUT_UNBOUNDED)
        eventually(lambda: refusals() > before)
        for call in hogs:
            call.cancel()
        assert answer.result(PATIENCE).move.notation


def test_health_the_referee_and_ordinary_moves_answer_while_long_searches_overflow(server, hog):
    hog(3)
    with grpc.insecure_channel(server.grpc) as channel, Client(server.grpc, retries=0) as client:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert health.status == health.SERVING
        assert fetch(f"{server.http}/healthz").status == 200
        assert client.list_moves(state=STATE).moves
        assert client.choose_move(state=STATE, limits={"playouts": 50}).stats.playouts == 50


def test_a_long_review_does_not_starve_moves(server):
    stub, move = bot_stub(server), {"notation": "ask 1 hadean/4"}
    asked = from_tree({"state": STATE, "move": move, "limits": ENDLESS}, bot_pb2.ReviewRequest)
    review = stub.Review.future(asked)
    wait_for_load(server, busy=1)
    assert stub.ChooseMove(move_request(limits={"playouts": 50})).stats.playouts == 50
    assert review.cancel()


def test_time_limited_searches_shorten_before_any_is_refused_and_say_so(server):
    stub = bot_stub(server)
    first = stub.ChooseMove.future(move_request(limits={"time_ms": 300}))
    wait_for_load(server, busy=1)
    calls = [stub.ChooseMove.future(move_request(limits={"time_ms": 1500})) for _ in range(2)]
    assert first.result(PATIENCE).move.notation
    reasons = Counter(call.result(PATIENCE).stats.stop_reason for call in calls)
    assert reasons[bot_pb2.STOP_REASON_LOAD] >= 1


def test_in_a_flood_every_call_ends_with_a_legal_move_or_a_refusal(server):
    async def flood():
        async with AsyncClient(server.grpc, retries=0, timeout=PATIENCE) as client:
            limits = [{"time_ms": 20}, {"playouts": 300}] * 30
            calls = (client.choose_move(state=STATE, limits=each) for each in limits)
            legal = (await client.list_moves(state=STATE)).moves
            ends = await asyncio.gather(*calls, return_exceptions=True)
        return {end.code if isinstance(end, Exception) else end.move in legal for end in ends}

    assert asyncio.run(flood()) == {True, "RESOURCE_EXHAUSTED"}


def test_a_search_on_many_threads_takes_as_many_workers():
    async def busy_during(threads):
        admission, limits = Admission(workers=4, queue=0), bot_pb2.Limits(threads=threads)
        await admission.admit_search(Claim(Call(), "", 0, False), limits)
        return sum(lane.busy for lane in admission.lanes)

    assert [asyncio.run(busy_during(threads)) for threads in (1, 3, 64)] == [1, 3, 4]


def test_a_large_message_takes_more_of_the_queue():
    async def fill():
        lane = Lane("test", workers=1, places=8)
        small = Claim(Call(), "", 0, False)
        assert await lane.enter(small, 1, float("inf"))
        large = asyncio.create_task(lane.enter(small._replace(size=2**20), 1, float("inf")))
        await asyncio.sleep(0)
        with pytest.raises(ServiceError):
            await lane.enter(small, 1, float("inf"))
        large.cancel()
        await asyncio.wait([large])
        assert (lane.waiting, lane.busy) == (0, 1)

    asyncio.run(fill())


@pytest.mark.parametrize("by", ["address", "token", "header"])
def test_one_caller_cannot_fill_a_lane_for_another(start_server, by):
    flags = ["--workers", 2, "--max-calls-per-caller", 1]
    flags += ["--caller-header", "X-Forwarded-For"] * (by == "header")
    server = start_server(*flags, env={"BLINDHAND_TOKEN": "a\nb"} if by == "token" else {})
    mine = {"authorization": "Bearer a", "x-forwarded-for": "forged, a"}
    hints = bot_stub(server).StreamHint(
        from_tree({"state": STATE, "limits": {**ENDLESS, "threads": 2}}, bot_pb2.HintRequest),
        metadata=list(mine.items()),
    )
    next(hints)

    def status(request, headers):
        return fetch(server.http + CHOOSE_MOVE, {"state": STATE, **request}, headers).status

    assert status(BRIEF_BUT_UNBOUNDED, {**mine, "x-forwarded-for": "b, a"}) == 429
    assert status({"limits": {"playouts": 1}}, mine) == 200  # in another lane
    other = {"authorization": "Bearer b", "x-forwarded-for": "a, b"}
    assert status(BRIEF_BUT_UNBOUNDED, other) == (429 if by == "address" else 200)
    hints.cancel()
    eventually(lambda: status(BRIEF_BUT_UNBOUNDED, mine) == 200)


def test_a_large_request_keeps_its_limits_and_stays_out_of_the_ordinary_lanes(server, hog):
    hog()
    padded = json.dumps({"state": STATE, "limits": {"timeMs": 50}}).encode() + b" " * 2**18
    for body, headers in ((padded, {}), (gzip.compress(padded), {"content-encoding": "gzip"})):
        assert fetch(server.http + CHOOSE_MOVE, body, headers).status == 429
