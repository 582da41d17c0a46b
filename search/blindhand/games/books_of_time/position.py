"""A game of Books of Time as the engine sees it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.books_of_time.belief import BooksOfTimeBelief
from blindhand.games.books_of_time.components import ComponentSet
from blindhand.games.books_of_time.encoding import encode
from blindhand.games.books_of_time.labels import label
from blindhand.games.books_of_time.moves import Moves, notate
from blindhand.games.books_of_time.snapshot import Snapshot
from blindhand.games.books_of_time.table import Table
from blindhand.games.game import Level, Position
from blindhand.v1 import game_pb2

FIELD = "books_of_time"


@dataclass(frozen=True)
class Setup:
    """The component set, and how the state names it."""

    components: ComponentSet
    is_inline: bool = False
    is_pinned: bool = False


@dataclass(frozen=True)
class BooksOfTimePosition(Position):
    table: Table
    setup: Setup
    seat: int | None = None
    """Whose view this is, if it is a seat's."""

    @property
    def components(self) -> ComponentSet:
        return self.setup.components

    @cached_property
    def snapshot(self) -> Snapshot:
        return self.table.snapshot()

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.table, self.snapshot, self.components)

    @property
    def players(self) -> int:
        return self.table.seats

    @property
    def to_move(self) -> int | None:
        return self.table.to_move

    def scores(self) -> list[int]:
        """What each seat would have if the game ended now."""
        return [sum(self.table.score(seat)) for seat in range(self.players)]

    def winners(self) -> list[int]:
        return self.table.leaders() if self.to_move is None else []

    def encode(self) -> game_pb2.GameState:
        message = game_pb2.GameState()
        state = message.books_of_time
        encode(self.table, self.snapshot, self.components, state)
        if self.setup.is_inline:
            state.custom_components.CopyFrom(self.components.message)
        else:
            state.components_name = self.components.name
        if self.setup.is_pinned:
            state.components_digest = self.components.digest
        return message

    def with_table(self, table: Table, seat: int | None = None) -> Self:
        return type(self)(table, self.setup, seat)

    def view(self, seat: int | None) -> Self:
        if seat is not None:
            self._require_hand(seat, f"seat {seat} must see its own hand")
        return self.with_table(self.table.view(seat), seat)

    def check_full(self) -> None:
        for seat in range(self.players):
            self._require_hand(seat, "the referee needs every hand")
        for field, is_known in (
            ("deck", self.table.knows_deck),
            ("chronicle.unturned", self.table.knows_chronicle),
            ("random_state", self.table.knows_shuffles),
        ):
            if not is_known:
                raise InvalidArgumentError(field, "hidden, but the referee needs it")

    def legal_moves(self) -> list[int]:
        self._require_movers_hand()
        return self.table.legal_moves()

    def after(self, move: int) -> Self:
        return self.with_table(self.table.after(move))

    def write_move(self, move: int) -> game_pb2.Move:
        structured = self.moves.structure(move)
        return game_pb2.Move(
            notation=notate(structured), label=label(self.moves, move), books_of_time=structured
        )

    def read_move(self, move: game_pb2.Move) -> int:
        if (given := move.WhichOneof("game")) not in (None, FIELD):
            raise InvalidArgumentError(str(given), f"the game is {FIELD}")
        self._require_movers_hand()
        return self.moves.read_either(move.notation, move.books_of_time if given else None, FIELD)

    def believe(
        self, level: Level = Level.EXPERT, *, lenient_log: bool = False
    ) -> BooksOfTimeBelief:
        if self.seat is None:
            raise ValueError("only a seat's view has a belief")
        return BooksOfTimeBelief(self, self.seat, level)

    def _require_movers_hand(self) -> None:
        if (seat := self.to_move) is not None:
            self._require_hand(seat, f"seat {seat} is to move")

    def _require_hand(self, seat: int, why_needed: str) -> None:
        if not self.table.knows_hand(seat):
            raise InvalidArgumentError(f"players[{seat}].hand", f"hidden, but {why_needed}")
