"""`blindhand results A B`."""

from statistics import fmean

import pytest

from blindhand.arena import compare, play
from tests.arena.helpers import SMALL_GAME, deals_in, run, run_json


@pytest.fixture
def stored(tmp_path):
    def store(*bots, **settings):
        out = tmp_path / f"{len(list(tmp_path.iterdir()))}.jsonl"
        play("quartetnary", *bots, **{**SMALL_GAME, "deals": 2, "workers": 1, **settings}, out=out)
        return out

    return store


def shares(path):
    return [
        fmean(
            (seat in game["winners"]) / len(game["winners"]) for seat, game in enumerate(d["games"])
        )
        for d in deals_in(path)
    ]


def test_a_better_bot_shows_on_the_deals_that_both_runs_played(stored):
    old = stored("old=random", "random", players=3, deals=30)
    new = stored("new=counter", "random", players=3, deals=25)
    found = run_json("results", old, new)
    gains = [after - before for before, after in zip(shares(old), shares(new), strict=False)]
    assert (found["first"]["hero"], found["second"]["hero"], found["deals"]) == ("old", "new", 25)
    assert found["difference"] == pytest.approx(fmean(gains))
    assert 0 < found["low"] < found["difference"] < found["high"]
    assert found["is_significant"]
    assert found["score_lead"] > found["score_lead_margin"]
    assert found["warnings"] == ["the runs have 30 and 25 deals; only those in both are compared"]
    assert compare(new, old).as_json()["high"] == pytest.approx(-found["low"])
    assert "The second run's hero wins more" in run("results", old, new).stdout


def test_deals_are_paired_by_number_and_no_difference_is_not_taken_for_certainty(stored):
    first, second = (stored("counter", "random", deals=12) for _ in range(2))
    plan, goal, *deals = second.read_text().splitlines(keepends=True)
    second.write_text("".join([plan, goal, *reversed(deals)]))
    found = run_json("results", first, second)
    assert (found["difference"], found["deals_that_differ"], found["is_significant"]) == (
        0,
        0,
        False,
    )
    assert found["high"] > 0.05


def test_matches_are_paired_by_place_where_a_bot_was_replaced_and_else_by_name(stored):
    def pairs(first, second):
        found = compare(first, second).differences
        return [(each.first.hero, each.second.hero, each.second.field) for each in found]

    first = stored("old=random", "counter", "x=textbook:playouts=1")
    replaced = stored("new=textbook:playouts=2", "counter", "x=textbook:playouts=1")
    assert pairs(first, replaced) == [
        ("old", "new", "counter"),
        ("old", "new", "x"),
        ("counter", "counter", "x"),
    ]
    shorter = stored("counter", "x=textbook:playouts=1")
    assert pairs(first, shorter) == [("counter", "counter", "x")]
    assert "left out: 2 of the matches" in run("results", first, shorter).stderr


@pytest.mark.parametrize(
    "change", [{"seed": 1}, {"players": 3}, {"options": {"rules.hand_size": 4}}], ids=str
)
def test_runs_of_other_deals_are_refused(stored, change):
    result = run("results", stored("random", "random"), stored("random", "random", **change))
    assert result.exit_code == 1
    assert "did not play the same deals" in result.stderr
    assert f"has {next(iter(change))} " in result.stderr
