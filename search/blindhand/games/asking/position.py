"""A game of asking for cards, as the engine sees it."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Self

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.games.asking.ai.observer import AskingObserver
from blindhand.games.asking.hints.narration import last_move, tell
from blindhand.games.asking.logs.faults import Fault
from blindhand.games.asking.logs.log_reading import check_log, read_log
from blindhand.games.asking.rules import referee
from blindhand.games.asking.rules.state import State
from blindhand.games.asking.wire.codec import write_state
from blindhand.games.game import Narration
from blindhand.games.observer import Observer
from blindhand.games.parts.advice import event
from blindhand.games.parts.fitting import ObservablePosition
from blindhand.games.parts.logs import LogPosition
from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.games.state_fields import read_ask
from blindhand.v1 import game_pb2


@dataclass(frozen=True)
class AskingPosition(LogPosition, ObservablePosition):
    state: State
    faults: tuple[Fault, ...] = ()
    """A lenient reading of the state worked around these."""

    seat: int | None = None
    """Whose view this is, if it is a seat's."""

    @abstractmethod
    def describe_face(self, face: int) -> str:
        """Says what an ask is for, in a move's label."""

    @abstractmethod
    def describe_lack(self, face: int) -> str:
        """Words a seat's lack of a face's set, to follow "seat 1 holds"."""

    @property
    def players(self) -> int:
        return len(self.state.hands)

    @property
    def to_move(self) -> int | None:
        return self.state.to_move

    def scores(self) -> list[int]:
        return [len(laid) for laid in self.state.laid]

    def encode(self) -> game_pb2.GameState:
        message = game_pb2.GameState()
        write_state(self.state, getattr(message, self.state.setup.dialect.game_field))
        return message

    def view(self, seat: int | None) -> Self:
        if seat is not None:
            self.hand(seat, f"seat {seat} must see its own hand")
        return replace(self, state=self.state.seen_by(seat), seat=seat)

    def hand(self, seat: int, why_needed: str = "this seat is to move") -> bytes:
        hand, setup, field = self.state.hands[seat], self.state.setup, f"players[{seat}].hand"
        if hand is None:
            raise InvalidArgumentError(field, f"hidden, but {why_needed}")
        for first, last in zip(hand, hand[setup.book_size - 1 :], strict=False):
            if last - first < setup.set_size and setup.set_of(first) == setup.set_of(last):
                name = quote(setup.sets.ids[setup.set_of(first)])
                cause = f"holds {setup.book_size} cards of {name}, which would have been laid"
                raise InvalidArgumentError(field, cause)
        return hand

    def check_log(self) -> None:
        for seat, hand in enumerate(self.state.hands):
            if hand:
                self.hand(seat)
        check_log(self.state)

    def check_full(self) -> None:
        self.check_secrets()
        check_log(self.state)

    def check_secrets(self) -> None:
        for seat in range(self.players):
            self.hand(seat, "the referee needs every hand")
        if self.state.deck is None:
            raise InvalidArgumentError("deck", "hidden, but the referee needs it")

    def legal_moves(self) -> list[int]:
        if self.to_move is not None:
            self.hand(self.to_move)
        return referee.legal_moves(self.state)

    def after(self, move: int) -> Self:
        return type(self)(referee.after(self.state, move))

    def start_observer(self) -> Observer:
        return AskingObserver(read_log(self.state))

    def write_move(self, move: int, seats: SeatNames = UNNAMED) -> game_pb2.Move:
        setup = self.state.setup
        target, face = setup.split_move(move)
        ask = {"target": target, setup.faces.kind: setup.faces.ids[face]}
        form: dict[str, Any] = {setup.dialect.game_field: ask}
        return game_pb2.Move(
            notation=f"ask {target} {setup.faces.ids[face]}",
            label=f"Ask {seats.name(target)} for {self.describe_face(face)}",
            **form,
        )

    def narrate(self, move: int, after: Self, seats: SeatNames) -> Narration:
        first, deck = last_move(after.state.log), self.state.deck or b""
        events = list(tell(after.state, first, deck, seats, self.describe_face))
        if after.to_move is None and (cause := _why_stopped(after.state)):
            events.append(event("stopped", cause))
        return Narration(events, reveals=True, ends_turn=after.to_move != self.to_move)

    def opening_events(self, seats: SeatNames) -> list[game_pb2.Event]:
        return list(tell(self.state, 0, b"", seats, self.describe_face))

    def read_move(self, move: game_pb2.Move) -> int:
        setup = self.state.setup
        game_field = setup.dialect.game_field
        target, face = read_ask(move, game_field, setup.faces.kind, setup.faces, self.players)
        if (seat := self.to_move) is None:
            raise InvalidArgumentError("", "the game is over")
        if (ask := setup.ask_move(target, face)) not in self.legal_moves():
            raise InvalidArgumentError("", self._objection(seat, target, face))
        return ask

    def _objection(self, seat: int, target: int, face: int) -> str:
        """Says why an ask is not legal, and the house rule that would allow it."""
        state, setup = self.state, self.state.setup
        name = quote(setup.faces.ids[face])
        if target == seat:
            return f"seat {seat} is to move, and cannot ask itself"
        if not state.hand_sizes[target] and not setup.rules.ask_empty_hands:
            return f"seat {target} holds no cards; rules.ask_empty_hands allows asking it"
        if face in self.hand(seat):
            return f"seat {seat} already holds {name}; rules.ask_held_cards allows such a bluff"
        if b"".join(state.laid).count(setup.set_of(face)) * setup.book_size == setup.set_size:
            return f"seat {seat} holds {self.describe_lack(face)}, and {name} is already laid"
        return f"seat {seat} holds {self.describe_lack(face)}; rules.ask_any_set allows the ask"


def _why_stopped(state: State) -> str:
    """Says why a game is over although some of its cards were never laid."""
    rules, holders = state.setup.rules, sum(map(bool, state.hand_sizes))
    if not holders and not state.deck_size:
        return ""
    if rules.ends_with_deck and not state.deck_size:
        return "The deck ran out, which ends this game."
    if rules.ends_with_hand and holders < len(state.hand_sizes):
        return "A hand was empty, which ends this game."
    if holders < 2:
        return "Fewer than two players could go on."
    return "The last cards could only pass back and forth, so nobody gets them."
