"""`blindhand hint` and `blindhand review`."""

import json
import re
import signal
import subprocess
import sys

import pytest
from google.protobuf.json_format import MessageToJson
from typer.testing import CliRunner

from blindhand.cli import progress
from blindhand.cli.grid import percent
from blindhand.cli.main import app
from tests.hints.games import GAMES, endgame, positions, record

AT_THE_TABLE = """
quartets:
  players:
    - hand: [the moon forms, THE FIRST LIFE, pangaea, permian/4, jurassic/1, neogene/2, Triassic/1]
    - {}
    - {}
  log:
    - ask: {seat: 1, target: 2, card: the layered earth, hit: yes}
    - ask: {seat: 1, target: 2, card: the first liquid water, hit: no}
    - draw: {seat: 1}
    - ask: {seat: 2, target: 0, card: the oldest rocks, hit: no}
    - draw: {seat: 2}
"""


def run(command, document, *flags, status=0):
    text = document if isinstance(document, str) else MessageToJson(document)
    result = CliRunner().invoke(
        app, [command, "-", "--playouts", "60", "--seed", "1", *flags], text
    )
    assert result.exit_code == status, result.output
    return result


def words(result):
    return " ".join(result.stdout.split())


def test_a_state_typed_at_the_table_needs_no_counts_ids_or_letter_case():
    printed = words(run("hint", AT_THE_TABLE, "--all"))
    assert "Ask seat 1 for The layered Earth (Hadean)" in printed
    assert "Certain to succeed. Seat 1 took The layered Earth at event 0." in printed


def test_the_table_is_short_unless_all_is_asked_for_and_json_is_whole():
    moves = len(json.loads(run("hint", AT_THE_TABLE, "--json").stdout)["candidates"])
    assert run("hint", AT_THE_TABLE, "--all").stdout.count("Ask seat") == moves
    assert run("hint", AT_THE_TABLE, "--top", "2").stdout.count("Ask seat") == 2
    assert f"--all shows the other {moves - 6}." in run("hint", AT_THE_TABLE).stdout


def test_the_belief_is_shown_on_request_or_off_turn():
    assert "Snowball Earth" not in run("hint", AT_THE_TABLE).stdout
    assert "The layered Earth 100% 0% 0%" in words(run("hint", AT_THE_TABLE, "--belief"))
    off_turn = words(run("hint", positions("go-fish")[0], "--seat", "1"))
    assert off_turn.startswith("Seat 1 is not to move. Card Seat 0 Deck")


@pytest.mark.parametrize("game", GAMES)
def test_both_commands_print_every_game(game):
    assert words(run("hint", positions(game)[1], "--belief")).startswith("Rank Move Win 95% Score")
    assert "An average move lost" in run("review", record(game, 8)).stdout


def test_a_review_of_one_move_names_the_better_one():
    log = [{"ask": {"seat": 2, "target": 1, "card": "a/4", "hit": True}}]
    log += [{"ask": {"seat": 2, "target": 1, "card": "a/1", "hit": False}}]
    table = endgame("a1 a2 b1", "b2 b3 b4", "a3 a4", laid=["c", "d", ""], log=log)
    assert "blunder Better: Ask seat" in words(run("review", table, "--move", "ask 1 a/4"))
    assert "--move: required with a state" in run("review", table, status=1).stderr


def test_a_review_shows_the_points_by_which_hearts_is_graded():
    hand = ["QS", "2S", "3C", "4C", "5C", "6C", "7C", "2D", "3D", "4D", "2H", "3H", "4H"]
    plays = [(1, "2C"), (2, "AC"), (3, "KC"), (0, "7C"), (2, "3S"), (3, "4S")]
    history = [{"seen": {"hand": hand}}, *({"seat": s, "move": card} for s, card in plays)]
    table = {"game": "hearts", "seat": 0, "options": {"passing": "none"}, "history": history}
    flags = "review", json.dumps({"custom": table}), "--move", "QS"
    lost = json.loads(run(*flags, "--json").stdout)["moves"][0]["pointsLost"]
    assert lost > 0.1
    assert re.search(rf"Points lost .* Play Q♠ \S+ {lost:.1f} ", words(run(*flags)))


def test_a_long_review_reports_progress_apart_from_its_result(monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    result = run("review", record("go-fish", 12), "--json")
    total = json.loads(result.stdout)["totalMoves"]
    assert f"100% {total} of {total} moves" in result.stderr


def test_an_interrupted_review_prints_what_it_has_graded(tmp_path):
    (tmp_path / "game.json").write_text(MessageToJson(record("go-fish")))
    eager = "from blindhand.cli import main, progress; progress._SECONDS_BETWEEN_LINES = 0; "
    command = [sys.executable, "-c", eager + "main.app()", "review", "game.json", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--time-ms", "400"], cwd=tmp_path, **pipes) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        answer = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == 130
    assert 0 < len(answer["moves"]) < answer["totalMoves"]


def test_a_decks_names_stay_text():
    table = endgame("a1 b1", "a2 a3 a4 b2 b3 b4", laid=["", ""])
    table.quartets.custom_deck.sets[0].name = "[red]\x1b[2J"
    printed = run("hint", table, "--all").stdout
    assert "[red]\\x1b[2J" in printed
    assert "\x1b" not in printed


def test_rounding_never_makes_a_chance_look_certain():
    assert [percent(each) for each in (0, 0.001, 0.5, 0.999, 1)] == [
        *("0%", "<1%", "50%", ">99%", "100%")
    ]
