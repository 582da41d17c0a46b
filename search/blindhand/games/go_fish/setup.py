"""Reads the ranks and the house rules that a state or a new game asks for."""

import functools

from blindhand.games.asking.rules.house_rules import HouseRules, read_rules
from blindhand.games.asking.rules.state import Dialect, Setup
from blindhand.games.go_fish.ranks import COPIES, read_ranks
from blindhand.v1 import go_fish_pb2

_DIALECT = Dialect("go_fish", "received")


@functools.cache
def default_rules(players: int) -> HouseRules:
    return HouseRules(
        hand_size=7 if players == 2 else 5,
        book_size=COPIES,
        catch_keeps_turn=True,
        refill_at_once=False,
        replace_dealt_books=True,
        ask_held_cards=True,
        give_one=False,
    )


def read_setup(message: go_fish_pb2.GoFishState | go_fish_pb2.GoFishSetup, players: int) -> Setup:
    ranks = read_ranks(tuple(message.ranks))
    rules = read_rules(message.rules, default_rules(players))
    fields = go_fish_pb2.GoFishState(ranks=message.ranks)
    if message.rules.ListFields():
        fields.rules.CopyFrom(message.rules)
    return Setup(_DIALECT, ranks, ranks, COPIES, rules, fields)


def default_setup(players: int) -> Setup:
    return read_setup(go_fish_pb2.GoFishSetup(), players)
