"""Plain gains that the bot must not miss."""

import pytest

from blindhand.games.game import Level
from tests.playing import choose
from tests.quartets.tables import state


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


def test_a_sure_quartet_needs_no_search_but_a_sure_card_does():
    quartet = choose(state("a1 a2 a3 b1", 2, 2, sets="ab", log=["2 misses 1 a1"]), seed=0)
    claimed = state("a1 a3 c1 d1", 5, deck=11, sets="abcde", log=["1 misses 0 a2", "1 draws"])
    assert (quartet.move.notation, quartet.stats.playouts) == ("ask 2 a4", 0)
    assert choose(claimed, seed=0).stats.playouts


@pytest.mark.parametrize("level", [Level.BEGINNER, Level.EXPERT])
def test_which_card_of_a_set_it_asks_for_gives_nothing_away(level):
    assert answers(state("a1", 2, deck=9), level=level) == {f"ask 1 a{k}" for k in "234"}


def test_the_counter_asks_for_the_likeliest_card_and_breaks_ties_at_random():
    claimed = state("a1 a2 b1", 2, deck=7, log=["1 misses 0 a3", "1 draws"])
    assert answers(claimed, baseline="counter") == {"ask 1 a4"}
    assert len(answers(state("a1 b1", 2, deck=8), baseline="counter")) > 2


def test_late_in_the_game_it_does_not_ask_one_seat_for_what_another_has_claimed():
    told = ["1 misses 0 a2", "1 draws", "2 misses 0 b1", "2 draws"]
    late = state("a1", 5, 5, deck=1, sets="abc", log=told)
    assert answers(late) <= {"ask 1 a3", "ask 1 a4", "ask 2 a2"}
