"""What a hint costs beside a move with the same state, seed and budget."""

import time
from dataclasses import dataclass

from blindhand.bench.hints.matches import play
from blindhand.engine.engine import Engine
from blindhand.games.game import Game, Level
from blindhand.v1 import bot_pb2

_POSITIONS = 16


@dataclass(frozen=True)
class HintCost:
    game: str
    players: int
    playouts: int
    move_ms: float
    hint_ms: float
    ratio: float


def measure(game: Game, players: int) -> HintCost:
    """In processor time, at the expert's budget, on positions from all through a game."""
    engine, turns = Engine(), play(game, ["policy"] * players, "hint cost").turns
    limits = bot_pb2.Limits(playouts=game.playouts[Level.EXPERT])
    engine.hint(
        bot_pb2.HintRequest(state=turns[0].position.encode(), limits=bot_pb2.Limits(playouts=1))
    )
    moving = hinting = 0.0
    for number in range(_POSITIONS):
        position, seat, _ = turns[(2 * number + 1) * len(turns) // (2 * _POSITIONS)]
        state = position.view(seat).encode()
        start = time.process_time()
        engine.choose_move(bot_pb2.ChooseMoveRequest(state=state, limits=limits, seed=number))
        middle = time.process_time()
        engine.hint(bot_pb2.HintRequest(state=state, limits=limits, seed=number))
        moving += middle - start
        hinting += time.process_time() - middle
    move_ms, hint_ms = (round(1000 * seconds / _POSITIONS, 2) for seconds in (moving, hinting))
    return HintCost(game.id, players, limits.playouts, move_ms, hint_ms, round(hinting / moving, 3))
