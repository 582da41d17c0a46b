"""Cards, sets of cards and decks, as uncompiled rules and the wire see them.

Every card of a deck has a number, and a set has one bit for each. Copies have numbers in a row,
and the first of them stands for their kind.
"""

import copy
import itertools
import keyword
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import total_ordering
from typing import Any, Self

from blindhand.core.names import MAX_NAME_LENGTH, fold, suggest

MAX_CARDS = 256
LARGEST_NUMBER = 2**31 - 1

Value = int | str | None
_NOT_ATTRIBUTES = ("id", "name", "copies")


@total_ordering
class Card:
    """A Card has an `id`, a `name` and its deck's attributes. Copies are equal to each other.

    A card is also equal to its id, and cards compare in the order of their deck.
    """

    def __init__(self, deck: "Deck", number: int, kind: int, fields: Mapping[str, Value]) -> None:
        self._deck, self._number, self._kind = deck, number, kind
        self._is_exact = False  # it was taken from a place in an ordered zone: no copy will do
        vars(self).update(fields)

    id: str
    name: str

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        raise AttributeError(f"a card has no {name!r}{suggest(name, self._deck.attributes)}")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            return self.id == other
        return isinstance(other, Card) and self._kind == other._kind

    def __lt__(self, other: "Card") -> bool:
        return self._kind < other._kind

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return self.id


class Cards:
    """Cards are a set, which never changes. `Cards(card for card in hand if ...)` makes one."""

    _deck: "Deck | None" = None
    _bits = 0

    def __init__(self, cards: "Iterable[Card]" = ()) -> None:
        for card in cards:
            self._deck = card._deck
            self._bits |= _one_more(self._bits, card)

    def of(self, word: "str | Card | None" = None, /, **attributes: Value) -> "Cards":
        """Gives those with a word for an id or an attribute, such as "hearts", or `rank=5`."""
        bits = self._bits if attributes else self._bits & self._read(word)
        for name, value in attributes.items():
            bits = sum(1 << it._number for it in self._with(bits) if getattr(it, name) == value)
        return self._with(bits)

    @property
    def top(self) -> Any:
        """This is the last card, or None if there is none."""
        return self[-1] if self else None

    def subsets(self, size: int | None = None) -> "list[Cards]":
        """Lists every way to choose `size` of these cards, or any number of them but none."""
        cards = list(self._with(self._bits))
        sizes = range(1, len(cards) + 1) if size is None else [size]
        chosen = (Cards(it) for count in sizes for it in itertools.combinations(cards, count))
        return sorted(chosen, key=lambda each: each._bits)

    def __and__(self, other: Any) -> "Cards":
        return self._with(self._bits & self._read(other), other)

    def __or__(self, other: Any) -> "Cards":
        bits = self._bits
        added = _one_more(bits, other) if isinstance(other, Card) else self._read(other)
        return self._with(bits | added, other)

    def __sub__(self, other: Any) -> "Cards":
        bits = self._bits
        gone = bits & self._read(other)
        if isinstance(other, Card):  # one copy only, and for choice this one
            gone = gone & 1 << other._number or gone & -gone
        return self._with(bits ^ gone)

    def __le__(self, other: "Cards") -> bool:
        return not self._bits & ~other._bits

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cards) and self._bits == other._bits

    def __hash__(self) -> int:
        return hash(self._bits)

    def __contains__(self, card: "Card | str | None") -> bool:
        return bool(self._bits & self._read(card))

    def __len__(self) -> int:
        return self._bits.bit_count()

    def __iter__(self) -> Iterator[Card]:
        bits = self._bits
        while bits and self._deck is not None:
            yield self._deck.by_number[(bits & -bits).bit_length() - 1]
            bits &= bits - 1

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def __repr__(self) -> str:
        return f"Cards({list(self)})"

    def _read(self, cards: Any) -> int:
        """Gives the bits of a set or a list, of a card's copies, or of the cards with a word."""
        if isinstance(cards, Cards):
            return cards._bits
        if isinstance(cards, list | tuple):
            return Cards(cards)._bits
        if cards is None or self._deck is None:
            return 0
        if not isinstance(cards, Card | str):
            raise TypeError(f"expected cards or a word, not {cards!r}")
        return self._deck.bits_by_word.get(cards, 0)  # type: ignore[arg-type]

    def _with(self, bits: int, other: object = None) -> "Cards":
        cards = Cards()
        cards._bits = bits
        cards._deck = getattr(other, "_deck", None) if self._deck is None else self._deck
        return cards


def _one_more(bits: int, card: Card) -> int:
    """Gives the bit of a card or, if a set has that already, of a copy that the set lacks."""
    free = card._deck.bits_by_word[card.id] & ~bits
    return free & 1 << card._number or free & -free


class Deck(Cards):
    """A Deck is all of a game's cards, made from one dict for each kind of card.

    A dict has a `name`, and may have a short `id` for moves and a number of `copies`. Its other
    keys are attributes, each a whole number or a word. `deck.suit` lists an attribute's values.
    """

    def __init__(self, kinds: Iterable[Mapping[str, Value]], *, style: str = "") -> None:
        self.style = style
        """A table draws a "french" or an "italian" deck as people know it."""

        self.rows = [dict(kind) for kind in kinds]
        names = dict.fromkeys(name for row in self.rows for name in row)
        self.attributes = {n: _values(n, self.rows) for n in names if n not in _NOT_ATTRIBUTES}
        self.by_number: list[Card] = []
        self.bits_by_word: dict[str, int] = {}
        taken: set[str] = set()
        for row in self.rows:
            self._add(row, taken)
        if not self.by_number:
            raise ValueError("a deck needs a card")
        self.kinds = [card for card in self.by_number if card._number == card._kind]
        ids = set(self.bits_by_word)
        for card, name in itertools.product(self.by_number, self.attributes):
            word = getattr(card, name)
            if isinstance(word, str) and word not in ids:  # an id outranks an attribute
                self.bits_by_word[word] = self.bits_by_word.get(word, 0) | 1 << card._number
        self._deck, self._bits = self, (1 << len(self.by_number)) - 1
        self.exact = [copy.copy(card) for card in self.by_number]
        for card in self.exact:
            card._is_exact = True

    def having(self, **attributes: Callable[[Card], Value]) -> Self:
        """Gives the same deck with further attributes, each worked out from a card."""
        added = [{name: of(card) for name, of in attributes.items()} for card in self.kinds]
        rows = [row | more for row, more in zip(self.rows, added, strict=True)]
        return type(self)(rows, style=self.style)

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("attributes", ()):
            raise AttributeError(f"the deck's cards have no {name!r}")
        return self.attributes[name]

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, str):
            return self.by_number[index]
        if index not in self.kinds:
            raise KeyError(f"no card is {index!r}{suggest(index, map(repr, self.kinds))}")
        return self.kinds[self.kinds.index(index)]  # type: ignore[arg-type]

    def is_category(self, attribute: str) -> bool:
        return isinstance(self.attributes[attribute][0], str)

    def _add(self, row: Mapping[str, Value], taken: set[str]) -> None:
        name, copies = row.get("name", row.get("id")), row.get("copies", 1)
        id_ = row.get("id", name)
        for text in (name, id_):
            if not (isinstance(text, str) and text.strip() and text.isprintable()):
                raise ValueError(f"a card needs a name in plain text: {row}")
            if len(text) > MAX_NAME_LENGTH // 4:
                raise ValueError(
                    f"a card's name has at most {MAX_NAME_LENGTH // 4} letters: {text}"
                )
        id_ = " ".join(str(id_).split())
        if fold(id_) in taken:
            raise ValueError(f"two cards are called {id_!r}; give one of them `copies` or an `id`")
        if type(copies) is not int or copies < 1:
            raise ValueError(f"{id_!r} must have 1 or more copies, not {copies!r}")
        taken.add(fold(id_))
        kind = len(self.by_number)
        if kind + copies > MAX_CARDS:
            raise ValueError(f"a deck has at most {MAX_CARDS} cards")
        fields: dict[str, Value] = {"id": id_, "name": name}
        for attribute in self.attributes:
            value = row.get(attribute)
            fields[attribute] = value if self.is_category(attribute) else int(value or 0)
        self.by_number += [Card(self, kind + each, kind, fields) for each in range(copies)]
        self.bits_by_word[id_] = (1 << copies) - 1 << kind


def _values(name: str, rows: list[dict[str, Value]]) -> tuple[Any, ...]:
    """Lists an attribute's words in the order of the deck, or its numbers from the lowest."""
    if not name.isidentifier() or keyword.iskeyword(name) or name[0] == "_" or name in dir(Cards):
        raise ValueError(f"{name!r} cannot be the name of an attribute")
    given = [row[name] for row in rows if row.get(name) is not None]
    if given and all(isinstance(it, str) and it.strip() and it.isprintable() for it in given):
        return tuple(dict.fromkeys(given))
    if all(isinstance(it, int) and abs(it) <= LARGEST_NUMBER for it in given):
        return tuple(sorted({int(row.get(name) or 0) for row in rows}))
    odd = next(it for it in reversed(given) if type(it) is not type(given[0]) or it is given[0])
    raise ValueError(f"{name} must be all words or all whole numbers, but one is {odd!r}")
