"""Games written in Python, in the arena and the benchmark."""

import json

import pytest

from blindhand.arena import play
from blindhand.core.status import GameError
from tests.arena import guessing
from tests.arena.guessing import Guessing
from tests.arena.helpers import deals_in, run, run_json, untimed

GAME = "guessing", "--game", guessing.__file__


def test_the_hero_takes_each_team_in_turn_and_scores_may_be_fractions(tmp_path):
    out, report = tmp_path / "out.jsonl", tmp_path / "report.html"
    sides = "expert:playouts=20", "random", "--option", "cards=3", "--deals", 12
    found = run_json(
        "arena", *GAME, *sides, "--seed", 0, "--workers", 1, "--out", out, "--report", report
    )
    assert (found["players"], found["fair_share"], found["games"]) == (4, 0.5, 24)
    assert found["low"] > 0.5
    assert found["mean_score"] == 1.5  # each partner can always name its own card
    assert [game["seating"] for game in deals_in(out)[0]["games"]] == [[0, 1, 0, 1], [1, 0, 1, 0]]
    assert run_json("results", out) == found
    record = json.loads(run("results", out, "--record", "0:3", *GAME[1:]).stdout)
    assert [move["notation"] for move in record["moves"]] == deals_in(out)[0]["games"][1]["moves"]
    assert "--game" in run("results", out, "--record", "0:3").stderr


def test_a_class_that_workers_cannot_import_plays_the_same_on_any_number_of_them():
    class Local(Guessing):
        id = "local"

    def figures(workers):
        sides = "expert:playouts=3", "random"
        return play(
            "local", *sides, games=Local, players=None, deals=6, seed=0, workers=workers
        ).as_json()

    assert untimed(figures(2)) == untimed(figures(1))


def test_a_fault_of_the_game_ends_the_run_and_is_no_forfeit():
    class Broken(Guessing):
        def imagine(self, view, seat, rng):
            raise KeyError("oops")

    with pytest.raises(GameError, match=r"imagine.*oops"):
        play("guessing", "expert", "random", games=Broken, players=4, deals=1, workers=1)


def test_the_benchmark_times_a_custom_game_and_holds_it_to_none_of_our_games_targets():
    rows = run_json("bench", *GAME, "--seconds", 0.01)
    assert {row["kind"] for row in rows} >= {"random_playout", "search", "one_playout_call", "hint"}
    shared = ("random_playout", "plain_search", "search", "one_playout_call", "hint")
    assert not any("target" in row for row in rows if row["kind"] in shared)
