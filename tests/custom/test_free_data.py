"""The compiled way to and from a Value, beside protobuf's own."""

import enum
import math

import pytest
from google.protobuf import json_format, struct_pb2
from hypothesis import given, settings
from hypothesis import strategies as st

from blindhand.core import free_data
from blindhand.core.errors import InvalidArgumentError
from blindhand.core.messages import fill_free, to_tree
from blindhand.custom.json_data import as_json, read_value
from blindhand.v1 import referee_pb2

TEXTS = st.text("az \0é♠🂡")
LEAVES = (
    st.none()
    | st.booleans()
    | st.integers(-(2**53), 2**53)
    | st.floats(allow_nan=False, allow_infinity=False)
    | TEXTS
    | st.just("long " * 500)
)
DATA = st.recursive(
    LEAVES, lambda part: st.lists(part) | st.dictionaries(TEXTS, part), max_leaves=20
)
SEEDED = settings(derandomize=True, deadline=None, max_examples=25)


@SEEDED
@given(DATA)
def test_it_writes_and_reads_what_protobuf_does(data):
    ours, theirs = referee_pb2.ViewResponse(), json_format.ParseDict(data, struct_pb2.Value())
    fill_free(ours.state.custom.view, data)
    assert ours.state.custom.view == theirs
    assert repr(read_value(theirs, "")) == repr(as_json(data, ""))
    assert to_tree(ours) == json_format.MessageToDict(ours)


@SEEDED
@given(DATA, st.integers(2, 200))
def test_bytes_that_are_cut_short_are_not_read_past_their_end(data, size):
    wire = json_format.ParseDict([data, "end"], struct_pb2.Value()).SerializeToString()
    assert free_data.decode(wire[: min(size, len(wire) - 1)], 24)[0] in (None, [])


def test_kinds_of_text_and_number_are_written_as_plain_ones():
    suit, rank = enum.StrEnum("Suit", ["clubs"]).clubs, enum.IntEnum("Rank", ["ace"]).ace
    fill_free(value := struct_pb2.Value(), {suit: (suit, rank)})
    assert repr(read_value(value, "")) == "{'clubs': ['clubs', 1]}"


def test_what_is_not_json_is_named():
    value = json_format.ParseDict({"odds": [1, 0]}, struct_pb2.Value())
    value.struct_value["odds"][1] = math.inf
    with pytest.raises(InvalidArgumentError, match=r"view\.odds\[1\]: is inf"):
        read_value(value, "view")
    inner = value = struct_pb2.Value()
    for _ in range(40):
        inner = inner.list_value.values.add()
    with pytest.raises(InvalidArgumentError, match="nested more than 24 deep"):
        read_value(value, "view")
