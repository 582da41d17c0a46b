"""A deck from a spreadsheet, with a row for each set or a row for each card."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.names import fold
from blindhand.core.spreadsheets import Row
from blindhand.v1 import quartets_pb2

_SET = re.compile(r"(sets?|famil(y|ies)|groups?|quartets?|category|suit)([ _]?name)?")
_CARD = re.compile(r"(cards?|name)([ _]?name)?[ _#]*[0-9]*")
_COLOUR = re.compile(r"colou?r")
_ASIDE = re.compile(r"(note|remark|comment|description|image|picture)s?")


class _Columns(NamedTuple):
    of_set: int
    of_cards: Sequence[int]
    of_colour: int | None = None


def deck_in(rows: Sequence[Row], name: str) -> quartets_pb2.QuartetsDeck:
    """Lone cells above the table are its title. A row that names no set adds to the one above."""
    first = next((at for at, row in enumerate(rows) if sum(map(bool, row.cells)) > 1), None)
    if first is None:
        raise InvalidArgumentError("", "it has one column, and needs the sets beside the cards")
    headed = _read_heading(rows[first].cells)
    columns = headed or _Columns(0, range(1, len(rows[first].cells)))
    deck, sets = quartets_pb2.QuartetsDeck(name=name), dict[str, quartets_pb2.QuartetsSet]()
    set_name = ""
    for line, cells in rows[first + bool(headed) :]:
        if headed and cells == rows[first].cells:
            continue
        if not (set_name := cells[columns.of_set] or set_name):
            raise InvalidArgumentError(f"line {line}", "the set's name is missing")
        cards = [cells[column] for column in columns.of_cards if cells[column]]
        if not cards and not cells[columns.of_set]:
            continue
        if not cards:
            raise InvalidArgumentError(f"line {line}", f"{quote(set_name)} has no card beside it")
        if fold(set_name) not in sets:
            sets[fold(set_name)] = deck.sets.add(id=set_name)
        elif len(cards) > 1:
            cause = f"{quote(set_name)} has several rows, so each must have one card"
            advice = 'head the columns "Set" and "Card", and any others are left out'
            raise InvalidArgumentError(f"line {line}", f"{cause}; {advice}")
        card_set = sets[fold(set_name)]
        card_set.cards.extend(quartets_pb2.QuartetsCard(name=card) for card in cards)
        if columns.of_colour is not None:
            card_set.colour = card_set.colour or cells[columns.of_colour]
    return deck


def _read_heading(cells: Sequence[str]) -> _Columns | None:
    def headed(pattern: re.Pattern[str]) -> list[int]:
        return [at for at, cell in enumerate(cells) if pattern.fullmatch(fold(cell))]

    sets, cards, colours = headed(_SET), headed(_CARD), headed(_COLOUR)
    if not sets and (not cards or 0 in cards):
        return None
    of_set = sets[0] if sets else 0
    others = [at for at in range(len(cells)) if at not in (of_set, *colours, *headed(_ASIDE))]
    cards = [at for at in others if at in cards or (cards and at > cards[0] and not cells[at])]
    return _Columns(of_set, cards or others, next(iter(colours), None))
