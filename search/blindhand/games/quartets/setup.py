"""Reads the deck and the house rules that a state or a new game asks for."""

from blindhand.core.errors import InvalidArgumentError, within
from blindhand.games.asking.events import MOST_CARDS
from blindhand.games.asking.house_rules import HouseRules
from blindhand.games.asking.state import Dialect, Setup
from blindhand.games.component_library import ComponentLibrary
from blindhand.games.quartets.deck import Deck, custom_deck
from blindhand.v1 import quartets_pb2

_DEFAULT_HAND_SIZE = 7
_DIALECT = Dialect("quartets", "hit", MOST_CARDS)


def read_setup(
    message: quartets_pb2.QuartetsState | quartets_pb2.QuartetsSetup, decks: ComponentLibrary[Deck]
) -> Setup:
    fields = quartets_pb2.QuartetsState(
        deck_name=message.deck_name, deck_digest=message.deck_digest
    )
    if message.HasField("custom_deck"):
        if message.deck_name:
            raise InvalidArgumentError("deck_name", "give deck_name or custom_deck, not both")
        with within("custom_deck"):
            deck = custom_deck(message.custom_deck)
        fields.custom_deck.CopyFrom(message.custom_deck)
    else:
        deck = decks.find(message.deck_name, "deck_name")
    decks.check_digest(deck, message.deck_digest, "deck_digest")

    if message.rules.HasField("hand_size"):
        if message.rules.deal_all:
            raise InvalidArgumentError("rules.hand_size", "give hand_size or deal_all, not both")
        if message.rules.hand_size < 1:
            raise InvalidArgumentError("rules.hand_size", "must be at least 1")
    if message.rules.ListFields():
        fields.rules.CopyFrom(message.rules)
    rules = HouseRules(
        hand_size=message.rules.hand_size or _DEFAULT_HAND_SIZE,
        deal_all=message.rules.deal_all,
        turn_to_asked=message.rules.turn_to_asked,
        refill_at_once=True,
    )
    return Setup(_DIALECT, deck.cards, deck.sets, 1, rules, fields)
