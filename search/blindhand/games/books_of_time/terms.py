"""The game's fixed words and numbers. kit.pxd and world.pxd hold the same for compiled code."""

from collections.abc import Sequence
from enum import IntEnum

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.names import Names, fold, suggest

COLOURS = ("science", "industry", "trade")
ANY = "any"
SIDES = ("left", "right")
ACTIONS = ("activate", "write", "close", "draw", "advance", "turn")
TOKENS = ("pens", "paper", "files")
GOODS = (*TOKENS, "points")

PLAYER_COUNTS = range(2, 5)
STARTING_POINTS = 10
STARTING_TOKENS = 2  # pens, and as much paper
HAND_SIZE = 6
SETUP_CHOICES = 3
OFFER_SIZE = 4
CHRONICLE_LEAVES = 15
BOOKMARK_ROUNDS = 3

MAX_LEAVES = 32  # in a book. A page's number is its colour * MAX_LEAVES + its place in the colour
MAX_AMOUNT = 50
UNKNOWN = 96  # in place of a page or leaf that cannot be seen
GAP = 127  # in place of a page that is not there

_COLOUR_NAMES = Names("colour", (*COLOURS, "yellow"), ("red", "green", "gold", "yellow"))


class Phase(IntEnum):
    SETUP = 0
    SETUP_BONUSES = 1
    PLAY = 2
    OVER = 3


class StepKind(IntEnum):
    ACTIVATE = 0
    WRITE = 1
    ADVANCE = 2
    DRAW = 3
    ACTION = 4
    CHOOSE = 5
    DISCARD = 6
    BONUSES = 7
    CURRENT_BONUSES = 8


class MoveKind(IntEnum):
    START = 0
    KEEP = 1
    CHRONICLE = 2
    ACTIVATE = 3
    WRITE = 4
    CLOSE = 5
    DRAW = 6
    DRAW_TOP = 7
    REFRESH = 8
    ADVANCE = 9
    TURN = 10
    BONUS = 11
    CHOOSE = 12
    DISCARD = 13
    DONE = 14
    END = 15


def wire_name(member: IntEnum) -> str:
    return member.name.lower().replace("_", "-")


def find_word(text: str, words: Sequence[str], kind: str, field: str) -> int:
    """The place of `text` in a short, fixed list of words."""
    if (word := fold(text[:100])) in words:
        return words.index(word)
    hint = suggest(text, words) or f"; it must be one of {', '.join(words)}"
    raise InvalidArgumentError(field, f"unknown {kind} {quote(text)}{hint}")


def find_colour(text: str, field: str) -> int:
    return min(_COLOUR_NAMES.find(text, field), len(COLOURS) - 1)


def colours_of(word: str) -> list[int]:
    """The colours that a checked colour, "any" or nothing stands for."""
    return [COLOURS.index(word)] if word in COLOURS else list(range(len(COLOURS)))


def check_range(number: int, low: int, high: int, field: str) -> int:
    if not low <= number <= high:
        raise InvalidArgumentError(field, f"must be from {low} to {high}, not {number}")
    return number


def check_size(items: Sequence[object], low: int, high: int, field: str) -> None:
    if not low <= len(items) <= high:
        wanted = str(low) if low == high else f"{low} to {high}"
        raise InvalidArgumentError(field, f"needs {wanted} entries, not {len(items)}")
