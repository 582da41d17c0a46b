"""A game of Quartets as plain values, for the codec to fill and the compiled code to read."""

from collections.abc import Iterator
from typing import NamedTuple

CARDS_A_SET = 4
MAX_SETS = 16
MAX_CARDS = CARDS_A_SET * MAX_SETS
DEFAULT_HAND_SIZE = 7


class State(NamedTuple):
    """Sets of cards are bitboards, as in rules.pxd. A secret that is not known is None."""

    hands: tuple[int | None, ...]
    hand_sizes: tuple[int, ...]
    laid: tuple[int, ...]  # the cards of each seat's laid sets
    deck: bytes | None  # top first
    deck_size: int
    to_move: int | None
    log: bytes  # see log.py
    cards: int  # how many the game has
    turn_to_asked: bool


def cards_of(card_set: int) -> int:
    return 0b1111 << CARDS_A_SET * card_set


def cards_in(cards: int) -> Iterator[int]:
    while cards:
        yield (cards & -cards).bit_length() - 1
        cards &= cards - 1


def full_sets_in(cards: int) -> list[int]:
    cards &= cards >> 2
    return [card // CARDS_A_SET for card in cards_in(cards & cards >> 1 & 0x1111_1111_1111_1111)]


def ask_move(target: int, card: int) -> int:
    return target * MAX_CARDS + card


def split_move(move: int) -> tuple[int, int]:
    """The target and the card."""
    return divmod(move, MAX_CARDS)
