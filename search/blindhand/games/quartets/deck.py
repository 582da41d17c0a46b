"""Decks: the names of the cards. Only the number and size of the sets bear on play."""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files

from blindhand.core.documents import read_document
from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.mistakes import Mistakes
from blindhand.core.names import MAX_NAME_LENGTH, Names, fold
from blindhand.games.asking.rules.events import MOST_CARDS
from blindhand.games.component_library import digest_of
from blindhand.v1 import quartets_pb2

_USUAL_SET_SIZE = 4
SET_SIZES = range(2, 9)
_MIN_SETS = 2
_MAX_NOTE_LENGTH = 10_000


class Deck:
    """A checked deck. `message` has every default filled in."""

    def __init__(self, given: quartets_pb2.QuartetsDeck) -> None:
        self.message = quartets_pb2.QuartetsDeck()
        self.message.CopyFrom(given)
        sets = self.message.sets
        sizes = Counter(len(each.cards) for each in sets if len(each.cards) in SET_SIZES)
        self.set_size = sizes.most_common(1)[0][0] if sizes else _USUAL_SET_SIZE
        with Mistakes() as mistakes:
            _check_deck(self.message, self.set_size, mistakes)
        cards = [card for card_set in sets for card in card_set.cards]
        self.sets = Names("set", [each.id for each in sets], [each.name for each in sets])
        ids, names = [card.id for card in cards], [card.name for card in cards]
        self.cards = Names("card", ids, names, aliases=_qualified_names(sets))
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


def _check_deck(deck: quartets_pb2.QuartetsDeck, size: int, mistakes: Mistakes) -> None:
    """Also fills in its defaults."""
    for field, most in (("name", MAX_NAME_LENGTH), ("note", _MAX_NOTE_LENGTH)):
        if len(getattr(deck, field)) > most:
            mistakes.found.append(InvalidArgumentError(field, f"longer than {most:,} characters"))
    set_ids, card_ids = set[str](), set[str]()
    for index, card_set in enumerate(deck.sets[:MOST_CARDS]):
        path, known = f"sets[{index}]", len(mistakes.found)
        with mistakes.within(f"{path}.cards", card_set.id):
            _check_size(len(card_set.cards) or size, size)
        with mistakes.within(path):
            _complete_names(card_set, set_ids)
        is_sound = len(mistakes.found) == known  # or the cards' default ids would be no use
        if card_set.colour and not re.fullmatch("#[0-9A-Fa-f]{6}", card_set.colour):
            cause = f"expected #RRGGBB, not {quote(card_set.colour)}"
            mistakes.found.append(InvalidArgumentError(f"{path}.colour", cause))
        if not card_set.cards:
            card_set.cards.extend(quartets_pb2.QuartetsCard() for _ in range(size))
        for number, card in enumerate(card_set.cards[: SET_SIZES[-1]]):
            if card.id or is_sound:
                card.id = card.id or f"{card_set.id}/{number + 1}"
                with mistakes.within(f"{path}.cards[{number}]"):
                    _complete_names(card, card_ids)
    if not _MIN_SETS <= len(deck.sets) <= MOST_CARDS // size:
        allowed = f"{_MIN_SETS} to {MOST_CARDS // size} sets of {size} cards"
        raise InvalidArgumentError("sets", f"a deck has {allowed}, not {len(deck.sets)}")


def _check_size(cards: int, usual: int) -> None:
    if cards not in SET_SIZES:
        raise InvalidArgumentError(
            "", f"a set has {SET_SIZES[0]} to {SET_SIZES[-1]} cards, not {cards}"
        )
    if cards != usual:
        cause = f"all sets must be of one size: this has {cards} cards, and others {usual}"
        raise InvalidArgumentError("", cause)


def _qualified_names(sets: Sequence[quartets_pb2.QuartetsSet]) -> Iterator[tuple[str, int]]:
    """A card's name with its set's, as in tanner/Mrs, or as a label has it: Mrs (Tanner)."""
    cards = ((card_set, card) for card_set in sets for card in card_set.cards)
    for index, (card_set, card) in enumerate(cards):
        for set_name in (card_set.id, card_set.name):
            yield f"{set_name}/{card.name}", index
            yield f"{card.name} ({set_name})", index


def _complete_names(
    thing: quartets_pb2.QuartetsSet | quartets_pb2.QuartetsCard, taken: set[str]
) -> None:
    if not fold(thing.id):
        raise InvalidArgumentError("id", "required")
    thing.name = thing.name or thing.id
    for field, text in (("id", thing.id), ("name", thing.name)):
        if len(text) > MAX_NAME_LENGTH:
            raise InvalidArgumentError(field, f"longer than {MAX_NAME_LENGTH} characters")
    if fold(thing.id) in taken:
        cause = f"{quote(thing.id)} is used twice (letter case and accents do not count)"
        raise InvalidArgumentError("id", cause)
    taken.add(fold(thing.id))
