"""`blindhand move`, and files as people save them."""

import codecs
import json
import re
import unicodedata
from pathlib import Path

import pytest
import yaml
from google.protobuf.json_format import MessageToDict
from typer.testing import CliRunner

from blindhand.bench import traffic
from blindhand.cli.main import app
from blindhand.cli.output import plain
from blindhand.client import Engine
from blindhand.core.documents import read_document
from blindhand.games.parts.components import ComponentGame
from blindhand.games.registry import GAMES
from tests.server.helpers import STATE, move_request

STEADY = ("--seed", 1, "--playouts", 20)


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def answer(document, *flags):
    result = run("move", "-", "--json", *STEADY, *flags, stdin=document)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)["move"]


def rewritten(tree, key=lambda key: key, text=lambda text: text):
    if isinstance(tree, dict):
        return {key(name): rewritten(value, key, text) for name, value in tree.items()}
    if isinstance(tree, list):
        return [rewritten(item, key, text) for item in tree]
    return text(tree) if isinstance(tree, str) else tree


def with_blanks(message, blank):
    """Also gives each list that is empty, as a serializer in another language would."""
    tree = MessageToDict(message)
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.is_repeated and not value:
            tree[field.json_name] = blank
        elif field.is_repeated and field.message_type:
            tree[field.json_name] = [with_blanks(item, blank) for item in value]
        elif field.message_type and message.HasField(field.name):
            tree[field.json_name] = with_blanks(value, blank)
    return tree


def ways_to_save(message):
    tree = MessageToDict(message)
    text = json.dumps(tree, indent=2, ensure_ascii=False)
    trees = {
        "snake_case": MessageToDict(message, preserving_proto_field_name=True),
        "capital keys": rewritten(tree, key=str.upper),
        "spaced keys": rewritten(tree, key=lambda key: re.sub("(?=[A-Z])", " ", key) + " "),
        "empty lists": with_blanks(message, []),
        "null lists": with_blanks(message, None),
    }
    return {
        "binary": message.SerializeToString(),
        "BOM and CRLF": codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        "UTF-16": text.encode("utf-16"),
        "YAML copied from a page": yaml.safe_dump(tree).replace(" ", "\xa0").encode(),
        "YAML": yaml.safe_dump(tree).encode(),
        "YAML with BOM and CRLF": codecs.BOM_UTF8
        + yaml.safe_dump(tree, line_break="\r\n").encode(),
        **{name: json.dumps(each).encode() for name, each in trees.items()},
    }


@pytest.fixture(scope="module", params=GAMES)
def view(request):
    return traffic.turn_at(traffic.play(request.param(), 2, seed=1), 0.15).view()


def test_a_state_is_read_alike_however_it_was_saved(view):
    for way, document in ways_to_save(view).items():
        assert read_document(document, type(view)) == view, way


@pytest.mark.parametrize("game", [game for game in GAMES if issubclass(game, ComponentGame)])
def test_a_deck_or_component_set_is_read_alike_however_it_was_saved(game):
    components = getattr(game().describe().components[0], game.field)
    for way, document in ways_to_save(components).items():
        assert read_document(document, type(components)) == components, way


def test_names_in_another_case_with_stray_spaces_give_the_same_move(view):
    tree = MessageToDict(view)
    typed = rewritten(tree, text=lambda text: f" {text.upper()}  ")
    assert answer(json.dumps(typed)) == answer(json.dumps(tree))


def test_accents_may_be_composed_decomposed_or_left_out(tmp_path):
    deck = tmp_path / "deck.yaml"
    deck.write_text("name: Pâtés\nsets: [{id: crème}, {id: pâté}, {id: œuf}]", "utf-8")
    state = "{quartets: {deckName: Pâtés, toMove: 0, players: [{hand: [crème/1]}, {handSize: 2}]}}"
    decomposed = unicodedata.normalize("NFD", state)
    spellings = (state, decomposed, decomposed.encode("ascii", "ignore"))
    [card] = {
        answer(each, "--load", f"quartetnary={deck}")["quartets"]["card"] for each in spellings
    }
    assert card.startswith("crème/")


def test_a_decks_digest_does_not_depend_on_how_accents_are_encoded():
    deck = "{name: Pâtés, sets: [{id: crème}, {id: pâté}]}"
    saved = (unicodedata.normalize(form, deck).encode() for form in ("NFC", "NFD"))
    assert len({Engine().load_components("quartetnary", each).digest for each in saved}) == 1


def test_a_file_may_hold_a_state_or_a_whole_request_in_text_or_binary(server):
    request = move_request()
    documents = [json.dumps(STATE), json.dumps({"state": STATE}), request.SerializeToString()]
    moves = [answer(each) for each in (*documents, request.state.SerializeToString())]
    moves += [answer(documents[0], "--server", address) for address in (server.grpc, server.http)]
    assert moves == [moves[0]] * 6


def test_flags_outrank_the_file():
    request = json.dumps(
        {"state": STATE, "seed": 5, "baseline": "random", "limits": {"playouts": 9}}
    )
    result = run("move", "-", "--level", "expert", "--seed", 0, stdin=request)
    assert result.stdout.startswith("ask 1 ")
    assert re.search(r"9 playouts in \d+ ms, seed 0$", result.stdout)


@pytest.mark.parametrize(
    ("arguments", "stdin", "complaint"),
    [
        (["absent.json"], None, "absent.json: No such file"),
        (["-"], " \n", "standard input: it is empty"),
        (["-"], '{"quartets": {"playres": []}}', "did you mean 'players'?"),
        (["-"], '{"sate": {}}', "did you mean 'state'?"),
        (["-"], '{"quartets": {\n"toMove": 0,,}}', "line 2"),
        (["-"], "quartets:\n\tto_move: 0", "YAML at line 2, column 1"),
        (["-"], "[1, 2]", "not a list"),
        (["-", "--level", "hrad"], json.dumps(STATE), "did you mean 'hard'?"),
        (["-", "--load", "deck.yaml"], json.dumps(STATE), "expected GAME=FILE"),
    ],
)
def test_a_mistake_is_one_line_that_names_the_cause(arguments, stdin, complaint):
    result = run("move", *arguments, stdin=stdin)
    assert (result.exit_code, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert line.startswith("error: ")
    assert complaint in line


def test_a_record_given_for_a_state_is_sent_on_to_review():
    result = run("hint", Path(__file__).parents[1] / "samples/record-v1-moves-go-fish.yaml")
    assert result.exit_code == 1
    assert "a game record, not a state; `blindhand review` reads it" in result.stderr


def test_a_cards_name_cannot_steer_the_terminal():
    name = "[red]\x1b[2J\x9b\u202e\nÉocène"
    deck = {"sets": [{"id": "a", "name": name}, {"id": "b"}]}
    players = [{"hand": ["a/1"]}, {"handSize": 1}]
    state = {"quartets": {"customDeck": deck, "toMove": 0, "players": players}}
    assert plain(name) == r"[red]\x1b[2J\x9b\u202e\nÉocène"
    assert plain(name) in run("move", "-", *STEADY, stdin=json.dumps(state)).stdout


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--tls-cert", __file__], "needs both"),
        (["--tls-cert", __file__, "--tls-key", __file__], "as PEM"),
        (["--token-file", "/dev/null"], "holds no token"),
        (["--allow-origin", "games.example"], "expected an origin"),
    ],
)
def test_a_server_that_cannot_be_as_safe_as_it_was_asked_to_be_does_not_start(flags, complaint):
    result = run("serve", "--grpc-port", 0, "--http-port", 0, *flags)
    assert result.exit_code == 1
    assert complaint in result.stderr
