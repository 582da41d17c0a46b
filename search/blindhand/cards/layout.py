"""A game's declarations, checked and laid out in the flat record that compiled code works on.

The record holds only whole numbers. A word, such as "hearts", is its place in the vocabulary.
"""

import functools
import inspect
import itertools
import keyword
import string
import typing
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal, NamedTuple

from blindhand.cards.card_game import CardGame
from blindhand.cards.deck import LARGEST_NUMBER, Card, Cards, Deck
from blindhand.cards.declarations import Audience, Declared, Number, Option, Seat, Zone
from blindhand.cards.runtime.world import (
    MAX_NUMBERS,
    MAX_PILES,
    MAX_ROLES,
    MAX_SUITS,
    NONE,
    VERB_SHIFT,
)
from blindhand.core.errors import InvalidArgumentError
from blindhand.core.names import suggest
from blindhand.custom.declaration import ATTRIBUTES, check_attributes

MAX_VERBS = 32
LARGEST_ARGUMENT = 1023
_LAST_ARGUMENT_BITS = 6  # at least, so that 64 offers in a row share a word
_ATTRIBUTES = {
    name: ATTRIBUTES[name] for name in ("id", "player_counts", "name", "teams", "move_cap")
} | {
    "cards": ("a Deck, such as french_deck()", lambda it: isinstance(it, Deck)),
    "for_points": ("True or False", lambda it: isinstance(it, bool)),
    "tally": (
        '"scores", "penalties" or "gains"',
        lambda it: it in ("scores", "penalties", "gains"),
    ),
    "match_to": ("a whole number", lambda it: type(it) is int and 0 <= it <= LARGEST_NUMBER),
}


class Kind(Enum):
    """A Kind is what a Number holds, or what a move's argument is. Its value names it in errors."""

    INT = "a whole number"
    BOOL = "true or false"
    SEAT = "a seat"
    WORD = "a word"
    CARD = "a card"
    CARDS = "some cards"


_KINDS = {int: Kind.INT, bool: Kind.BOOL, Seat: Kind.SEAT, Card: Kind.CARD}


class Family(NamedTuple):
    """A Family is the piles of one Zone, or the slots of one Number or Option."""

    declared: Any
    first: int
    keys: Sequence[int | str]
    """These are the seats or the words that index it. A single pile or slot has none."""

    kind: Kind = Kind.CARDS
    words: Sequence[str] = ()
    """A Number of words may hold these."""

    @property
    def example(self) -> str:
        """Rules name one of the members like this."""
        key = "seat" if self.declared.each_seat else f'"{self.keys[0]}"'
        return f"self.{self.declared.name}[{key}]"

    def members(self, players: int) -> dict[Any, int]:
        """Maps each key that is used at a table to its pile or slot. A single one has None."""
        keys: Any = range(players) if self.keys and self.keys[0] == 0 else self.keys or [None]
        return {key: self.first + index for index, key in enumerate(keys)}


class Parameter(NamedTuple):
    name: str
    kind: Kind
    shift: int
    bits: int
    """It takes these bits of the move's code. A set of cards takes none, and goes beside it."""


@dataclass(frozen=True, eq=False)
class MoveType:
    """A MoveType is one verb, with the way in which its arguments are packed into a code."""

    name: str
    word: str
    code: int
    parameters: tuple[Parameter, ...]
    label: str
    secret: bool
    bare: bool


class Layout:
    def __init__(self, game: type[CardGame]) -> None:
        self.game = game
        if game.__abstractmethods__:
            raise self.mistake("", f"needs {' and '.join(sorted(game.__abstractmethods__))}")
        check_attributes(game, game.__name__, _ATTRIBUTES)
        if game.usual_players not in (0, *game.player_counts):
            raise self.mistake("usual_players", "must be one of its player_counts")
        self.deck, self.most_players = game.cards, max(game.player_counts)
        members = {name: it for cls in reversed(game.__mro__) for name, it in vars(cls).items()}
        declared = [it for it in members.values() if isinstance(it, Declared)]
        methods = {name: it for name, it in members.items() if hasattr(it, "verb")}
        for name in {each.name for each in declared if each not in vars(CardGame).values()} | {
            *methods
        }:
            if name in vars(CardGame) or name in CardGame.__annotations__:
                raise self.mistake(name, "CardGame has this name already; choose another")

        self.words: list[Any] = [None]
        self.word_numbers: dict[Any, int] = {None: 0}
        self._learn(self.deck.bits_by_word)
        self.zones = self._lay_out([it for it in declared if isinstance(it, Zone)], MAX_PILES)
        self.numbers = self._lay_out([it for it in declared if type(it) is not Zone], MAX_NUMBERS)
        self.families = self.zones | self.numbers
        self.options = {it.name: it for it in declared if isinstance(it, Option)}
        if not self.zones or next(iter(self.zones.values())).keys:
            raise self.mistake("", "needs a first Zone, shared by all, for the cards to start in")

        if not 0 < len(methods) <= MAX_VERBS:
            raise self.mistake("", f"needs from 1 to {MAX_VERBS} methods marked with @move")
        kinds = {name: dict(self._parameter_kinds(name, it)) for name, it in methods.items()}
        self.verbs = [
            self._move_type(number, name, method, kinds[name])
            for number, (name, method) in enumerate(methods.items())
        ]

    @functools.cached_property
    def suit_name(self) -> str:
        """The networks take the first attribute that is one of a few words for a card's suit."""
        deck = self.deck
        names = (it for it, values in deck.attributes.items() if len(values) < MAX_SUITS)
        return next(filter(deck.is_category, names), "")

    @property
    def suits(self) -> Sequence[Any]:
        """Cards that have no suit, such as jokers, count as a further one."""
        if not self.suit_name:
            return ()
        return list(dict.fromkeys(getattr(card, self.suit_name) for card in self.deck))

    @property
    def roles(self) -> list[int]:
        """These are the slots of the open Numbers that hold a suit, such as trumps."""
        return [
            family.first
            for family in self.numbers.values()
            if family.words and set(family.words) <= set(self.suits) and not family.keys
            if getattr(family.declared, "seen_by", Audience.ALL) == Audience.ALL
        ][:MAX_ROLES]

    def mistake(self, member: str, cause: str) -> InvalidArgumentError:
        return InvalidArgumentError(f"{self.game.__name__}.{member}".rstrip("."), cause)

    def verb_of(self, action: int) -> MoveType:
        return self.verbs[action >> VERB_SHIFT & MAX_VERBS - 1]

    def pack(self, kind: Kind, value: Any) -> int:
        """Gives the number that stands for a value, or raises TypeError."""
        if kind == Kind.WORD and value in self.word_numbers and not isinstance(value, Card):
            return self.word_numbers[value]
        if kind == Kind.CARD and (value is None or isinstance(value, Card)):
            return -1 if value is None else value._kind
        if kind == Kind.SEAT and value is None:
            return NONE
        if kind not in (Kind.WORD, Kind.CARD) and isinstance(value, int):
            if abs(value) > LARGEST_NUMBER:
                raise OverflowError(f"{value} is too large for a Number")
            return int(bool(value) if kind == Kind.BOOL else value)
        hint = suggest(value, self.words[1:]) if isinstance(value, str) else ""
        raise TypeError(f"expected {kind.value}, not {value!r}{hint}")

    def unpack(self, kind: Kind, number: int) -> Any:
        if kind == Kind.WORD:
            return self.words[number]
        if kind == Kind.CARD:
            return None if number < 0 else self.deck.by_number[number]
        return bool(number) if kind == Kind.BOOL else None if number == NONE else number

    def arguments(self, action: int) -> list[Any]:
        """An action is a move's code, plus any set of cards times 2**32."""
        return [
            self.deck._with(action >> 32)
            if each.kind == Kind.CARDS
            else self.unpack(each.kind, action >> each.shift & (1 << each.bits) - 1)
            for each in self.verb_of(action).parameters
        ]

    def seats_that_see(self, family: Family, key: Any, players: int) -> int:
        """Gives a bit for each seat, and a further bit for a spectator."""
        everyone, owner = (2 << players) - 1, 1 << key if isinstance(key, int) else 0
        audience = getattr(family.declared, "seen_by", Audience.ALL)
        rivals = everyone >> 1 & ~owner
        return {Audience.ALL: everyone, Audience.OWNER: owner, Audience.OTHERS: rivals}.get(
            audience, 0
        )

    def _learn(self, words: Collection[str]) -> None:
        for word in words:
            if self.word_numbers.setdefault(word, len(self.words)) == len(self.words):
                self.words.append(word)

    def _lay_out(self, declared: Sequence[Any], most: int) -> dict[str, Family]:
        families, used = {}, 0
        for each in declared:
            keys = () if isinstance(each, Option) else self._keys(each)
            families[each.name] = Family(each, used, keys, *self._contents(each))
            used += len(keys) or 1
            if used > most:
                raise self.mistake(
                    each.name, f"makes more than {most} in all, counting each seat's"
                )
        return families

    def _keys(self, declared: Zone | Number) -> Sequence[int | str]:
        name, audience = declared.name, declared.seen_by
        if not isinstance(audience, Audience):
            raise self.mistake(name, "seen_by must be ALL, OWNER, OTHERS, NOBODY or TOP_ONLY")
        if audience in (Audience.OWNER, Audience.OTHERS) and not declared.each_seat:
            raise self.mistake(name, f"is seen by {audience.name}, so it needs each_seat=True")
        if audience == Audience.TOP_ONLY and not getattr(declared, "ordered", False):
            raise self.mistake(name, "only a Zone with ordered=True has a top")
        if declared.each_seat and declared.each:
            raise self.mistake(name, "can be for each seat or for each word, but not both")
        if declared.each_seat:
            return range(self.most_players)
        return self._checked_words(name, declared.each) if declared.each else ()

    def _contents(self, declared: Declared) -> tuple[Kind, Sequence[str]]:
        if isinstance(declared, Option):
            default, choices = declared.default, declared.choices
            if not isinstance(default, bool) and default not in choices:
                raise self.mistake(declared.name, "needs `choices`, with its default among them")
            if isinstance(default, str):
                return Kind.WORD, self._checked_words(declared.name, choices)
            return Kind.BOOL if isinstance(default, bool) else Kind.INT, ()
        if not isinstance(declared, Number):
            return Kind.CARDS, ()
        if isinstance(declared.of, type) and declared.of in _KINDS:
            return _KINDS[declared.of], ()
        return Kind.WORD, self._checked_words(declared.name, declared.of)

    def _checked_words(self, member: str, words: Any) -> Sequence[str]:
        is_list = isinstance(words, list | tuple) and len(set(words)) == len(words)
        if not is_list or not all(isinstance(it, str) and it.strip() for it in words):
            wanted = 'different words, such as cards.suit or ["bidding", "playing"]'
            raise self.mistake(member, f"expected {wanted}, not {words!r}")
        self._learn(words)
        return tuple(words)

    def _parameter_kinds(
        self, name: str, method: Callable[..., None]
    ) -> Iterator[tuple[str, Kind]]:
        hints = typing.get_type_hints(method)
        for parameter in list(inspect.signature(method).parameters.values())[1:]:
            hint: Any = hints.get(parameter.name)
            if typing.get_origin(hint) is Literal:
                self._checked_words(name, typing.get_args(hint))
                hint = str
            kind = {**_KINDS, str: Kind.WORD, Cards: Kind.CARDS, bool: None}.get(hint)
            if kind is None or parameter.default is not parameter.empty:
                cause = "must be annotated as Card, Cards, Seat, int or str, and have no default"
                raise self.mistake(name, f"its parameter {parameter.name} {cause}")
            yield parameter.name, kind

    def _move_type(self, number: int, name: str, method: Any, kinds: dict[str, Kind]) -> MoveType:
        sizes = {
            Kind.INT: LARGEST_ARGUMENT,
            Kind.SEAT: self.most_players - 1,
            Kind.WORD: len(self.words) - 1,
            Kind.CARD: len(self.deck) - 1,
            Kind.CARDS: 0,
        }
        widths = [sizes[kind].bit_length() for kind in reversed(kinds.values())]
        if widths and widths[0]:
            widths[0] = max(widths[0], _LAST_ARGUMENT_BITS)
        *shifts, total = itertools.accumulate(widths, initial=0)
        if total > VERB_SHIFT or len(kinds) > 4 or [*kinds.values()].count(Kind.CARDS) > 1:
            raise self.mistake(name, "has too many arguments for one move; split it in two")
        parameters = zip(kinds, kinds.values(), reversed(shifts), reversed(widths), strict=True)

        stem = name.removesuffix("_") if keyword.iskeyword(name[:-1]) else name
        word, verb = stem.replace("_", " ").strip(), method.verb
        label = verb.label or " ".join([word.capitalize(), *(f"{{{each}}}" for each in kinds)])
        for _, field, *_ in string.Formatter().parse(label):
            if field is not None and field not in kinds:
                raise self.mistake(name, f"its label has {{{field}}}, which is no parameter")
        if verb.bare and not kinds:
            raise self.mistake(name, "a bare move needs an argument to be written as")
        packed = tuple(itertools.starmap(Parameter, parameters))
        return MoveType(name, word, number << VERB_SHIFT, packed, label, verb.secret, verb.bare)
