"""What a hint costs beside a move with the same state, seed and budget."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

from blindhand.bench.hints.matches import play
from blindhand.engine.catalog import Games
from blindhand.engine.engine import Engine
from blindhand.games.game import Game, Level
from blindhand.v1 import bot_pb2, game_pb2

_GAMES = 6
_POSITIONS_A_GAME = 16
_STRIDE = 7


@dataclass(frozen=True)
class HintCost:
    game: str
    players: int
    playouts: int
    move_ms: float
    hint_ms: float
    ratio: float


def measure(game: Game, players: int, seconds: float = math.inf, loaded: Games = ()) -> HintCost:
    """In processor time, at the expert's budget. It stops early once it has taken `seconds`."""
    engine, views = Engine(loaded), _views(game, players)
    limits = bot_pb2.Limits(playouts=game.playouts[Level.EXPERT])
    moving = hinting = 0.0
    for count, state in enumerate(views, 1):
        if count == 1:
            engine.hint(bot_pb2.HintRequest(state=state, limits=bot_pb2.Limits(playouts=1)))
        start = time.process_time()
        engine.choose_move(bot_pb2.ChooseMoveRequest(state=state, limits=limits, seed=count))
        middle = time.process_time()
        engine.hint(bot_pb2.HintRequest(state=state, limits=limits, seed=count))
        moving += middle - start
        hinting += time.process_time() - middle
        if moving + hinting > seconds:
            break
    move_ms, hint_ms = (round(1000 * total / count, 3) for total in (moving, hinting))
    return HintCost(game.id, players, limits.playouts, move_ms, hint_ms, round(hinting / moving, 3))


def _views(game: Game, players: int) -> Iterator[game_pb2.GameState]:
    """From all through each game, in an order of which any first few are spread out too."""
    for number in range(_GAMES):
        turns = play(game, ["policy"] * players, f"hint cost {number}").turns
        for step in range(_POSITIONS_A_GAME):
            part = (step * _STRIDE + _POSITIONS_A_GAME // 2) % _POSITIONS_A_GAME
            position, seat, _ = turns[(2 * part + 1) * len(turns) // (2 * _POSITIONS_A_GAME)]
            yield position.view(seat).encode()
