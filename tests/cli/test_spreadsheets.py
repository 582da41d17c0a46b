import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.core.spreadsheets import read_rows

CELLS = [["Bun", "Mr Bun, the Baker"], ["Bun", "Mrs Bün; his wife"]]


@pytest.mark.parametrize(
    "data",
    [
        'Bun,"Mr Bun, the Baker"\nBun,Mrs Bün; his wife\n'.encode(),
        'Bun;Mr Bun, the Baker\r\n;\r\nBun;"Mrs Bün; his wife"'.encode("utf-8-sig"),
        "\tBun\tMr Bun, the Baker\t\n\t Bun \tMrs Bün; his wife\t\n\n".encode("utf-16"),
        'Bun, "Mr Bun,\nthe Baker"\rBun, Mrs Bün; his wife\r'.encode(),
    ],
)
def test_rows_are_the_same_however_they_were_saved(data):
    assert [row.cells for row in read_rows(data)] == CELLS


def test_rows_have_one_width_and_know_their_lines():
    assert read_rows(b'Title\n\n"a\nb",c\nd,e') == [
        (1, ["Title", ""]),
        (3, ["a b", "c"]),
        (5, ["d", "e"]),
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [("Bün,a".encode("cp1252"), "CSV in UTF-8"), (b'a,b\nc,"d\ne,f\n', "line 2.*never closed")],
)
def test_what_cannot_be_read_is_named(data, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        read_rows(data)
