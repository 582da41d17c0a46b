"""Moves as text: the notation, such as "guard 1 priest", and the label for people."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from blindhand.cards.deck import Card, Cards
from blindhand.cards.layout import LARGEST_ARGUMENT, Kind, Layout, MoveType, Parameter
from blindhand.core.errors import InvalidArgumentError
from blindhand.core.names import fold, suggest
from blindhand.custom.json_data import brief
from blindhand.games.seat_names import SeatNames

_MOST_WORDS = 100
_CODE = 2**32 - 1
_UNSEEN = {
    Kind.CARD: "a card",
    Kind.CARDS: "some cards",
    Kind.SEAT: "a player",
    Kind.INT: "a number",
    Kind.WORD: "something",
}


def listing(words: Sequence[str]) -> str:
    """Joins words as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "no cards"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class Notation:
    def __init__(self, layout: Layout) -> None:
        self._layout, deck = layout, layout.deck
        self._cards = {fold(card.name): card for card in deck.kinds}
        if deck.style == "french":
            self._cards |= {fold(card.id.replace("T", "10")): card for card in deck.kinds}
        self._cards |= {fold(card.id): card for card in deck.kinds}
        self._by_id = {card.id: card for card in deck.kinds}
        self._words = {fold(word): number for number, word in enumerate(layout.words) if number}
        self._longest = max(len(text.split()) for text in [*self._cards, *self._words])
        self.write = functools.lru_cache(maxsize=4096)(self._write)
        self.read = functools.lru_cache(maxsize=4096)(self._read)
        self.canonical = functools.lru_cache(maxsize=4096)(self._canonical)
        self.named = functools.lru_cache(maxsize=4096)(self._named)

    def find_card(self, text: Any) -> Card:
        if type(text) is str and text in self._by_id:
            return self._by_id[text]
        text = str(text) if type(text) is int else text  # as JSON has a card that is called 7
        if isinstance(text, str) and (card := self._cards.get(fold(text))):
            return card
        hint = suggest(text, map(str, self._layout.deck.kinds)) if isinstance(text, str) else ""
        raise InvalidArgumentError("", f"unknown card {brief(text)}{hint}")

    def _canonical(self, action: int) -> int:
        """Gives the action as it would be read from its notation, with the first of any copies."""
        if not action >> 32:
            return action
        deck = self._layout.deck
        return (
            Cards(deck[card._kind] for card in deck._with(action >> 32))._bits << 32
            | action & _CODE
        )

    def order(self, action: int) -> tuple[int, int]:
        return action & _CODE, self.canonical(action)

    @property
    def forms(self) -> str:
        verbs = self._layout.verbs
        forms = (
            [*([] if it.bare else [it.word]), *(each.name.upper() for each in it.parameters)]
            for it in verbs
        )
        return f"moves are written as {', '.join(dict.fromkeys(map(repr, map(' '.join, forms))))}"

    def label(self, action: int, seats: SeatNames, *, is_secret: bool = False) -> str:
        verb, words = self._layout.verb_of(action), {}
        for parameter, value in zip(verb.parameters, self._layout.arguments(action), strict=True):
            words[parameter.name] = (
                _UNSEEN[parameter.kind] if is_secret else _word(parameter, value, seats)
            )
        label = verb.label.format_map(words)
        return (
            label.replace(" the a ", " a ").replace(" the some ", " some ") if is_secret else label
        )

    def _write(self, action: int) -> str:
        verb = self._layout.verb_of(action)
        words = [] if verb.bare else [verb.word]
        for value in self._layout.arguments(action):
            words += map(str, value if isinstance(value, Cards) else [value])
        return " ".join(words) or verb.word

    def _read(self, text: str) -> tuple[int, ...]:
        """Lists the actions that a text may stand for, legal or not."""
        words = fold(text).split()
        found: list[int] = []
        for verb in self._layout.verbs if len(words) <= _MOST_WORDS else ():
            start = fold(verb.word).split()
            if words[: len(start)] == start:
                found += self._actions(verb, verb.code, verb.parameters, words[len(start) :])
            if verb.bare:
                found += self._actions(verb, verb.code, verb.parameters, words)
        return tuple(dict.fromkeys(found))

    def _named(self, action: int) -> Cards:
        """Gives the cards that a move names. A verb that is a card's id names that card."""
        verb, cards = self._layout.verb_of(action), list[Card]()
        for value in [self._cards.get(fold(verb.word)), *self._layout.arguments(action)]:
            cards += (
                value if isinstance(value, Cards) else [value] if isinstance(value, Card) else []
            )
        return Cards(self._layout.deck[card._kind] for card in cards)

    def _actions(
        self, verb: MoveType, action: int, parameters: Sequence[Parameter], words: Sequence[str]
    ) -> Iterator[int]:
        if not parameters:
            yield from () if words else [action]
            return
        parameter = parameters[0]
        if parameter.kind == Kind.CARDS:
            yield from self._actions(verb, action, parameters[1:], words)
        for length in range(min(self._longest, len(words)), 0, -1):
            text, rest = " ".join(words[:length]), words[length:]
            if parameter.kind != Kind.CARDS:
                if (number := self._number(parameter, text)) is not None:
                    yield from self._actions(
                        verb, action | number << parameter.shift, parameters[1:], rest
                    )
            elif card := self._cards.get(text):
                more = (self._layout.deck._with(action >> 32) | card)._bits << 32 | action
                if more != action:  # or the deck has no further copy
                    yield from self._actions(verb, more, parameters, rest)
                    return

    def _number(self, parameter: Parameter, text: str) -> int | None:
        if parameter.kind == Kind.CARD:
            return self._cards[text]._kind if text in self._cards else None
        if parameter.kind == Kind.WORD:
            return self._words.get(text)
        most = LARGEST_ARGUMENT if parameter.kind == Kind.INT else self._layout.most_players - 1
        return (
            int(text)
            if text.isascii() and text.isdigit() and len(text) < 9 and int(text) <= most
            else None
        )


def _word(parameter: Parameter, value: Any, seats: SeatNames) -> str:
    if parameter.kind == Kind.CARDS:
        return listing([card.name for card in value])
    if parameter.kind == Kind.SEAT:
        return seats.name(value)
    return value.name if isinstance(value, Card) else str(value)
