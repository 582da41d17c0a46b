"""Every feature through every interface, early at a small table and late at a large one."""

import asyncio
import contextlib
import functools
import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from blindhand.bench import traffic
from blindhand.bench.server_process import ServerProcess, with_bytecode
from blindhand.client import AsyncClient, Client, Engine
from blindhand.core.messages import to_tree
from blindhand.engine.methods import METHODS, Method
from blindhand.games.game import Game
from blindhand.v1 import bot_pb2, referee_pb2

FEATURES = "new", "moves", "apply", "view", "move", "hint", "odds", "review", "check"
SIZES = {"small": (0, 0.1), "large": (-1, 0.9)}
"""Each has a place among a game's table sizes, and a share of its length."""

_SEED = 7001
_FEWEST_TIMINGS, _PATIENCE = 3, 8  # unless they would take so many times the seconds given
_COMMANDS = "move", "hint", "review", "check"


class Case(NamedTuple):
    game: str
    size: str
    feature: str
    method: Method
    request: Any


class Timing(Struct):
    interface: str
    game: str
    size: str
    feature: str
    ms: float


Interface = Callable[[Case], Callable[[], object]]
"""An Interface prepares a case as its user would have it, and gives the call to time."""


def cases(game: Game) -> Iterator[Case]:
    """Searches have their default limits."""
    for size, (table, share) in SIZES.items():
        players = game.player_counts[table]
        turn = traffic.turn_at(traffic.play(game, players, _SEED), share)
        state, view, move = turn.state(), turn.view(), turn.move()
        requests = {
            "new": ("NewGame", referee_pb2.NewGameRequest(game=game.id, players=players, seed="1")),
            "moves": ("ListMoves", referee_pb2.ListMovesRequest(state=view)),
            "apply": ("ApplyMove", referee_pb2.ApplyMoveRequest(state=state, move=move)),
            "view": ("View", referee_pb2.ViewRequest(state=state, seat=turn.seat)),
            "move": ("ChooseMove", bot_pb2.ChooseMoveRequest(state=view, seed=1)),
            "hint": ("Hint", bot_pb2.HintRequest(state=view, seed=1)),
            "odds": (
                "Hint",  # for a seat that is not to move, which gets only the table of odds
                bot_pb2.HintRequest(state=state, seat=(turn.seat + 1) % players, seed=1),
            ),
            "review": ("Review", bot_pb2.ReviewRequest(state=view, move=move, seed=1)),
        }
        for feature, (method, request) in requests.items():
            yield Case(game.id, size, feature, METHODS[method], request)


def measure(games: Sequence[Game], loaded: Sequence[str], seconds: float) -> Iterator[Timing]:
    """Each case is timed for about `seconds` through each interface."""
    listed, flags = [case for game in games for case in cases(game)], _flags(loaded)
    with ServerProcess(*flags) as server, contextlib.ExitStack() as stack:
        runner = stack.enter_context(asyncio.Runner())
        waiting = AsyncClient(server.grpc)
        stack.callback(lambda: runner.run(waiting.close()))
        connection = http.client.HTTPConnection(server.http.removeprefix("http://"))
        stack.callback(connection.close)
        interfaces: Mapping[str, Interface] = {
            "in process": _through(Client(Engine(loaded))),
            "gRPC": _through(stack.enter_context(Client(server.grpc))),
            "gRPC, async": lambda case: lambda: runner.run(_through(waiting)(case)()),
            "HTTP": _through(stack.enter_context(Client(server.http))),
            "HTTP, JSON": functools.partial(_as_json, connection),
        }
        for case in listed:
            for name, prepare in interfaces.items():
                yield Timing(name, *case[:3], median_ms(prepare(case), seconds))
    some = {games[0].id, games[-1].id}  # since a command's time is mostly its start
    yield from _commands([case for case in listed if case.game in some], flags)


def median_ms(call: Callable[[], object], seconds: float) -> float:
    taken: list[float] = []
    while sum(taken) < 1000 * seconds * (_PATIENCE if len(taken) < _FEWEST_TIMINGS else 1):
        start = time.perf_counter()
        call()
        taken.append(1000 * (time.perf_counter() - start))
    return statistics.median(taken)


def _flags(loaded: Sequence[str]) -> list[str]:
    return [f"--game={each}" for each in loaded]


def _through(client: Client | AsyncClient) -> Callable[[Case], Callable[[], Any]]:
    return lambda case: functools.partial(getattr(client, case.method.python_name), case.request)


def _as_json(connection: http.client.HTTPConnection, case: Case) -> Callable[[], object]:
    """This is how the page and curl call."""
    body = json.dumps(to_tree(case.request)).encode()
    connection.close()  # the server may have closed it while it lay idle

    def post() -> None:
        connection.request("POST", case.method.path, body, {"content-type": "application/json"})
        with connection.getresponse() as response:
            answer = response.read()
        if response.status != http.HTTPStatus.OK:
            raise RuntimeError(answer)

    return post


def _commands(listed: Iterable[Case], flags: Sequence[str]) -> Iterator[Timing]:
    """Each is timed once, from its process's start to its end."""
    with tempfile.TemporaryDirectory() as folder:
        file, warm = Path(folder, "request.json"), set()
        for case in listed:
            feature, content = case.feature, case.request
            if feature == "moves":
                feature, content = "check", case.request.state
            if feature not in _COMMANDS:
                continue
            file.write_text(json.dumps(to_tree(content)))
            words = [sys.executable, "-m", "blindhand.cli", feature, str(file), *flags]
            for _ in range(1 if feature in warm else 2):  # the first writes bytecode
                start = time.perf_counter()
                subprocess.run(words, env=with_bytecode(), capture_output=True, check=True)
            ms = 1000 * (time.perf_counter() - start)
            warm.add(feature)
            yield Timing("command line", case.game, case.size, feature, ms)
