"""The deck and the rules of Go Fish."""

import functools

from blindhand.core.names import Names
from blindhand.games.asking.house_rules import HouseRules
from blindhand.games.asking.state import Dialect, Setup
from blindhand.v1 import go_fish_pb2

_NAMES = (
    *("Ace", "Two", "Three", "Four", "Five", "Six", "Seven"),
    *("Eight", "Nine", "Ten", "Jack", "Queen", "King"),
)
_PLURALS = tuple(name + ("es" if name.endswith("x") else "s") for name in _NAMES)
RANKS = Names(
    "rank", ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"), _NAMES, _PLURALS
)
BOOK = 4
CARDS = BOOK * len(RANKS)
PLAYER_COUNTS = range(2, 7)


def plural(rank: int) -> str:
    return _PLURALS[rank]


def dealt_size(players: int) -> int:
    return 7 if players == 2 else 5


@functools.cache
def setup_for(players: int) -> Setup:
    rules = HouseRules(dealt_size(players), catch_keeps_turn=True)
    dialect = Dialect("go_fish", "received", len(RANKS))
    return Setup(dialect, RANKS, RANKS, BOOK, rules, go_fish_pb2.GoFishState())
