"""This module reads a request, and passes on only what its seat may see."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from blindhand.core.errors import InvalidArgumentError, within
from blindhand.engine.catalog import Catalog
from blindhand.games.game import Belief, Game, Level, Position
from blindhand.games.parts.logs import LogBelief
from blindhand.games.parts.turns import TurnPosition
from blindhand.games.seat_names import UNNAMED, SeatNames, read_seat_names
from blindhand.games.state_fields import check_seat
from blindhand.search.search import Line
from blindhand.v1 import bot_pb2, game_pb2

_PLAYOUTS_A_MOVE = 8


@dataclass(frozen=True)
class SeatContext:
    """A SeatContext is all that one seat has to go on in one position."""

    game: Game
    view: Position
    seat: int
    level: Level
    belief: Belief
    moves: list[int]
    """The seat may choose from these. There are none when it is not to move."""

    seed: int
    seats: SeatNames = UNNAMED
    warnings: Sequence[str] = ()
    following: Line = ()
    """This is the rest of a plan that the caller is keeping to."""

    @property
    def search_seed(self) -> int:
        return self.belief.salt << 32 | self.seed

    @property
    def playouts(self) -> int:
        """This is the budget where a request sets no limit. An expert's has room for every move."""
        usual, widest = self.game.playouts[self.level], _PLAYOUTS_A_MOVE * len(self.moves)
        is_wide = widest > usual and self.level == Level.EXPERT and self.belief.model.learning
        return widest if is_wide else usual

    def log_warnings(self) -> list[bot_pb2.LogWarning]:
        return self.belief.log_warnings(self.seats) if isinstance(self.belief, LogBelief) else []


def context_of(game: Game, position: Position, seat: int, level: Level, seed: int) -> SeatContext:
    """Makes a context from a position that is already checked."""
    view = position.view(seat)
    moves = view.legal_moves() if view.to_move == seat else []
    return SeatContext(game, view, seat, level, view.believe(level), moves, seed)


def read_context(
    catalog: Catalog, request: bot_pb2.ChooseMoveRequest | bot_pb2.HintRequest
) -> SeatContext:
    if request.level not in bot_pb2.Level.values():
        raise InvalidArgumentError("level", f"unknown level {request.level}")
    level = Level(request.level or Level.EXPERT)
    state = request.state
    if state.HasField("custom") and request.HasField("seat") and not state.custom.HasField("seat"):
        state = game_pb2.GameState(custom=state.custom)  # either may say whose view it is
        state.custom.seat = request.seat
    game, position = catalog.unfinished(state, lenient_log=request.lenient_log)
    assert position.to_move is not None
    seat = state.custom.seat if state.custom.HasField("seat") else position.to_move
    seat = request.seat if request.HasField("seat") else seat
    check_seat(seat, position.players, "seat")
    with within(f"state.{game.field}"):
        view = position.view(seat)
        belief = view.believe(level, lenient_log=request.lenient_log)
    moves = _read_moves(view, request) if view.to_move == seat else []
    seed = request.seed if request.HasField("seed") else secrets.randbits(32)
    seats = read_seat_names(request.seat_names, position.players)
    warnings = belief.warnings if isinstance(belief, LogBelief) else []
    plan = view.read_plan(request.following) if moves and isinstance(view, TurnPosition) else []
    following = tuple(plan) if plan and plan[0] in moves else ()
    return SeatContext(game, view, seat, level, belief, moves, seed, seats, warnings, following)


def _read_moves(
    view: Position, request: bot_pb2.ChooseMoveRequest | bot_pb2.HintRequest
) -> list[int]:
    moves = view.legal_moves()
    if not request.legal_moves:
        return moves
    legal, allowed = set(moves), set()
    for index, move in enumerate(request.legal_moves):
        with within(f"legal_moves[{index}]"):
            allowed.add(number := view.read_move(move))
            if number not in legal:
                raise InvalidArgumentError("", "give the move in the form that ListMoves lists")
    return [move for move in moves if move in allowed]
