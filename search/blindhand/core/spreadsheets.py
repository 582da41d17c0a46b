"""Reading the rows of a spreadsheet, saved as CSV or pasted into a text file."""

import csv
import io
import json
import re
from typing import NamedTuple

from blindhand.core.documents import is_binary
from blindhand.core.errors import InvalidArgumentError

_SEPARATORS = "\t;,"  # the less likely one is to stand in a name, the earlier
_END = "end"  # a row of our own, which an open quote would swallow


class Row(NamedTuple):
    line: int
    """The row starts on this line of the file, counted from 1."""
    cells: list[str]


def is_spreadsheet(data: bytes, key: str) -> bool:
    """Tells rows from the JSON or YAML that might stand in their place, which would have `key`."""
    text = data.decode(json.detect_encoding(data), "replace")
    if is_binary(data) or re.search(rf"""(?im)\A\s*[{{\[]|^\W*{key}["']?\s*:|^\s*- """, text):
        return False
    rows = read_rows(data)
    return len(rows) > 1 and (
        ":" not in text or sum(sum(map(bool, row.cells)) > 1 for row in rows) > 1
    )


def read_rows(data: bytes) -> list[Row]:
    """Splits a file at its commas, semicolons or tabs: whichever divides the most rows.

    Cells lose their outer spaces. Empty rows and columns are left out, and the rest are filled to
    one width. A title or a heading is a row like any other.
    """
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not valid text; save the file as CSV in UTF-8"
        raise InvalidArgumentError("", cause) from None
    readings = (_split(f"{text}\n{_END}", separator) for separator in _SEPARATORS)
    *rows, last = max(readings, key=lambda rows: sum(len(row.cells) > 1 for row in rows))
    if last.cells != [_END]:
        raise InvalidArgumentError(f"line {last.line}", 'a quote (") is opened and never closed')
    columns = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell})
    return [
        Row(line, [cells[at] if at < len(cells) else "" for at in columns]) for line, cells in rows
    ]


def _split(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(cells := [" ".join(cell.split()) for cell in cells]):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InvalidArgumentError(f"line {line}", f"not a spreadsheet's row: {error}") from None
    return rows
