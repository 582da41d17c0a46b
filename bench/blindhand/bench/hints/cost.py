"""What a hint costs beside a move with the same state, seed and budget."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from blindhand.bench.hints.matches import play
from blindhand.engine.engine import Engine
from blindhand.games.game import Game, Level
from blindhand.v1 import bot_pb2, game_pb2

_GAMES = 6
_POSITIONS_A_GAME = 16


@dataclass(frozen=True)
class HintCost:
    game: str
    players: int
    playouts: int
    move_ms: float
    hint_ms: float
    ratio: float


def measure(game: Game, players: int) -> HintCost:
    """In processor time, at the expert's budget."""
    engine, states = Engine(), list(_views(game, players))
    limits = bot_pb2.Limits(playouts=game.playouts[Level.EXPERT])
    engine.hint(bot_pb2.HintRequest(state=states[0], limits=bot_pb2.Limits(playouts=1)))
    moving = hinting = 0.0
    for number, state in enumerate(states):
        start = time.process_time()
        engine.choose_move(bot_pb2.ChooseMoveRequest(state=state, limits=limits, seed=number))
        middle = time.process_time()
        engine.hint(bot_pb2.HintRequest(state=state, limits=limits, seed=number))
        moving += middle - start
        hinting += time.process_time() - middle
    move_ms, hint_ms = (round(1000 * seconds / len(states), 2) for seconds in (moving, hinting))
    return HintCost(game.id, players, limits.playouts, move_ms, hint_ms, round(hinting / moving, 3))


def _views(game: Game, players: int) -> Iterator[game_pb2.GameState]:
    """From all through each game."""
    for number in range(_GAMES):
        turns = play(game, ["policy"] * players, f"hint cost {number}").turns
        for part in range(_POSITIONS_A_GAME):
            position, seat, _ = turns[(2 * part + 1) * len(turns) // (2 * _POSITIONS_A_GAME)]
            yield position.view(seat).encode()
