"""The studies that the manual quotes."""

import re

import numpy as np
import pytest
from matplotlib.image import imread
from typer.testing import CliRunner

from blindhand.bench.hints import calibration, sources
from blindhand.bench.hints.__main__ import app as studies
from blindhand.bench.hints.matches import play
from blindhand.games.books_of_time.hints import score_breakdown as shipped_split
from blindhand.v1 import bot_pb2
from tests.playing import ENGINE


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
    """The gain in squared error is about 1%, which a few games cannot show."""
    game, by_rules, by_play = ENGINE.catalog.find("quartetnary"), 0, 0
    for number in range(30):
        bots = ["policy"] + ["counter"] * (1 + number % 3)
        for position, seat, _ in [
            it for it in play(game, bots, f"read {number}").turns if not it.seat
        ][::3]:
            players = position.encode().quartets.players
            for card in hint(position.view(seat)).belief:
                for player, rules, read in zip(
                    players, card.by_rules.hands, card.by_play.hands, strict=True
                ):
                    if 0 < rules < 1:
                        by_rules += (rules - (card.card in player.hand)) ** 2
                        by_play += (read - (card.card in player.hand)) ** 2
    assert 0 < by_play < by_rules


def hint(view):
    return ENGINE.hint(bot_pb2.HintRequest(state=view.encode(), limits={"playouts": 1}, seed=0))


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
    """This is the game whose playouts are steady enough to show it in seconds."""

    def mean_loss(bot):
        request = bot_pb2.ReviewRequest(limits={"playouts": 8}, seed=1)
        for number in range(3):
            turns = play(ENGINE.catalog.find("books-of-time"), [bot] * 2, f"review {number}").turns
            for position, seat, move in [turn for turn in turns if turn.seat == 0][::7]:
                view = position.view(seat)
                request.record.decisions.add(view=view.encode(), move=view.write_move(move))
        return ENGINE.review(request).mean_loss

    assert mean_loss("beginner") > mean_loss("expert:playouts=8")
