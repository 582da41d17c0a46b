"""A card game of your own, from one page of rules. See docs/guides/add-a-game.md."""

from blindhand.cards.card_game import CardGame
from blindhand.cards.deck import Card, Cards, Deck
from blindhand.cards.decks import ACE, JACK, KING, QUEEN, french_deck, italian_deck, read_deck
from blindhand.cards.declarations import (
    ALL,
    NOBODY,
    OTHERS,
    OWNER,
    TOP_ONLY,
    Number,
    Option,
    Seat,
    Zone,
    move,
)

__all__ = [
    "ACE",
    "ALL",
    "JACK",
    "KING",
    "NOBODY",
    "OTHERS",
    "OWNER",
    "QUEEN",
    "TOP_ONLY",
    "Card",
    "CardGame",
    "Cards",
    "Deck",
    "Number",
    "Option",
    "Seat",
    "Zone",
    "french_deck",
    "italian_deck",
    "move",
    "read_deck",
]
