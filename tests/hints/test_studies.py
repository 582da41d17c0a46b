"""The studies that the manual quotes."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from blindhand.bench.hints import calibration, habits
from blindhand.bench.hints.__main__ import app as studies
from blindhand.cli.main import app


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


def test_the_fit_of_habits_finds_a_planted_one():
    rng, features = np.random.default_rng(0), np.eye(2, 6, dtype=np.float32) * [[1], [0]]
    odds = 0.25 * np.exp(0.7)
    answers = rng.random(8000) > odds / (1 + odds)
    (row,) = habits.fit([habits.Case([0.2, 0.8], features, int(each)) for each in answers])
    assert row == pytest.approx((0.7, 0, 0, 0, 0, 0), abs=0.07)


@pytest.mark.parametrize(
    ("flags", "constant"),
    [(["habits", "go-fish"], "HABIT_WEIGHTS = ("), (["sources"], "TILE_WEIGHTS = (")],
)
def test_a_fit_prints_its_constants(flags, constant):
    assert (
        constant in CliRunner().invoke(studies, [*flags, "--games", "1", "--workers", "1"]).stdout
    )


def test_calibration_prints_its_tables_and_draws_them(tmp_path):
    flags = ["--games", "3", "--workers", "1", "--plot", str(tmp_path / "plot.png")]
    printed = CliRunner().invoke(studies, ["calibration", "go-fish", *flags]).stdout
    assert all(f"{kind}: " in printed for kind in ("win", "success, like", "success, random"))
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_review_finds_that_a_beginner_loses_more_than_an_expert():
    """In the game whose playouts are steady enough to show it in seconds."""
    flags = ["--games", "3", "--players", "2", "--playouts", "8", "--workers", "1"]
    flags += ["--rivals", "alike", "--share", "0.15"]
    lines = CliRunner().invoke(studies, ["grading", "books-of-time", *flags]).stdout.splitlines()
    losses = {line.split()[0]: float(line.split()[2]) for line in lines}
    assert losses["beginner"] > losses["expert"]


def test_the_benchmark_sets_a_hint_beside_a_move():
    (cost,) = json.loads(CliRunner().invoke(app, ["bench", "go-fish", "--hints", "--json"]).stdout)
    assert cost["ratio"] == pytest.approx(cost["hint_ms"] / cost["move_ms"], abs=0.01)
