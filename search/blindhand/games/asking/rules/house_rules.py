"""The rules in which games of asking for cards differ, and how they are read from the wire.

What each one does is in turns.pxd and play.pxd.
"""

from typing import NamedTuple

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.rules.events import MOST_CARDS
from blindhand.v1 import go_fish_pb2, house_rules_pb2, quartets_pb2

RulesMessage = quartets_pb2.QuartetsRules | go_fish_pb2.GoFishRules

PLAYER_COUNTS = range(2, 9)
RANGES = {"hand_size": range(1, MOST_CARDS // 2 + 1), "refill_size": range(MOST_CARDS + 1)}
BOOK_SIZES = (4, 2)


class HouseRules(NamedTuple):
    """Every rule has its value, even where a game has no field for it. See the .proto files."""

    hand_size: int
    book_size: int
    catch_keeps_turn: bool
    refill_at_once: bool
    replace_dealt_books: bool
    ask_held_cards: bool
    give_one: bool
    deal_all: bool = False
    turn_to_asked: bool = False
    one_ask_per_turn: bool = False
    refill_size: int = 1
    refill_ends_turn: bool = False
    ask_empty_hands: bool = False
    ask_any_set: bool = False
    host_passes_turn: bool = False
    ends_when: int = house_rules_pb2.ENDS_WHEN_ALL_LAID

    @property
    def ends_with_deck(self) -> bool:
        either = house_rules_pb2.ENDS_WHEN_DECK_OR_HAND_EMPTY
        return self.ends_when in (house_rules_pb2.ENDS_WHEN_DECK_EMPTY, either)

    @property
    def ends_with_hand(self) -> bool:
        either = house_rules_pb2.ENDS_WHEN_DECK_OR_HAND_EMPTY
        return self.ends_when in (house_rules_pb2.ENDS_WHEN_HAND_EMPTY, either)

    def dealt_sizes(self, cards: int, players: int, starter: int) -> list[int]:
        if not self.deal_all:
            return [self.hand_size] * players
        return [len(range((seat - starter) % players, cards, players)) for seat in range(players)]

    def check_deal(self, cards: int, players: int) -> None:
        """Only a new game is checked so: a state gives its own sizes, whatever was dealt."""
        deck_size = cards - sum(self.dealt_sizes(cards, players, 0))
        hands = f"{players} hands of {self.hand_size}"
        if deck_size < 0:
            cause = f"{cards} cards do not deal {hands}; choose a smaller size"
            raise InvalidArgumentError("rules.hand_size", cause)
        if deck_size == 0 and self.ends_with_deck:
            cause = f"{hands} leave no deck, so the game would end with the deal"
            raise InvalidArgumentError("rules.ends_when", cause)


def read_rules(message: RulesMessage, defaults: HouseRules) -> HouseRules:
    """A rule that cannot come into play is accepted. One that leaves no game is not."""
    given = {field.name: value for field, value in message.ListFields()}
    if not given:
        return defaults
    rules = defaults._replace(**given)
    if rules.deal_all and "hand_size" in given:
        raise InvalidArgumentError("rules.hand_size", "give hand_size or deal_all, not both")
    if rules.hand_size < 1:
        raise InvalidArgumentError("rules.hand_size", "must be at least 1")
    if rules.refill_size not in RANGES["refill_size"]:
        cause = f"must be from 0 to {MOST_CARDS}, not {rules.refill_size}"
        raise InvalidArgumentError("rules.refill_size", cause)
    if "book_size" in given and rules.book_size not in BOOK_SIZES:
        cause = f"must be 4, or 2 for pairs, not {rules.book_size}"
        raise InvalidArgumentError("rules.book_size", cause)
    if rules.ends_when not in house_rules_pb2.EndsWhen.values():
        raise InvalidArgumentError("rules.ends_when", f"unknown value {rules.ends_when}")
    if rules.deal_all and rules.ends_with_deck:
        cause = "deal_all leaves no deck, so the game would end with the deal"
        raise InvalidArgumentError("rules.ends_when", cause)
    return rules
