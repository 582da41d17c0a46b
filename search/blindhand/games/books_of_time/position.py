"""A game of Books of Time as the engine sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from blindhand.core.errors import InvalidArgumentError
from blindhand.core.names import fold
from blindhand.games.books_of_time.ai.observer import BooksOfTimeObserver
from blindhand.games.books_of_time.ai.weights import value_of
from blindhand.games.books_of_time.belief import BooksOfTimeBelief
from blindhand.games.books_of_time.components.component_set import ComponentSet
from blindhand.games.books_of_time.rules.snapshot import Snapshot
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import Phase
from blindhand.games.books_of_time.wire.encoding import encode
from blindhand.games.books_of_time.wire.events import narrate
from blindhand.games.books_of_time.wire.labels import write_move
from blindhand.games.books_of_time.wire.moves import Moves
from blindhand.games.books_of_time.wire.previews import closed_moves, preview
from blindhand.games.books_of_time.wire.replay import SECRET_CHOICE, after_seeing
from blindhand.games.game import Level, Narration
from blindhand.games.observer import Observer
from blindhand.games.parts.advice import PreviewPosition
from blindhand.games.parts.fitting import ObservablePosition
from blindhand.games.parts.real_table import RealTablePosition
from blindhand.games.parts.turns import TurnPosition
from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.v1 import books_of_time_pb2 as pb
from blindhand.v1 import game_pb2, referee_pb2

FIELD = "books_of_time"
_LONGEST_PLAN = 200  # moves


@dataclass(frozen=True)
class Naming:
    """How a state names its component set."""

    is_inline: bool = False
    is_pinned: bool = False


@dataclass(frozen=True)
class BooksOfTimePosition(ObservablePosition, PreviewPosition, RealTablePosition, TurnPosition):
    state: State
    naming: Naming
    seat: int | None = None
    """Whose view this is, if it is a seat's."""

    @property
    def components(self) -> ComponentSet:
        return self.state.components

    @property
    def snapshot(self) -> Snapshot:
        return self.state.snapshot

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.state)

    @property
    def players(self) -> int:
        return self.state.seats

    @property
    def to_move(self) -> int | None:
        return self.state.to_move

    def scores(self) -> list[int]:
        """What each seat would have if the game ended now."""
        return [sum(self.state.score(seat)) for seat in range(self.players)]

    def winners(self) -> list[int]:
        return self.state.leaders() if self.to_move is None else []

    def encode(self) -> game_pb2.GameState:
        message = game_pb2.GameState()
        own = message.books_of_time
        encode(self.state, own)
        if self.naming.is_inline:
            own.custom_components.CopyFrom(self.components.message)
        else:
            own.components_name = self.components.name
        if self.naming.is_pinned:
            own.components_digest = self.components.digest
        return message

    def with_state(self, state: State, seat: int | None = None) -> Self:
        return type(self)(state, self.naming, seat)

    def view(self, seat: int | None) -> Self:
        if seat is not None:
            self._require_hand(seat, f"seat {seat} must see its own hand")
        return self.with_state(self.state.view(seat), seat)

    def check_full(self) -> None:
        for seat in range(self.players):
            self._require_hand(seat, "the referee needs every hand")
        for field, is_known in (
            ("deck", self.state.knows_deck),
            ("chronicle.unturned", self.state.knows_chronicle),
            ("random_state", self.state.knows_shuffles),
        ):
            if not is_known:
                raise InvalidArgumentError(field, "hidden, but the referee needs it")

    def legal_moves(self) -> list[int]:
        if (seat := self.to_move) is not None:
            self._require_hand(seat, f"seat {seat} is to move")
        return self.state.legal_moves()

    def after(self, move: int) -> Self:
        return self.with_state(self.state.after(move))

    def write_move(self, move: int, seats: SeatNames = UNNAMED) -> game_pb2.Move:
        if move == SECRET_CHOICE and self.snapshot.phase == Phase.SETUP:
            return game_pb2.Move(
                notation="done",
                label="Choose in secret",
                books_of_time=pb.BooksOfTimeMove(kind="done"),
            )
        return write_move(self.moves, move)

    def read_move(self, move: game_pb2.Move) -> int:
        if (given := move.WhichOneof("game")) not in (None, FIELD):
            raise InvalidArgumentError(str(given), f"the game is {FIELD}")
        if (seat := self.to_move) is not None and not self.state.knows_hand(seat):
            if fold(move.notation or move.books_of_time.kind) == "done":
                return SECRET_CHOICE
            cause = (
                f"the hand of seat {seat} is hidden: give it, or play 'done' for a secret choice"
            )
            raise InvalidArgumentError("", cause)
        return self.moves.read_either(move.notation, move.books_of_time if given else None, FIELD)

    def believe(
        self, level: Level = Level.EXPERT, *, lenient_log: bool = False
    ) -> BooksOfTimeBelief:
        if self.seat is None:
            raise ValueError("only a seat's view has a belief")
        return BooksOfTimeBelief(self.state, self.seat, level, self.with_state)

    def start_observer(self) -> Observer:
        return BooksOfTimeObserver(self.state, value_of(self.components))

    def preview(self, move: int) -> game_pb2.Preview:
        return preview(self.state, move)

    def closed_moves(self) -> list[referee_pb2.ClosedMove]:
        return closed_moves(self.state)

    def narrate(self, move: int, after: Self, seats: SeatNames) -> Narration:
        return narrate(self.state, move, after.state, seats)

    def turn_name(self) -> str:
        if self.snapshot.phase == Phase.PLAY:
            return f"Round {self.snapshot.round + 1}"
        return "Set-up" if self.snapshot.phase == Phase.SETUP else "Set-up bonus"

    def read_plan(self, moves: Sequence[game_pb2.Move]) -> list[int]:
        line, position = [], self
        for message in moves[:_LONGEST_PLAN]:
            try:
                line.append(position.read_move(message))
            except InvalidArgumentError:
                return []
            state, goes_on, drawn, _ = position.state.after_revealing(line[-1], [])
            if drawn or not goes_on:
                return line if drawn or len(line) == len(moves) else []
            position = self.with_state(state)
        return line

    def after_seeing(self, move: int, turned_up: pb.BooksOfTimeTurnedUp) -> Self:
        return self.with_state(after_seeing(self.state, move, turned_up))

    def _require_hand(self, seat: int, why_needed: str) -> None:
        if not self.state.knows_hand(seat):
            raise InvalidArgumentError(f"players[{seat}].hand", f"hidden, but {why_needed}")
