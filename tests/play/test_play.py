"""`blindhand play`, answered at its prompt."""

import json
import random
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from blindhand.cli.boards.registry import BOARDS
from blindhand.cli.main import app
from blindhand.client import Client

GAMES = [game.id for game in Client().list_games().games]
SAMPLE = Path(__file__).parents[1] / "samples" / "play-record-v1.json"


def play(game, *flags, typed=(), exit_code=0):
    arguments = ["play", game, "--level", "beginner", "--seed", "terminal", *map(str, flags)]
    keys = "".join(f"{line}\n" for line in typed)
    result = CliRunner().invoke(app, arguments, input=keys, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def moves_in(file):
    return [move["notation"] for move in json.loads(file.read_text())["moves"]]


def random_numbers():
    rng = random.Random(0)
    return [rng.choice("1112233456") for _ in range(2000)]


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_hinted_and_played_to_the_referees_result(game, tmp_path):
    file = tmp_path / "game.json"
    shown = play(game, "--save", file, typed=["h", "p", *random_numbers()])
    assert re.search(r"wins\s+(about\s+)?[<>]?\d+%", shown)
    client, state = Client(), json.loads(file.read_text())["start"]
    for notation in moves_in(file):
        table = client.apply_move(state=state, move={"notation": notation})
        state = table.state
    assert table.over
    tally = next(it for it in client.list_games().games if it.id == game).custom.card_table.tally
    written = {"penalties": lambda it: -it, "gains": lambda it: max(it, 0)}.get(tally, int)
    mine, theirs, *_ = map(written, table.scores)
    assert f"Final scores: You {mine}, Seat 1 {theirs}" in shown


def test_a_card_game_shows_cards_tricks_and_points_in_words():
    shown = play("hearts", "--option", "passing=left", typed=["1"] * 6 + ["h"])
    cards = r"(?:(?:10|[2-9JQKA])[♣♦♥♠] ?)"
    assert re.search(rf"Your hand: {cards}{{13}}\(new: {cards}{{3}}\)", shown)
    assert re.search(rf"Seat 1, points 0\n  Hand: 1[23] cards, among them {cards}", shown)
    assert re.search(rf"Trick: Seat \d {cards}", shown)
    assert re.search(r"(You|Seat \d) took the trick\.", shown)
    assert re.search(r"ends on about \d+\.\d", shown)


def test_a_move_that_names_two_things_is_chosen_in_two_steps():
    def has_a_guard(seed):
        state = Client().new_game(game="courtiers", players=3, seed=seed).state
        return any(it.card_move.verb == "guard" for it in Client().list_moves(state=state).moves)

    seed = next(filter(has_a_guard, "abcdefghij"))
    shown = play("courtiers", "--players", 3, "--seed", seed, typed=["guard seat 2", "king"])
    assert "Play a Guard on seat 2, naming the …" in shown
    assert "You played a Guard on seat 2, naming the King." in shown


def test_events_are_numbered_as_the_review_numbers_them(tmp_path):
    file = tmp_path / "game.json"
    shown = play("go-fish", "--save", file, typed=["1"] * 4)
    review = CliRunner().invoke(app, ["review", str(file), "--playouts", "4"]).output
    asks = re.findall(r"(\d+)  You asked", shown)
    assert asks == re.findall(r"(?m)^ *(\d+) +Ask seat", review) != []


def test_a_game_with_no_board_of_its_own_can_be_played(monkeypatch):
    monkeypatch.delitem(BOARDS, "go-fish")
    shown = play("go-fish", typed=random_numbers())
    assert "handSize" in shown
    assert "Final scores" in shown


def test_a_custom_game_is_played_saved_and_not_taken_for_another(tmp_path):
    file = tmp_path / "game.json"
    shown = play("crazy-eights", "--game", "crazy-eights", "--save", file, typed=["1"] * 3)
    assert "You moved: " in shown
    assert len(moves_in(file)) >= 3
    assert "of this kind" in play("hearts", "--game", "hearts", "--save", file, exit_code=1)


def test_a_move_is_named_by_number_words_or_notation(tmp_path):
    client = Client()
    state = client.new_game(game="quartetnary", players=3, seed="terminal").state
    move = next(it for it in client.list_moves(state=state).moves if it.quartets.target == 2)
    card = move.label.partition(" for ")[2]
    for index, typed in enumerate([["1", "2"], [card.upper(), "seat 2"], [move.notation]]):
        file = tmp_path / f"{index}.json"
        play("quartetnary", "--players", 3, "--save", file, typed=["?", "xyzzy", "99", "", *typed])
        assert moves_in(file)[0] == move.notation


def test_only_the_players_own_cards_are_shown():
    client = Client()
    rival = client.new_game(game="books-of-time", seed="terminal").state.books_of_time.players[1]
    [info] = (game for game in client.list_games().games if game.id == "books-of-time")
    pages = [page for book in info.components[0].books_of_time.books for page in book.pages]
    shown = play("books-of-time", typed=["1", "1", "1"]).rpartition("in secret")[0]
    own = set(re.findall(r"^  (.+?) \(", shown, re.MULTILINE))
    hidden = {page.name for page in pages if page.id in rival.hand} - own
    assert hidden
    assert [name for name in hidden if name in shown] == []


def test_a_saved_game_goes_on_where_it_stopped(tmp_path):
    whole, parts = tmp_path / "whole.json", tmp_path / "parts.json"
    play("go-fish", "--save", whole, typed=["1"] * 4)
    play("go-fish", "--save", parts, typed=["1", "1", "q", "1"])
    assert len(moves_in(parts)) < len(moves_in(whole))
    play("go-fish", "--save", parts, typed=["1"] * 2)
    assert parts.read_text() == whole.read_text()


def test_a_record_of_the_first_format_still_opens(tmp_path):
    file = tmp_path / "game.json"
    file.write_bytes(SAMPLE.read_bytes())
    play("go-fish", "--save", file, "--seed", "", typed=["1"])
    assert moves_in(file)[: len(moves_in(SAMPLE))] == moves_in(SAMPLE) != moves_in(file)


@pytest.mark.parametrize("contents", ["My shopping list", SAMPLE.read_text()])
def test_a_file_that_holds_something_else_is_left_alone(contents, tmp_path):
    file = tmp_path / "precious"
    file.write_text(contents)
    assert str(file) in play("quartetnary", "--save", file, typed=["1"], exit_code=1)
    assert file.read_text() == contents


def test_a_loaded_deck_is_played_and_its_names_cannot_steer_the_terminal(tmp_path):
    deck = tmp_path / "deck.json"
    sets = [{"id": name, "name": f"[red]{name}\x1b[2J"} for name in "abcd"]
    deck.write_text(json.dumps({"name": "mine", "sets": sets}))
    flags = ["--load", f"quartetnary={deck}", "--option", "rules.hand_size=3"]
    shown = play("quartetnary", *flags, typed=["h", *random_numbers()])
    assert "You      3 in hand" in shown
    assert r"[red]a\x1b[2J" in shown
    assert "\x1b" not in shown


def test_it_plays_on_a_server(server):
    assert play("go-fish", "--server", server.grpc, typed="123") == play("go-fish", typed="123")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--players", 9], "2 to 8 players"),
        (["--level", "hrad"], "level"),
        (["--option", "rules.hand_sise=5"], "hand_size"),
    ],
)
def test_a_mistaken_flag_is_named_before_the_game_begins(flags, cause):
    shown = play("quartetnary", *flags, exit_code=1)
    assert shown.startswith("error: ")
    assert cause in shown
