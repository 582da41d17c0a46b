"""The studies that the manual quotes."""

import json
import re
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.image import imread
from typer.testing import CliRunner

from blindhand.bench.hints import calibration, cost, habits, sources
from blindhand.bench.hints.__main__ import app as studies
from blindhand.cli.main import app
from blindhand.engine.engine import Engine
from blindhand.games.books_of_time.hints import score_breakdown as shipped_split


def forecasts(bias, repeats=1):
    rng = np.random.default_rng(0)
    chances = rng.uniform(0.2, 0.8, 6000)
    rows = np.column_stack([np.arange(6000), chances, rng.random(6000) < chances + bias])
    return rows.repeat(repeats, axis=0)


@pytest.mark.parametrize("bias", [0, 0.1])
def test_every_tenth_shows_a_planted_bias(bias):
    bins = calibration.tenths(forecasts(bias))
    assert len(bins) == 6
    assert all(abs(each.gap - bias) < 1.5 * each.margin < 0.05 for each in bins)


def test_more_forecasts_from_the_same_games_do_not_narrow_an_interval():
    assert calibration.pool(forecasts(0, 9)).margin == pytest.approx(
        calibration.pool(forecasts(0)).margin
    )


def printed_constants(*words):
    printed = CliRunner().invoke(studies, [*words, "--workers", "1"]).stdout
    constants = {}
    exec(printed[re.search("(?m)^[A-Z_]+ = ", printed).start() :], {}, constants)
    return constants


def test_the_read_of_a_counter_beats_the_odds_by_the_rules():
    # Those whose rivals are counters. The gain is about 1%, which a few games cannot show.
    games = [n for n in range(90) if n % 9 in (3, 4, 5)]
    cases = [case for n in games for case in habits.cases_of("quartetnary", "fit", n, False, 0.3)]
    _, by_rules, by_play = habits.brier_scores(cases)["counter"]
    assert 0 < by_play < by_rules


def test_the_printed_split_of_a_score_forecasts_better_than_no_fit(monkeypatch):
    fitted = printed_constants("sources", "--games", "1")
    cases = sources.cases_of("fit", 0)

    def objective_error(constants):
        for name, value in constants.items():
            monkeypatch.setattr(shipped_split, name, value)  # fails on a name that is not there
        shipped_split._objective_and_track.cache_clear()
        return sources.errors(cases)[1, 2]

    try:
        blank = {**fitted, "TILE_WEIGHTS": [0] * len(fitted["TILE_WEIGHTS"])}
        assert objective_error(fitted) < 0.8 * objective_error(blank)
    finally:
        shipped_split._objective_and_track.cache_clear()


def test_calibration_prints_the_gap_between_its_forecasts_and_what_happened(tmp_path):
    kept, plot = tmp_path / "forecasts.npz", tmp_path / "plot.png"
    flags = ["--games", "3", "--workers", "1", "--keep", str(kept), "--plot", str(plot)]
    printed = CliRunner().invoke(studies, ["calibration", "go-fish", *flags]).stdout
    for kind in ("win", "success, like", "success, random"):
        _, chances, outcomes = np.load(kept)[kind].T
        count, gap = re.search(f"(?m)^{kind}: (\\d+) .*\n.* forecast (\\S+)", printed).groups()
        assert int(count) == len(chances)
        assert float(gap) == pytest.approx(100 * np.mean(outcomes - chances), abs=0.006)
    assert np.ptp(imread(plot)) > 0.5


def test_review_finds_that_a_beginner_loses_more_than_an_expert():
    """In the game whose playouts are steady enough to show it in seconds."""
    flags = ["--games", "3", "--players", "2", "--playouts", "8", "--workers", "1"]
    flags += ["--rivals", "alike", "--share", "0.15"]
    lines = CliRunner().invoke(studies, ["grading", "books-of-time", *flags]).stdout.splitlines()
    losses = {line.split()[0]: float(line.split()[2]) for line in lines}
    assert losses["beginner"] > losses["expert"]


def test_the_benchmark_finds_a_planted_cost_of_hints_on_the_requests_of_the_moves(monkeypatch):
    clock, asked = SimpleNamespace(now=0.0), {"choose_move": [], "hint": []}
    monkeypatch.setattr(cost, "time", SimpleNamespace(process_time=lambda: clock.now))

    def plant(method, seconds):
        def answer(engine, request):
            clock.now += seconds
            asked[method].append((request.state, request.limits, request.seed))

        monkeypatch.setattr(Engine, method, answer)

    plant("choose_move", 0.004)
    plant("hint", 0.005)
    (row,) = json.loads(CliRunner().invoke(app, ["bench", "go-fish", "--hints", "--json"]).stdout)
    assert (row["move_ms"], row["hint_ms"], row["ratio"]) == (4, 5, 1.25)
    assert asked["choose_move"] == asked["hint"][1:]  # after one to warm up
