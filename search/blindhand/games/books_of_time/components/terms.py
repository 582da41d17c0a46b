"""The game's fixed words, and how they are read."""

from collections.abc import Sequence
from enum import IntEnum

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.names import Names, fold, suggest

COLOURS = ("science", "industry", "trade")
TITLES = tuple(colour.title() for colour in COLOURS)
ANY = "any"
SIDES = ("left", "right")
ACTIONS = ("activate", "write", "close", "draw", "advance", "turn")
TOKENS = ("pens", "paper", "files")
GOODS = (*TOKENS, "points")

MIN_PLAYERS = 2
MAX_AMOUNT = 50

_COLOUR_NAMES = Names("colour", (*COLOURS, "yellow"), ("red", "green", "gold", "yellow"))


def wire_name(member: IntEnum) -> str:
    return member.name.lower().replace("_", "-")


def find_word(text: str, words: Sequence[str], kind: str, field: str) -> int:
    """The game's fixed words, and how they are read."""
    if (word := text) in words or (word := fold(text[:100])) in words:
        return words.index(word)
    hint = suggest(text, words) or f"; it must be one of {', '.join(words)}"
    raise InvalidArgumentError(field, f"unknown {kind} {quote(text)}{hint}")


def find_colour(text: str, field: str) -> int:
    return min(_COLOUR_NAMES.find(text, field), len(COLOURS) - 1)


def colours_of(word: str) -> list[int]:
    """The game's fixed words, and how they are read."""
    return [COLOURS.index(word)] if word in COLOURS else list(range(len(COLOURS)))


def check_range(number: int, low: int, high: int, field: str) -> int:
    if not low <= number <= high:
        raise InvalidArgumentError(field, f"must be from {low} to {high}, not {number}")
    return number


def check_size(items: Sequence[object], low: int, high: int, field: str) -> None:
    if not low <= len(items) <= high:
        wanted = str(low) if low == high else f"{low} to {high}"
        raise InvalidArgumentError(field, f"needs {wanted} entries, not {len(items)}")
