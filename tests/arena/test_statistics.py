"""The statistics, on simulated matches of known strength.

`make calibrate` runs many more of them, and prints the rates that docs/results.md gives.
"""

import itertools
import math
import os

import numpy as np
import pytest

from blindhand.arena.results import Goal
from blindhand.arena.statistics import Shares, elo, fit_ratings, margin_of_error, paired_interval
from blindhand.arena.stopping_rule import reason_to_stop

RUNS = int(os.environ.get("BLINDHAND_SIMULATIONS", "400"))


def independent(rng, share, players, deals):
    return (rng.random((deals, players)) < share).astype(float)


def cards_decide(rng, share, players, deals):
    """In half of the deals one seat wins whoever sits there, so a deal's games disagree."""
    games = independent(rng, 2 * share - 1 / players, players, deals)
    games[rng.random(deals) < 0.5] = np.eye(players)[0]
    return games


def deals_suit_a_bot(rng, share, players, deals):
    """Some deals favour the hero in every seat, so a deal's games agree."""
    return independent(rng, rng.beta(share, 1 - share, (deals, 1)), players, deals)


def with_ties(rng, share, players, deals):
    games = independent(rng, (share - 0.05) / 0.9, players, deals)
    games[rng.random(games.shape) < 0.1] = 0.5
    return games


MATCHES = [
    (independent, 2, 0.5),
    (independent, 2, 0.9),
    (independent, 6, 0.2),
    (cards_decide, 2, 0.55),
    (cards_decide, 4, 0.3),
    (deals_suit_a_bot, 4, 0.4),
    (with_ties, 2, 0.7),
]


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def noise(rate, runs=RUNS):
    return 3 * math.sqrt(rate * (1 - rate) / runs)


def covers(shares, truth):
    _, low, high = shares.interval()
    return low <= truth <= high


def play_until(goal, rng, model, share, players):
    shares = Shares()
    while True:
        for deal in model(rng, share, players, 100).mean(axis=1).tolist():
            shares.add(deal)
            if stop := reason_to_stop(shares, goal):
                return shares, stop


@pytest.mark.parametrize(("deals", "most"), [(20, 0.99), (200, 0.96)])
@pytest.mark.parametrize(("model", "players", "share"), MATCHES)
def test_95_percent_intervals_cover_about_95_percent(rng, model, players, share, deals, most):
    matches = (model(rng, share, players, deals).mean(axis=1).tolist() for _ in range(RUNS))
    rate = np.mean([covers(Shares.of(match), share) for match in matches])
    print(f"\ncoverage {rate:.1%}: {deals} deals, {model.__name__}, {players} players, {share}")
    assert 0.95 - noise(0.95) <= rate <= most + noise(0.95)


def test_the_simulation_catches_an_interval_that_ignores_deals(rng):
    matches = (deals_suit_a_bot(rng, 0.4, 4, 200).ravel().tolist() for _ in range(400))
    rate = np.mean([covers(Shares.of(games), 0.4) for games in matches])
    print(f"\ncoverage {rate:.1%}: game by game")
    assert rate < 0.85


@pytest.mark.parametrize(("model", "players", "share"), MATCHES)
def test_stopping_at_a_width_keeps_coverage_near_95_percent(rng, model, players, share):
    goal = Goal(deals=10**6, within=0.05)
    stopped = [play_until(goal, rng, model, share, players)[0] for _ in range(RUNS)]
    rate = np.mean([covers(shares, share) for shares in stopped])
    bias = np.mean([shares.mean for shares in stopped]) - share
    print(f"\nwithin: coverage {rate:.1%}, bias {bias:+.2%}: {model.__name__}, {players}, {share}")
    assert 0.945 - noise(0.95) <= rate <= 0.97 + noise(0.95)
    for mean, low, high in (shares.interval() for shares in stopped):
        assert max(mean - low, high - mean) <= 0.05


@pytest.mark.parametrize("truth", ["lower", "upper"])
@pytest.mark.parametrize(("model", "players", "share"), MATCHES)
def test_the_sequential_test_keeps_its_error_rates(rng, model, players, share, truth):
    goal = Goal(deals=10**6, sprt=(share, share + 0.05))
    share = goal.sprt[truth == "upper"]
    stopped = [play_until(goal, rng, model, share, players) for _ in range(RUNS)]
    rate = np.mean([stop != f"sprt_{truth}" for _, stop in stopped])
    deals = np.mean([shares.count for shares, _ in stopped])
    coverage = np.mean([covers(shares, share) for shares, _ in stopped])
    print(
        f"\nsprt: errors {rate:.1%}, {deals:.0f} deals, coverage {coverage:.1%}: "
        f"{truth}, {model.__name__}, {players}, {share:.2f}"
    )
    assert rate <= 0.05 + noise(0.05)
    assert rate > 0  # a test that never errs is wasting games


def paired_runs(rng, model, share, players, deals, changed, gain):
    """Two bots' shares by deal. In some games the second plays otherwise, with its own share."""
    first = model(rng, share, players, deals)
    otherwise = model(rng, share + gain / changed, players, deals)
    second = np.where(rng.random(first.shape) < changed, otherwise, first)
    return first.mean(axis=1), second.mean(axis=1)


@pytest.mark.parametrize(("deals", "most"), [(20, 1), (200, 0.97)])
@pytest.mark.parametrize(("changed", "gain"), [(1, 0.05), (0.5, 0), (0.1, 0.01)])
@pytest.mark.parametrize(("model", "players", "share"), MATCHES[:1] + MATCHES[2:])
def test_paired_intervals_cover_about_95_percent(
    rng, model, players, share, changed, gain, deals, most
):
    covered = []
    for _ in range(RUNS):
        first, second = paired_runs(rng, model, share, players, deals, changed, gain)
        _, low, high = paired_interval(second - first, players)
        covered.append(low <= gain <= high)
    rate = np.mean(covered)
    print(f"\npaired: coverage {rate:.1%}: {deals} deals, {changed}, {model.__name__}, {players}")
    assert 0.95 - noise(0.95) <= rate <= most + noise(0.95)


def test_pairing_narrows_the_interval_between_similar_bots(rng):
    first, second = paired_runs(rng, independent, 0.5, 2, 400, changed=0.1, gain=0)
    paired = paired_interval(second - first, 2)
    shuffled = paired_interval(second - rng.permutation(first), 2)
    assert paired.high - paired.low < 0.5 * (shuffled.high - shuffled.low)


def test_the_sequential_test_settles_a_wide_gap_at_once(rng):
    shares, stop = play_until(Goal(deals=10**6, sprt=(0.5, 0.55)), rng, independent, 0.95, 2)
    assert stop == "sprt_upper"
    assert shares.count < 40


@pytest.mark.parametrize("share", [0.0, 0.5, 1.0])
def test_a_run_of_like_results_is_not_taken_for_certainty(share):
    mean, low, high = Shares.of([share] * 20).interval()
    assert 0 <= low <= mean == share <= high <= 1
    assert high - low > 0.1


@pytest.mark.parametrize(("count", "quantile"), [(5, 2.776), (10, 2.262), (100, 1.984)])
def test_the_margin_of_a_mean_is_students(rng, count, quantile):
    values = rng.normal(size=count)
    expected = quantile * values.std(ddof=1) / math.sqrt(count)
    assert margin_of_error(values.tolist()) == pytest.approx(expected, rel=0.02)


def test_elo_is_zero_at_a_fair_share_and_400_at_ten_times_a_rivals_chance():
    assert [elo(0.5, 2), elo(0.25, 4)] == pytest.approx([0, 0])
    assert [elo(10 / 11, 2), elo(10 / 13, 4)] == pytest.approx([400, 400])


@pytest.mark.parametrize(("deals", "most"), [(10, 0.99), (200, 0.96)])
@pytest.mark.parametrize(("model", "players"), [(independent, 2), (deals_suit_a_bot, 4)])
def test_a_round_robins_intervals_cover_the_true_ratings(rng, model, players, deals, most):
    truth, runs = np.array([200, 0, -50, -150]), RUNS // 4
    pairings = list(itertools.permutations(range(4), 2))
    odds = [10 ** ((truth[hero] - truth[field]) / 400) for hero, field in pairings]
    covered = []
    for _ in range(runs):
        shares = [model(rng, o / (o + players - 1), players, deals).mean(axis=1) for o in odds]
        _, lows, highs = np.transpose(fit_ratings(pairings, shares, players))
        covered.append((lows <= truth) & (truth <= highs))
    rate = np.mean(covered)
    print(f"\nratings: coverage {rate:.1%}: {deals} deals, {model.__name__}, {players} players")
    assert 0.95 - noise(0.95) <= rate <= most + noise(0.95)


def test_a_bot_that_wins_everything_gets_a_finite_and_uncertain_rating():
    best, *others = fit_ratings([(0, 1), (0, 2), (1, 2)], [[1] * 30, [1] * 30, [0, 1] * 15], 2)
    assert max(other.high for other in others) < best.low < best.mean < best.high < 5000
    assert best.high - best.low > 200
