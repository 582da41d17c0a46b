"""The decks that come ready, and a designer's spreadsheet as a deck."""

import inspect
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from blindhand.cards.deck import Deck, Value
from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.names import fold
from blindhand.core.spreadsheets import read_rows

JACK, QUEEN, KING, ACE = range(11, 15)

_FRENCH_SUITS = {"clubs": "C♣", "diamonds": "D♦", "hearts": "H♥", "spades": "S♠"}
_ITALIAN_SUITS = {"coins": "D", "cups": "C", "swords": "S", "batons": "B"}  # denari, coppe, ...
_ITALIAN_RANKS = {1: "ace", 8: "knave", 9: "knight", 10: "king"}

_NO_CARD = re.compile(r"(grand |sub ?)?totals?:?|sum|`+")  # as the name in the last row
_LIKE_A_NUMBER = re.compile(r"[-+]?[$€£¥]? ?[\d.,]+ ?[$€£¥%]?")
_HEADINGS = {"card": "name", "title": "name", "card_name": "name"} | dict.fromkeys(
    ("count", "quantity", "qty", "number_of_copies"), "copies"
)


def french_deck(ranks: Iterable[int] = range(2, 15), *, copies: int = 1, jokers: int = 0) -> Deck:
    """Gives cards with a `suit` and a `rank`, and ids such as "TH". An ace is 14, or else 1."""
    letters = {rank: "?A23456789TJQKA"[rank] for rank in ranks}
    kinds: list[dict[str, Any]] = [
        {"id": letter + initial, "name": letter.replace("T", "10") + symbol}
        | {"suit": suit, "rank": rank, "copies": copies}
        for suit, (initial, symbol) in ((it, tuple(marks)) for it, marks in _FRENCH_SUITS.items())
        for rank, letter in letters.items()
    ]
    if jokers:
        kinds.append({"name": "Joker", "copies": jokers})
    return Deck(kinds, style="french")


def italian_deck() -> Deck:
    """Gives forty cards with a `suit` and a `rank` from 1 to 10, and ids such as "7D"."""
    kinds: list[dict[str, Any]] = [
        {"id": f"{rank}{initial}", "name": f"{_ITALIAN_RANKS.get(rank, rank)} of {suit}"}
        | {"suit": suit, "rank": rank}
        for suit, initial in _ITALIAN_SUITS.items()
        for rank in range(1, 11)
    ]
    return Deck(kinds, style="italian")


def read_deck(path: str | Path) -> Deck:
    """Reads a CSV or TSV file, which is looked for beside the caller's own file.

    Its headings are `name`, then any of `id`, `copies` and the attributes.
    """
    caller = Path(inspect.stack(0)[1].filename)
    file = caller.parent / path
    try:
        return Deck(_kinds(file.read_bytes()))
    except (InvalidArgumentError, ValueError) as error:
        raise InvalidArgumentError(file.name, str(error)) from None


def _kinds(content: bytes) -> list[dict[str, Value]]:
    rows = read_rows(content)
    headed = [[_heading(cell) for cell in row.cells] for row in rows]
    top = next((index for index, cells in enumerate(headed) if "name" in cells), None)
    if top is None:
        raise ValueError("no row of headings has a column called name")
    columns: dict[str, list[Value]] = {}
    for index, heading in enumerate(headed[top]):
        if not heading or heading in columns:
            raise ValueError(
                f"line {rows[top].line}: column {index + 1} needs a heading of its own"
            )
        cells = {row.line: row.cells[index] for row in rows[top + 1 :]}
        columns[heading] = _column(heading, cells)
    kinds: list[dict[str, Value]] = [
        {heading: value for heading, value in zip(columns, row, strict=True) if value is not None}
        for row in zip(*columns.values(), strict=True)
    ]
    if kinds and _NO_CARD.fullmatch(last := fold(str(kinds[-1].get("name")))):
        raise ValueError(f"line {rows[-1].line}: {quote(last)} seems to be no card; delete the row")
    return kinds


def _heading(cell: str) -> str:
    heading = re.sub(r"\W+", "_", fold(cell)).strip("_")
    return _HEADINGS.get(heading, heading)


def _column(heading: str, cells: dict[int, str]) -> list[Value]:
    """A column holds numbers if any cell does, so that one slip cannot turn them into words."""
    cells = {line: " ".join(cell.split()) for line, cell in cells.items()}
    numeric = heading == "copies" or any(map(_LIKE_A_NUMBER.fullmatch, cells.values()))
    if heading in ("name", "id") or not numeric:
        spellings: dict[str, str] = {}  # "Red" and "red" are one word, spelt as it is first
        return [spellings.setdefault(fold(cell), cell) or None for cell in cells.values()]
    numbers: list[Value] = []
    for line, cell in cells.items():
        whole = re.fullmatch(r"([-+]?\d+)([.,]00?)?", cell.replace("\N{MINUS SIGN}", "-"))
        if cell and not whole:
            raise ValueError(f"line {line}: {heading} must be a whole number, not {quote(cell)}")
        numbers.append(int(whole[1]) if whole else None)
    return numbers
