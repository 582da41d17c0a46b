"""Reads the deck and the house rules that a state or a new game asks for."""

import functools
from collections.abc import Callable

from blindhand.core.errors import InvalidArgumentError, within
from blindhand.games.asking.rules.house_rules import HouseRules, read_rules
from blindhand.games.asking.rules.state import Dialect, Setup
from blindhand.games.component_library import ComponentLibrary
from blindhand.games.quartets.deck import Deck, custom_deck
from blindhand.v1 import quartets_pb2

_DIALECT = Dialect("quartets", "hit")


@functools.cache
def default_rules(set_size: int) -> HouseRules:
    return HouseRules(
        hand_size=7,
        book_size=set_size,
        catch_keeps_turn=False,
        refill_at_once=True,
        replace_dealt_books=False,
        ask_held_cards=False,
        give_one=True,
    )


def read_setup(
    message: quartets_pb2.QuartetsState | quartets_pb2.QuartetsSetup,
    decks: ComponentLibrary[Deck],
    check_fit: Callable[[Setup], object] = lambda setup: None,
) -> Setup:
    """Where the message names no deck, `check_fit` raises for those that it cannot mean."""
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
        deck = decks.choose(
            message.deck_name,
            message.deck_digest,
            "deck_name",
            lambda each: check_fit(_setup(message, each, quartets_pb2.QuartetsState())),
        )
        if deck is not decks.default:
            fields.deck_name = fields.deck_name or deck.name
    decks.check_digest(deck, message.deck_digest, "deck_digest")
    return _setup(message, deck, fields)


def _setup(
    message: quartets_pb2.QuartetsState | quartets_pb2.QuartetsSetup,
    deck: Deck,
    fields: quartets_pb2.QuartetsState,
) -> Setup:
    rules = read_rules(message.rules, default_rules(deck.set_size))
    if message.rules.ListFields():
        fields.rules.CopyFrom(message.rules)
    return Setup(_DIALECT, deck.cards, deck.sets, 1, rules, fields)
