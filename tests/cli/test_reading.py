"""Values that a reader could take for something else."""

import numpy
import pytest
from google.protobuf import struct_pb2
from google.protobuf.json_format import MessageToDict

from blindhand.client import Client, InvalidArgumentError
from blindhand.core.documents import read_document
from blindhand.core.messages import from_tree
from blindhand.v1 import bot_pb2, quartets_pb2, referee_pb2
from tests.arena.helpers import run


def deck(text):
    return read_document(text.encode(), quartets_pb2.QuartetsDeck)


@pytest.mark.parametrize("name", ["Null", "NULL", "no", "010", "1e3"])
def test_an_unquoted_name_is_kept(name):
    assert deck(f"name: {name}").name == name


@pytest.mark.parametrize(
    "text",
    ["name: null", "name: ~", "name:", "name: # none yet", "name: #none yet", "sets: NULL"],
)
def test_a_null_leaves_a_field_out(text):
    assert deck(text) == deck("sets: #none") == quartets_pb2.QuartetsDeck()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name: #ff0000", "name: YAML reads '#ff0000' as a comment"),
        ("name: #ff0000  # red\r\nnote: x", "reads '#ff0000' as a comment"),
        ("sets:\n- id: a\n  name: Set #1", r"sets\[0\].name: YAML reads '#1' as a comment"),
        ("sets:\n\t- id: a", "line 2, column 1: it has a tab here"),
        ('// mine\n{"name": "a", "note": "b:\\t"}', "line 1, column 1: it allows no comments"),
        ("```yaml\nname: a\n```", "code fence"),
        ("\ufeff```json\n{}\n```", "code fence"),
    ],
)
def test_what_yaml_would_lose_is_refused_in_plain_words(text, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        deck(text)


def test_a_comment_after_a_value_is_a_comment():
    assert deck("name: Pets #mine\nnote: '#1' #2") == deck("{name: Pets, note: '#1'}")


@pytest.mark.parametrize("level", [-3, "-3", "3-", "_3", 3.5, True, [3], 99])
def test_a_level_that_is_none_is_refused(level):
    with pytest.raises(InvalidArgumentError, match="level: unknown value"):
        from_tree({"level": level}, bot_pb2.ChooseMoveRequest)


def test_numpys_values_stand_for_pythons():
    fields = {"seat": numpy.int64(1), "lenient_log": numpy.True_, "level": numpy.int8(3)}
    assert from_tree(fields, bot_pb2.ChooseMoveRequest) == bot_pb2.ChooseMoveRequest(
        seat=1, lenient_log=True, level=3
    )
    scores = from_tree({"scores": numpy.arange(3)}, referee_pb2.NewGameResponse).scores
    assert scores == [0, 1, 2]


def test_free_data_keeps_its_keys_and_types():
    text = b"{My_Key: [1, '1', 2.5, true, no, 010, null, {}, []], null: Null}"
    assert MessageToDict(read_document(text, struct_pb2.Value)) == {
        "My_Key": [1, "1", 2.5, True, "no", "010", None, {}, []],
        "null": None,
    }


@pytest.mark.parametrize(
    ("tree", "cause"),
    [({1: 2}, "a key must be text"), ([2**53 + 1], "loses digits"), ({"a": {1}}, "not a set")],
)
def test_free_data_that_would_change_on_the_way_is_refused(tree, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        from_tree(tree, struct_pb2.Value)


def test_a_deck_that_is_not_loaded_names_the_flag():
    with Client() as client, pytest.raises(InvalidArgumentError, match="--load GAME=FILE"):
        client.new_game(game="quartetnary", quartets={"deck_name": "pets"})


def test_a_file_past_its_limit_is_refused_unread(tmp_path):
    (file := tmp_path / "state").write_text("log:\n" + "- draw: {seat: 0}\n" * 240_000)
    assert "YAML may have 4 MiB" in run("move", file).stderr
    file.write_text("[" + "{}," * 6_000_000)
    assert "larger than 16 MiB" in run("move", file).stderr


@pytest.mark.parametrize("opening", ["[", "{a: ", "- "])
def test_deep_yaml_is_refused(opening):
    with pytest.raises(InvalidArgumentError, match=r"nested too deeply|nesting depth"):
        deck("sets:\n " + opening * 200_000)
