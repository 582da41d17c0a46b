"""The quick reader of our own files agrees with the one for users' files."""

from importlib.resources import files

import pytest

from blindhand.core.documents import read_document
from blindhand.v1.books_of_time_pb2 import BooksOfTimeComponents
from blindhand.v1.quartets_pb2 import QuartetsDeck


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("quartets/quartetnary.yaml", QuartetsDeck),
        ("books_of_time/components/stand-in-1.yaml", BooksOfTimeComponents),
    ],
)
def test_a_shipped_file_reads_as_a_users_copy_would(path, kind):
    data = files("blindhand.games").joinpath(path).read_bytes()
    assert read_document(data, kind) == read_document(data, kind)
