"""Decks: the names of the cards. Only the number and size of the sets bear on play."""

import functools
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

from blindhand.core.documents import read_document
from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.core.names import MAX_NAME_LENGTH, Names, fold
from blindhand.games.asking.events import MOST_CARDS
from blindhand.games.component_library import digest_of
from blindhand.v1 import quartets_pb2

CARDS_A_SET = 4  # unless a deck says otherwise
SET_SIZES = range(2, 9)
_MIN_SETS = 2
_MAX_NOTE_LENGTH = 10_000


class Deck:
    """A checked deck. `message` has every default filled in."""

    def __init__(self, given: quartets_pb2.QuartetsDeck) -> None:
        self.set_size = _read_set_size(given)
        for field, most in (("name", MAX_NAME_LENGTH), ("note", _MAX_NOTE_LENGTH)):
            if len(getattr(given, field)) > most:
                raise InvalidArgumentError(field, f"longer than {most:,} characters")
        self.message = quartets_pb2.QuartetsDeck()
        self.message.CopyFrom(given)
        for index, card_set in enumerate(self.message.sets):
            with within(f"sets[{index}]"):
                _complete_set(card_set, self.set_size)
        sets = self.message.sets
        cards = [card for card_set in sets for card in card_set.cards]
        self.sets = Names("set", [each.id for each in sets], [each.name for each in sets])
        ids, names = [card.id for card in cards], [card.name for card in cards]
        self.cards = Names("card", ids, names, aliases=_qualified_names(sets))
        _check_unique(self.sets.ids, "sets[{0}].id", 1)
        _check_unique(self.cards.ids, "sets[{0}].cards[{1}].id", self.set_size)
        self.name = self.message.name
        self.digest = digest_of(self.message)


@functools.cache
def standard_deck() -> Deck:
    document = files("blindhand.games.quartets").joinpath("quartetnary.yaml").read_bytes()
    return Deck(read_document(document, quartets_pb2.QuartetsDeck))


def custom_deck(message: quartets_pb2.QuartetsDeck) -> Deck:
    return _custom_deck(message.SerializeToString())


@functools.lru_cache(maxsize=16)  # it arrives again with every request of a game
def _custom_deck(serialized: bytes) -> Deck:
    return Deck(quartets_pb2.QuartetsDeck.FromString(serialized))


def _read_set_size(deck: quartets_pb2.QuartetsDeck) -> int:
    sizes = [(index, len(each.cards)) for index, each in enumerate(deck.sets) if each.cards]
    first, size = sizes[0] if sizes else (0, CARDS_A_SET)
    for index, cards in sizes:
        if cards not in SET_SIZES:
            cause = f"a set has {SET_SIZES[0]} to {SET_SIZES[-1]} cards, not {cards}"
            raise InvalidArgumentError(f"sets[{index}].cards", cause)
        if cards != size:
            cause = f"all sets must be of one size: this has {cards} cards, sets[{first}] {size}"
            raise InvalidArgumentError(f"sets[{index}].cards", cause)
    if not _MIN_SETS <= len(deck.sets) <= MOST_CARDS // size:
        most = f"{_MIN_SETS} to {MOST_CARDS // size} sets of {size} cards"
        raise InvalidArgumentError("sets", f"a deck has {most}, not {len(deck.sets)}")
    return size


def _qualified_names(sets: Sequence[quartets_pb2.QuartetsSet]) -> Iterator[tuple[str, int]]:
    """A card's name with its set's, as in tanner/Mrs, or as a label has it: Mrs (Tanner)."""
    cards = ((card_set, card) for card_set in sets for card in card_set.cards)
    for index, (card_set, card) in enumerate(cards):
        for set_name in (card_set.id, card_set.name):
            yield f"{set_name}/{card.name}", index
            yield f"{card.name} ({set_name})", index


def _complete_set(card_set: quartets_pb2.QuartetsSet, size: int) -> None:
    _complete_names(card_set)
    if card_set.colour and not re.fullmatch("#[0-9A-Fa-f]{6}", card_set.colour):
        raise InvalidArgumentError("colour", f"expected #RRGGBB, not {quote(card_set.colour)}")
    if not card_set.cards:
        card_set.cards.extend(quartets_pb2.QuartetsCard() for _ in range(size))
    for index, card in enumerate(card_set.cards):
        card.id = card.id or f"{card_set.id}/{index + 1}"
        with within(f"cards[{index}]"):
            _complete_names(card)


def _complete_names(thing: quartets_pb2.QuartetsSet | quartets_pb2.QuartetsCard) -> None:
    if not fold(thing.id):
        raise InvalidArgumentError("id", "required")
    thing.name = thing.name or thing.id
    for field, text in (("id", thing.id), ("name", thing.name)):
        if len(text) > MAX_NAME_LENGTH:
            raise InvalidArgumentError(field, f"longer than {MAX_NAME_LENGTH} characters")


def _check_unique(ids: Sequence[str], path: str, per_set: int) -> None:
    seen = set()
    for index, id_ in enumerate(ids):
        if fold(id_) in seen:
            cause = f"{quote(id_)} is used twice (letter case and accents do not count)"
            raise InvalidArgumentError(path.format(*divmod(index, per_set)), cause)
        seen.add(fold(id_))
