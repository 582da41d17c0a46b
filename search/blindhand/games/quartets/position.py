"""A game of Quartets as the engine sees it."""

from dataclasses import dataclass, replace
from typing import Self

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.games.game import Level, Position
from blindhand.games.quartets import referee
from blindhand.games.quartets.belief import QuartetsBelief, walk_deals
from blindhand.games.quartets.codec import Setup, write_state
from blindhand.games.quartets.state import (
    CARDS_A_SET,
    State,
    ask_move,
    cards_of,
    full_sets_in,
    split_move,
)
from blindhand.games.state_fields import read_ask
from blindhand.v1 import game_pb2, quartets_pb2


@dataclass(frozen=True)
class QuartetsPosition(Position):
    state: State
    setup: Setup
    warnings: tuple[str, ...] = ()
    seat: int | None = None
    """Whose view this is, if it is a seat's."""

    @property
    def players(self) -> int:
        return len(self.state.hands)

    @property
    def to_move(self) -> int | None:
        return self.state.to_move

    def scores(self) -> list[int]:
        return [laid.bit_count() // CARDS_A_SET for laid in self.state.laid]

    def encode(self) -> game_pb2.GameState:
        message = game_pb2.GameState()
        write_state(self.state, self.setup, message.quartets)
        return message

    def view(self, seat: int | None) -> Self:
        hands: list[int | None] = [None if size else 0 for size in self.state.hand_sizes]
        if seat is not None:
            hands[seat] = self._hand(seat, f"seat {seat} must see its own hand")
        deck = None if self.state.deck_size else b""
        return replace(self, state=self.state._replace(hands=tuple(hands), deck=deck), seat=seat)

    def check_full(self) -> None:
        for seat in range(self.players):
            self._hand(seat, "the referee needs every hand")
        if self.state.deck is None:
            raise InvalidArgumentError("deck", "hidden, but the referee needs it")
        walk_deals(self.state)

    def legal_moves(self) -> list[int]:
        if self.to_move is not None:
            self._movers_hand(self.to_move)
        return referee.legal_moves(self.state)

    def after(self, move: int) -> Self:
        return replace(self, state=referee.after(self.state, move))

    def write_move(self, move: int) -> game_pb2.Move:
        target, card = split_move(move)
        cards, sets = self.setup.deck.cards, self.setup.deck.sets
        return game_pb2.Move(
            notation=f"ask {target} {cards.ids[card]}",
            label=f"Ask seat {target} for {cards.names[card]} ({sets.names[card // CARDS_A_SET]})",
            quartets=quartets_pb2.QuartetsMove(target=target, card=cards.ids[card]),
        )

    def read_move(self, move: game_pb2.Move) -> int:
        target, card = read_ask(move, "quartets", "card", self.setup.deck.cards, self.players)
        if (seat := self.to_move) is None:
            raise InvalidArgumentError("", "the game is over")
        hand, card_id = self._movers_hand(seat), quote(self.setup.deck.cards.ids[card])
        if target == seat:
            raise InvalidArgumentError("", f"seat {seat} is to move, and cannot ask itself")
        if not self.state.hand_sizes[target]:
            raise InvalidArgumentError("", f"seat {target} holds no cards")
        if hand >> card & 1:
            raise InvalidArgumentError("", f"seat {seat} already holds {card_id}")
        if not hand & cards_of(card // CARDS_A_SET):
            raise InvalidArgumentError("", f"seat {seat} holds no card of the set of {card_id}")
        return ask_move(target, card)

    def believe(self, level: Level = Level.EXPERT, *, lenient_log: bool = False) -> QuartetsBelief:
        if self.seat is None:
            raise ValueError("only a seat's view has a belief")
        belief = QuartetsBelief(
            self.state,
            self.setup.deck,
            self.seat,
            level,
            lenient_log,
            lambda full: type(self)(full, self.setup),
        )
        belief.warnings = (*self.warnings, *belief.warnings)
        return belief

    def _movers_hand(self, seat: int) -> int:
        return self._hand(seat, f"seat {seat} is to move")

    def _hand(self, seat: int, why_needed: str) -> int:
        hand, field = self.state.hands[seat], f"players[{seat}].hand"
        if hand is None:
            raise InvalidArgumentError(field, f"hidden, but {why_needed}")
        for card_set in full_sets_in(hand):
            name = quote(self.setup.deck.sets.ids[card_set])
            raise InvalidArgumentError(field, f"holds all of {name}, which would have been laid")
        return hand
