"""This script does timed work for builds.py. It reads an order a line, and prints its result.

The released build's Python runs this same file, so it may use only what that build has too.
Its arguments are the games to load.
"""

import base64
import functools
import json
import sys
import time
from collections.abc import Callable, Sequence

from blindhand.bench.workloads import Opening
from blindhand.engine.engine import Engine
from blindhand.v1 import bot_pb2, game_pb2

_ENGINE = Engine(sys.argv[1:])


def _repeat(call: Callable[[], object], seconds: float) -> int:
    calls, deadline = 0, time.monotonic() + seconds
    while not calls or time.monotonic() < deadline:
        call()
        calls += 1
    return calls


def _default_moves(views: Sequence[game_pb2.GameState], seconds: float) -> int:
    requests = [bot_pb2.ChooseMoveRequest(state=view, seed=0) for view in views]
    return len(views) * _repeat(lambda: list(map(_ENGINE.choose_move, requests)), seconds)


def _late_search(view: game_pb2.GameState, seconds: float) -> int:
    limits = bot_pb2.Limits(time_ms=max(1, round(1000 * seconds)))
    request = bot_pb2.ChooseMoveRequest(state=view, limits=limits, seed=0, baseline="textbook")
    return _ENGINE.choose_move(request).stats.playouts


def _late_move(view: game_pb2.GameState, seconds: float) -> int:
    request = bot_pb2.ChooseMoveRequest(state=view, limits=bot_pb2.Limits(playouts=1), seed=0)
    return _repeat(functools.partial(_ENGINE.choose_move, request), seconds)


def _late_hint(view: game_pb2.GameState, seconds: float) -> int:
    request = bot_pb2.HintRequest(state=view, limits=bot_pb2.Limits(playouts=1), seed=0)
    return _repeat(functools.partial(_ENGINE.hint, request), seconds)


def carry_out(
    kind: str,
    game: str,
    players: int,
    number: int = 0,
    late: str = "",
    spread: Sequence[str] = (),
    seconds: float = 0,
) -> object:
    """A kind of work gives how much got done, and the processor time that it took."""
    if kind == "has_table":
        return any(it.id == game and players in it.player_counts for it in _ENGINE.catalog)
    opening = Opening(_ENGINE.catalog.find(game), players, number)
    if kind == "fingerprint":
        return opening.fingerprint()
    view, *views = (game_pb2.GameState.FromString(base64.b64decode(it)) for it in (late, *spread))
    kinds: dict[str, Callable[[float], int]] = {
        "random_playout": opening.random_playouts,
        "plain_search": opening.plain_search,
        "search": opening.served_search,
        "default_move": functools.partial(_default_moves, views),
        "late_plain_search": functools.partial(_late_search, view),
        "late_move": functools.partial(_late_move, view),
        "late_hint": functools.partial(_late_hint, view),
    }
    began = time.process_time()
    done = kinds[kind](seconds)
    return done, time.process_time() - began


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(carry_out(**json.loads(line))), flush=True)
