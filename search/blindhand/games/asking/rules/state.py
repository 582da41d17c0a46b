"""A game as plain values, for the codec to fill and the compiled code to read.

A face is what an ask names: a card in Quartets, a rank in Go Fish. A set is what gets laid.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from blindhand.core.names import Names
from blindhand.games.asking.rules.events import MOST_CARDS
from blindhand.games.asking.rules.house_rules import HouseRules
from blindhand.v1 import go_fish_pb2, quartets_pb2

StateMessage = quartets_pb2.QuartetsState | go_fish_pb2.GoFishState


class Dialect(NamedTuple):
    """A Dialect holds one game's names for the things that both games have."""

    game_field: str  # in the oneofs of GameState and Move
    answer_field: str  # of an ask in the log


@dataclass(frozen=True)
class Setup:
    """A Setup is what stays the same all game. The names' `kind` is their field on the wire."""

    dialect: Dialect
    faces: Names
    sets: Names
    copies: int
    """Each face has this many cards."""

    rules: HouseRules
    fields: StateMessage = field(compare=False)
    """This message has only the fields that chose the deck and the rules."""

    @cached_property
    def cards(self) -> int:
        return len(self.faces) * self.copies

    @cached_property
    def set_size(self) -> int:
        return self.cards // len(self.sets)

    @property
    def book_size(self) -> int:
        """This many cards are laid at once."""
        return self.rules.book_size

    def set_of(self, face: int) -> int:
        return face * self.copies // self.set_size

    def faces_of(self, card_set: int) -> range:
        faces = self.set_size // self.copies
        return range(card_set * faces, (card_set + 1) * faces)

    def dealt_sizes(self, players: int, starter: int) -> list[int]:
        return self.rules.dealt_sizes(self.cards, players, starter)

    def ask_move(self, target: int, face: int) -> int:
        return target * MOST_CARDS + face

    def split_move(self, move: int) -> tuple[int, int]:
        """Returns the ask's target and its face."""
        return divmod(move, MOST_CARDS)


class State(NamedTuple):
    """A secret that is not known is None."""

    setup: Setup
    hands: tuple[bytes | None, ...]  # the face of each card, in order
    hand_sizes: tuple[int, ...]
    laid: tuple[bytes, ...]  # each seat's sets, in order
    deck: bytes | None  # faces, top first
    deck_size: int
    to_move: int | None
    log: bytes  # see log.py

    def seen_by(self, seat: int | None) -> "State":
        """Hides every other hand and the deck, unless it is empty."""
        hands = tuple(
            self.hands[each] if each == seat else None if size else b""
            for each, size in enumerate(self.hand_sizes)
        )
        return self._replace(hands=hands, deck=None if self.deck_size else b"")
