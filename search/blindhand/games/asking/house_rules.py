"""The rules in which games of asking for cards differ."""

from typing import NamedTuple


class HouseRules(NamedTuple):
    hand_size: int
    deal_all: bool = False
    turn_to_asked: bool = False
    catch_keeps_turn: bool = False
    refill_at_once: bool = False
