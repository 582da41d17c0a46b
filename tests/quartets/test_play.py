"""Plain gains that the bot must not miss, and the fitting of its policy and value."""

import pytest

from blindhand.games.game import Level
from blindhand.games.quartets import selfplay
from blindhand.games.quartets.weights import PLAIN_POLICY, read_fit, shipped_fits
from tests.playing import choose
from tests.quartets.tables import QUARTETS, state


def answers(position, **fields):
    return {
        choose(position, seed=seed, limits={"playouts": 200}, **fields).move.notation
        for seed in range(20)
    }


@pytest.mark.parametrize("level", Level, ids=lambda level: level.name.lower())
def test_every_level_takes_a_sure_last_quartet(level):
    # Seat 2 has just claimed a card of the set, and only one is missing.
    told = ["2 misses 1 a1"]
    last = state("a1 a2 a3 b1", 2, 2, sets="ab", log=told)
    assert answers(last, level=level) == {"ask 2 a4"}


@pytest.mark.parametrize("laid", [["cdefg", "", ""], ["", "cdefg", ""]], ids=["won", "lost"])
def test_it_plays_for_sets_once_the_result_is_settled(laid):
    settled = state("a1 a2 a3 b1", 2, 2, sets="abcdefg", laid=laid, log=["2 misses 1 a1"])
    assert answers(settled) == {"ask 2 a4"}


@pytest.mark.parametrize("level", [Level.BEGINNER, Level.EXPERT])
def test_which_card_of_a_set_it_asks_for_gives_nothing_away(level):
    assert answers(state("a1", 2, deck=9), level=level) == {f"ask 1 a{k}" for k in "234"}


def test_the_counter_asks_for_the_likeliest_card_and_breaks_ties_at_random():
    claimed = state("a1 a2 b1", 2, deck=7, log=["1 misses 0 a3", "1 draws"])
    assert answers(claimed, baseline="counter") == {"ask 1 a4"}
    assert len(answers(state("a1 b1", 2, deck=8), baseline="counter")) > 2


@pytest.mark.parametrize("players", QUARTETS.player_counts)
def test_the_shipped_policy_beats_asking_for_the_likeliest_card(players):
    fitted = shipped_fits()[players].policy
    assert selfplay.match(players, fitted, PLAIN_POLICY, False, 3000, seed=1) > 1 / players + 0.01


@pytest.mark.parametrize("players", QUARTETS.player_counts)
def test_the_shipped_value_knows_more_than_an_even_guess(players):
    _, error = selfplay.fit_value(players, *shipped_fits()[players], games=500, rate=0, seed=1)
    assert error < 1 - 1 / players - 0.025


def test_a_seed_fixes_a_fit():
    def fit(seed):
        trainer = QUARTETS.trainer(2, seed, effort=0.002)
        for _ in range(trainer.rounds):
            trainer.learn([job() for job in trainer.jobs()])
        return read_fit(trainer.weights())

    assert fit(1) == fit(1) != fit(2)
