"""A server's memory over many mixed requests: every call, game and transport, good and bad."""

import contextlib
import http.client
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import grpc
from google.protobuf.json_format import MessageToJson

from blindhand.bench import traffic
from blindhand.bench.figure import Figure
from blindhand.bench.server_process import ServerProcess
from blindhand.engine.methods import METHODS, Method
from blindhand.games.game import Game
from blindhand.v1 import bot_pb2

_CALLERS = 3
_READINGS = 10
_PLAYOUTS = 2
_HTTP_SHARE = 0.2
_DAMAGED_SHARE = 0.1
_CANCELLED_SHARE = 0.01


class _Prepared(NamedTuple):
    method: Method
    binary: bytes
    json: bytes


def soak(games: Sequence[Game], requests: int) -> Iterator[Figure]:
    prepared = list(_prepare(games))
    ends, readings = Counter[str](), []
    share = -(-requests // (_READINGS * _CALLERS))
    with ServerProcess() as server, ThreadPoolExecutor(_CALLERS) as callers:
        for reading in range(_READINGS):
            seeds = range(reading * _CALLERS, (reading + 1) * _CALLERS)
            for more in callers.map(lambda seed: _send(server, prepared, share, seed), seeds):
                ends += more
            readings.append(server.megabytes())
    subject = f"{ends.total():,} requests"
    history = f"after each tenth: {', '.join(f'{each:.1f}' for each in readings)}"
    yield Figure("resident memory", subject, max(readings), "MB", history)
    growth = readings[-1] - readings[_READINGS // 2 - 1]
    yield Figure("growth", subject, growth, "MB", "over the second half")
    expected = (
        "OK",
        "CANCELLED",
        "INVALID_ARGUMENT",
        "FAILED_PRECONDITION",
        "HTTP 200",
        "HTTP 400",
    )
    failed = ends.total() - sum(ends[end] for end in expected)
    tally = ", ".join(f"{count:,} {end}" for end, count in ends.most_common())
    yield Figure("failures", subject, failed, "calls", tally)


def _prepare(games: Sequence[Game]) -> Iterator[_Prepared]:
    for game in games:
        for players in (game.player_counts[0], game.player_counts[-1]):
            turns = traffic.play(game, players, seed=players)
            for name, request in traffic.samples(game, turns, 12, _PLAYOUTS):
                json = MessageToJson(request, indent=None).encode()
                yield _Prepared(METHODS[name], request.SerializeToString(), json)


def _send(
    server: ServerProcess, prepared: Sequence[_Prepared], count: int, seed: int
) -> Counter[str]:
    """Each batch makes new connections, since a leak may be one a connection."""
    rng, ends = random.Random(seed), Counter[str]()
    moves = [each for each in prepared if each.method.name == "ChooseMove"]
    connection = http.client.HTTPConnection(server.http.removeprefix("http://"), timeout=60)
    with grpc.insecure_channel(server.grpc) as channel, contextlib.closing(connection):
        for method, binary, json in rng.choices(prepared, k=count):
            if rng.random() < _CANCELLED_SHARE:
                ends[_cancel(channel, rng.choice(moves))] += 1
            elif rng.random() < _HTTP_SHARE and not method.is_stream:
                headers = {"content-type": "application/json"}
                connection.request("POST", method.path, _perhaps_damaged(json, rng), headers)
                with connection.getresponse() as response:
                    response.read()
                    ends[f"HTTP {response.status}"] += 1
            else:
                ends[_call(channel, method, _perhaps_damaged(binary, rng))] += 1
    return ends


def _perhaps_damaged(body: bytes, rng: random.Random) -> bytes:
    if rng.random() >= _DAMAGED_SHARE or len(body) < 100:
        return body
    at = rng.randrange(len(body) // 2)  # in the state: damage to the limits could cost minutes
    return body[:at] + bytes([body[at] ^ 1]) + body[at + 1 :]


def _call(channel: grpc.Channel, method: Method, body: bytes) -> str:
    stub: Any = (channel.unary_stream if method.is_stream else channel.unary_unary)(method.path)
    try:
        list(stub(body, timeout=60))
    except grpc.RpcError as error:
        return error.code().name
    return "OK"


def _cancel(channel: grpc.Channel, move: _Prepared) -> str:
    # A field that comes again in the binary form replaces the first.
    endless = bot_pb2.ChooseMoveRequest(limits=bot_pb2.Limits(playouts=10**8)).SerializeToString()
    stub: Any = channel.unary_unary(move.method.path)
    call = stub.future(move.binary + endless)
    with contextlib.suppress(grpc.FutureTimeoutError):
        call.exception(timeout=0.005)
    call.cancel()
    return str(call.code().name)
