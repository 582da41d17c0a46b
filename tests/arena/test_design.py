"""What the arena tells a designer, on games whose true figures are known."""

import json
from pathlib import Path

import numpy as np
import pytest

from blindhand.arena import play
from blindhand.arena.archive import read_record
from blindhand.arena.statistics import effects
from blindhand.core.errors import BlindhandError
from tests.arena import bots, planted
from tests.arena.helpers import deals_in, run, run_json, start, untimed, wait_until

GAME = "--game", planted.__file__
SAMPLE = Path(__file__).parents[1] / "samples/arena-results-v3.jsonl"


def measure(game, *sides, **settings):
    settings = {"games": planted.__file__, "seed": 0, "deals": 600, "workers": 1, **settings}
    return play(game, *(sides or ["random"]), **settings).as_json()


def flags(design):
    cards = [card["card"] for card in design["cards"] if card["stands_out"]]
    return cards, design["favoured_places"], design["hindered_places"]


def holds(estimate, truth):
    return estimate["low"] < truth < estimate["high"]


def test_a_strong_card_and_a_head_start_are_found():
    design = measure("raffle", options={"bonus": 6, "head_start": 1}, deals=1000)["design"]
    assert flags(design) == (["c7"], [1], [2, 3])
    assert design["cards"][0]["card"] == "c7"
    assert holds(design["cards"][0]["score"], 6 / 3)  # it is played one time in three


def test_nothing_is_found_in_the_fair_twin():
    found = [flags(measure("raffle", seed=seed, deals=300)["design"]) for seed in range(10)]
    assert found.count(([], [], [])) >= 9


@pytest.mark.parametrize("deals", [10, 60, 400])
def test_of_many_rare_cards_none_is_flagged_by_chance(deals):
    """The first seat is dealt the most and wins the most, which is no merit of its cards."""
    rng, flagged = np.random.default_rng(deals), 0
    for _ in range(50):
        held = rng.random((100, deals, 4)) < [0.06, 0.02, 0.02, 0.02]
        wins = np.eye(4)[rng.choice(4, deals, p=[0.55, 0.15, 0.15, 0.15])]
        flagged += any(it.low > 0 or it.high < 0 for it in effects(held[held.any((1, 2))], wins))
    assert flagged <= 2


def test_one_bot_plays_each_deal_once_and_the_figures_are_the_true_ones(tmp_path):
    out = tmp_path / "run.jsonl"
    found = measure("raffle", out=out)
    design = found["design"]
    assert (found["players"], found["games"], found["deals"]) == (3, 600, 600)
    assert found["win_share"] == pytest.approx(found["seats"][0]["win_share"])
    assert holds(design["ties"], 1 - 3 * sum(face**2 for face in range(6)) / 6**3)
    assert design["choices"] == {"mean": 3, "forced": 0, "turns": {3: 1800}}
    assert [design["lengths"][name] for name in ("least", "most")] == [3, 3]
    assert [design["scores"][name] for name in ("least", "most")] == [1, 6]
    for kind, truth in zip(design["kinds"], (2 / 3, 1 / 3), strict=True):
        assert kind["offered"] == 1800
        assert abs(kind["share"] - truth) < kind["margin"] < 0.03
    assert untimed(run_json("results", out)) == untimed(json.loads(json.dumps(found)))
    assert len(read_record(out, 5, 2, games=planted.__file__).moves) == 3


@pytest.mark.parametrize(
    ("game", "players", "truth"),
    [("feast", 1, 0.7), ("feast", 3, 7 * 6 * 5 / (10 * 9 * 8)), ("locks", 2, 0.25)],
)
def test_a_solo_or_co_operative_game_is_measured_by_its_success(game, players, truth):
    found = measure(game, players=players)
    assert (found["aim"], found["fair_share"], found["elo"]) == ("success", None, None)
    assert holds(found, truth)
    assert found["high"] - found["low"] < 0.08


def test_two_bots_in_a_solo_game_are_compared_on_the_same_deals():
    careless, careful = measure("feast", "random", "expert:playouts=8", players=1)["matches"]
    assert holds(careful, 1 - 3 * 2 / (10 * 9))
    assert holds(careful["difference"]["win_share"], 14 / 15 - 0.7)
    assert careful["difference"]["mean_score"] == pytest.approx(
        careful["mean_score"] - careless["mean_score"]
    )
    assert careless["design"]["cards"][-1]["card"] == "rotten"


def test_a_game_that_defines_no_win_is_measured_by_its_score_alone():
    found = measure("harvest", players=2)
    assert (found["aim"], found["win_share"]) == ("score", None)
    assert abs(found["mean_score"] - 2 * 0.7) < found["mean_score_margin"]
    assert flags(found["design"])[0][-1] == "rotten"
    with pytest.raises(BlindhandError, match="defines no win"):
        measure("harvest", within=0.05)


@pytest.mark.parametrize("game", ["feast", "harvest"])
def test_a_closing_match_measures_a_solo_game(game, tmp_path):
    brief = "--effort", 0.001, "--match-seconds", 0.2, "--workers", 1
    match = run_json("tune", game, *GAME, *brief, "--out", tmp_path / "weights.json")["match"]
    assert (match["players"], match["gain"] is None) == (1, game == "harvest")
    assert abs(match["score_gain"]) < 0.5


def test_a_sweep_repeats_the_run_on_the_same_seeds():
    fair, ahead, between = measure("raffle", sweep="head_start=0,2,1")["sweep"]
    alone = measure("raffle", options={"head_start": 2})
    assert (ahead["value"], ahead["seats"]) == ("2", alone["seats"])
    assert ahead["moves_per_game"] == alone["moves_per_game"]
    change = ahead["difference"]
    assert (fair["difference"], change["mean_score"], change["mean_score_margin"]) == (None, 2, 0)
    assert change["seats"][0]["mean"] == pytest.approx(ahead["win_share"] - fair["win_share"])
    assert change["seats"][0]["low"] > between["difference"]["seats"][0]["high"] > 0


def test_a_killed_sweep_resumes_to_the_same_results(tmp_path):
    out, whole = tmp_path / "run.jsonl", tmp_path / "whole.jsonl"
    words = "arena", "raffle", "random", *GAME, "--sweep", "bonus=0,6", "--seed", 1, "--workers", 1
    with start(*words, "--deals", 100_000, "--out", out) as process:
        wait_until(lambda: out.exists() and out.stat().st_size > 10_000)
        process.kill()
    deals = len(deals_in(out)) + 10
    resumed, unbroken = (run_json(*words, "--deals", deals, "--out", it) for it in (out, whole))
    assert untimed(resumed) == untimed(unbroken)
    assert deals_in(out) == deals_in(whole)
    assert "holds another run" in run(*words, "--sweep", "bonus=0,5", "--out", out).stderr


def test_a_lone_bot_that_always_fails_measures_nothing():
    with pytest.raises(BlindhandError, match="nothing is measured"):
        measure("raffle", f"py:{bots.__file__}:raises", deals=2)


@pytest.mark.parametrize(
    ("words", "said", "plots"),
    [
        ("raffle random --sweep bonus=0,6", "bonus=6: No place in the turn order stands out. "
         "Cards that help: c7.", 8),
        ("harvest random", "Cards that hurt: rotten.", 5),
        ("go-fish random counter --sweep hand_size=3,5 --deals 2", "Less hand_size=3", 6),
    ],
)  # fmt: skip
def test_the_summary_and_the_report_say_what_was_found(words, said, plots, tmp_path):
    report = tmp_path / "report.html"
    flags = "--seed", 0, "--workers", 1, "--deals", 600, "--report", report
    assert said in run("arena", *GAME, *flags, *words.split()).stdout
    assert said in report.read_text()
    assert report.read_text().count("<img") == plots


def test_results_of_version_3_open_and_replay():
    runs = run_json("results", SAMPLE)["sweep"]
    assert [each["value"] for each in runs] == ["true", "false"]
    deals = [deal for deal in deals_in(SAMPLE) if deal["pairing"] == 1]
    lengths = [len(read_record(SAMPLE, deal["number"], 0, 1).moves) for deal in deals]
    assert runs[1]["moves_per_game"] == sum(lengths) / 3
    assert sum(runs[1]["design"]["choices"]["turns"].values()) == sum(lengths)


def test_a_game_gets_its_usual_table():
    assert play("oh-hell", "random", "random", deals=1, workers=1).plan.players == 4
