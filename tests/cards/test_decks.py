"""A designer's spreadsheet as a deck."""

import pytest

from blindhand.cards import read_deck
from blindhand.core.errors import InvalidArgumentError

CLEAN = "name,copies,colour,cost\nCafé,2,red,3\nMill,1,blue,-1\n"
ROWS = [
    {"name": "Café", "copies": 2, "colour": "red", "cost": 3},
    {"name": "Mill", "copies": 1, "colour": "blue", "cost": -1},
]


def read(content, folder):
    (folder / "cards.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_deck(folder / "cards.csv")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("-", "\N{MINUS SIGN}"),
        CLEAN.encode("utf-16"),
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "My game,,,\n\nCard Name,Qty,Colour,Cost\nCafé , 2,red,3.0\n,,,\nMill,1,blue,-1\n",
    ],
)
def test_a_sheet_is_read_however_it_was_saved(content, tmp_path):
    assert read(content, tmp_path).rows == ROWS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("-1", "one"), "line 3: cost must be a whole number"),
        (CLEAN.replace("3", "$3").replace("-1", "$1"), "line 2: cost must be a whole number"),
        (CLEAN + "Total,3,,2\n", "line 4: 'total' seems to be no card"),
        (CLEAN.replace("Mill", "café"), "two cards are called"),
        (CLEAN.replace("name", "label"), "a column called name"),
    ],
)
def test_a_slip_is_named(content, cause, tmp_path):
    with pytest.raises(InvalidArgumentError, match=f"cards.csv: .*{cause}"):
        read(content, tmp_path)
