"""Slips in an author's code and in a caller's data each get an error that says whose they are."""

import sys

import pytest

from blindhand.client import Engine
from blindhand.core.errors import InvalidArgumentError
from blindhand.core.status import GameError
from blindhand.custom import watchdog
from tests.custom.games import DUEL_VIEW, Duel, client_of, seen, variant

REQUIRED = ["deal", "to_move", "moves", "play", "scores", "view", "imagine"]


def play_a_little(game):
    client = client_of(game)
    state = client.view(state=client.new_game(game="duel", seed="1").state, seat=0).state
    client.hint(state=state, level="medium", seed=1)


@pytest.mark.parametrize("method", [*REQUIRED, "prior", "playout_move", "label", "reasons"])
@pytest.mark.parametrize("error", [KeyError("oops"), RuntimeError("oops"), SystemExit("oops")])
def test_a_method_that_raises_is_named_with_its_line(method, error):
    def fail(self, *arguments):
        raise error

    with pytest.raises(
        GameError, match=rf"duel\.{method} raised .*oops.*test_faults.py, line"
    ) as it:
        play_a_little(variant(Duel, **{method: fail}))
    assert it.value.code == "INTERNAL"
    assert "in fail" in it.value.trace


@pytest.mark.parametrize(
    ("method", "result", "cause"),
    [
        ("deal", None, "must return a state"),
        ("deal", {"hands": {1, 2}}, "state.hands is of type set"),
        ("deal", {"hands": {0: []}}, "JSON keys are strings"),
        ("deal", {"bits": 2**60}, "loses digits"),
        ("to_move", 2, "a seat from 0 to 1"),
        ("to_move", -1, "or None at the end"),
        ("to_move", True, "returned True"),
        ("to_move", "north", "returned 'north'"),
        ("moves", [], "1 to 10,000 moves"),
        ("moves", None, "returned None"),
        ("moves", "c1", "a list"),
        ("moves", [1, 2], "moves that are strings"),
        ("moves", ["a\nb"], "printable"),
        ("play", {"played": []}, "in place"),
        ("scores", [1], "2 numbers"),
        ("scores", None, "2 numbers"),
        ("scores", {0: 1, 1: 0}, "2 numbers"),
        ("scores", [0, float("nan")], "2 numbers"),
        ("view", None, "must return a view"),
        ("imagine", None, "must return a state"),
        ("prior", [1], "weights"),
        ("playout_move", "c9", "one of the moves"),
        ("winners", [2], "a list of seats"),
        ("label", 7, "text"),
    ],
)
def test_nonsense_is_named(method, result, cause):
    with pytest.raises(GameError, match=rf"duel\.{method} .*{cause}"):
        play_a_little(variant(Duel, **{method: lambda self, *arguments: result}))


def test_an_imagine_that_forgets_the_view_is_the_games_fault():
    forgetful = variant(Duel, imagine=lambda self, view, seat, rng: self.deal(2, rng))
    with pytest.raises(GameError, match=r"duel\.imagine made a state with another view"):
        play_a_little(forgetful)


def test_a_method_that_loops_is_interrupted_though_it_catches_errors(monkeypatch):
    def loop(self, state, move, rng):
        while True:
            try:  # noqa: SIM105
                sum(range(1000))
            except Exception:
                pass

    monkeypatch.setattr(watchdog, "SECONDS", 0.5)
    with pytest.raises(GameError, match=r"duel\.play did not return"):
        play_a_little(variant(Duel, play=loop))


@pytest.mark.parametrize(
    ("custom", "field", "cause"),
    [
        ({"view": {"hand": ["c1"]}}, "view.played", "is missing"),
        ({"view": {"hands": [], "played": []}}, "view", "unknown key 'hands'; did you mean 'hand'"),
        ({"view": DUEL_VIEW | {"deck": []}}, "view", "unknown key 'deck'"),
        ({"view": DUEL_VIEW | {"hand": "c1"}}, "view.hand", "expected a list, not text"),
        ({"view": [1]}, "view", "expected an object, not a list"),
        ({"view": DUEL_VIEW | {"hand": ["c1", 4, "c8"]}}, "view.hand[1]", "expected text"),
        ({"view": DUEL_VIEW | {"hand": []}}, "view", "moves returned \\[\\]"),
        ({"view": DUEL_VIEW, "seat": None}, "seat", "say whose view"),
        ({"view": DUEL_VIEW, "seat": 2}, "seat", "0 to 1"),
        ({"view": DUEL_VIEW, "players": 3}, "players", "one of 2"),
        ({"view": DUEL_VIEW, "game": "dual"}, "game", "did you mean 'duel'"),
        ({"view": DUEL_VIEW, "game": "go-fish"}, "game", "goes under go_fish"),
        ({"view": DUEL_VIEW, "game": "os:system"}, "game", "unknown game"),
        ({"state": DUEL_VIEW}, "state", "unknown key 'hand'"),
        ({}, "", "give a `view`"),
    ],
)
def test_malformed_data_is_the_callers_mistake(custom, field, cause):
    with pytest.raises(InvalidArgumentError, match=cause) as caught:
        client_of(Duel).choose_move(state={"custom": {"game": "duel", "seat": 0} | custom})
    assert caught.value.field == f"state.custom.{field}".rstrip(".")


def test_a_hand_in_another_order_is_read_and_an_unknown_card_is_not():
    client = client_of("crazy-eights")
    view = {"discards": ["2C"], "suit": "C", "turn": 0, "passes": 0, "hand_sizes": [3, 5]}
    view |= {"stock_size": 43, "hand": ["KS", "3C", "9H"]}
    assert client.choose_move(state=seen("crazy-eights", view)).move.notation == "3C"
    with pytest.raises(InvalidArgumentError, match=r"view\.hand\[1\]: unknown value '3c'.*'3C'"):
        client.choose_move(state=seen("crazy-eights", view | {"hand": ["KS", "3c", "9H"]}))


def test_a_view_cannot_be_played_on_or_read_for_another_seat():
    client, view = client_of(Duel), seen("duel", DUEL_VIEW)
    with pytest.raises(InvalidArgumentError, match="a view cannot be played on"):
        client.apply_move(state=view, move={"notation": "c1"})
    with pytest.raises(InvalidArgumentError, match="this view is seat 0's"):
        client.view(state=view, seat=1)
    with pytest.raises(InvalidArgumentError, match="'pass' is not legal here; the legal moves are"):
        client.review(state=view, move={"notation": "pass"})


HEAD = "from tests.custom.games import *\nclass Mine(Duel):\n    id = 'mine'\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no subclass of"),
        ("x = (\n", r"SyntaxError.*mine.py, line 1"),
        ("\nimport no_such_thing", r"no_such_thing.*mine.py, line 2"),
        ("raise SystemExit", "SystemExit"),
        (HEAD.replace("(Duel)", "(Open)"), r"Mine: needs to_move\(self, state\), moves"),
        (HEAD + "    player_counts = 4", r"Mine.player_counts: must be .* not 4"),
        (HEAD + "    player_counts = range(2, 12)", "from 1 to 8"),
        (HEAD + "    id = 'go-fish'", "two games have this id"),
        (HEAD + "    def play(self, state, move): ...", r"play\(self, state, move, rng\)"),
    ],
)
def test_a_file_that_holds_no_sound_game_says_why(text, cause, tmp_path):
    (tmp_path / "mine.py").write_text(text)
    with pytest.raises(InvalidArgumentError, match=cause):
        Engine(str(tmp_path / "mine.py"))


def test_a_helper_that_only_shares_a_hooks_name_is_left_alone():
    with pytest.warns(UserWarning, match=r"Duel.value cannot be called as value\(self, state\)"):
        play_a_little(variant(Duel, value=lambda self, card, trump: 1 / 0, horizon=1))


def test_a_file_loads_as_people_save_and_name_it(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    (tmp_path / "neighbour_of_mine.py").write_text("NAME = 'Mine'")
    text = f"import random, neighbour_of_mine\nprint(random.Random)\n{HEAD}    name = '♠'\n"
    (tmp_path / "random.py").write_text(text, "utf-8-sig", newline="\r\n")
    games = Engine([tmp_path / "random.py", f"{tmp_path}/random.py"]).catalog
    assert [game.describe().name for game in games][3] == "♠"
    assert capsys.readouterr().out == ""
