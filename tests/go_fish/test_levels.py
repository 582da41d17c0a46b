"""What every level must do."""

import random

import pytest

from blindhand.engine.moves import choose
from blindhand.engine.seat_context import context_of
from blindhand.games.game import Level
from blindhand.games.go_fish.game import deal
from blindhand.search.limits import StopFlag
from blindhand.search.search import Budget
from tests.go_fish.tables import (
    GAME,
    ask_move,
    endgame,
    log_of,
    play,
    random_game,
    shuffled,
    sizes_of,
    stacked,
    tail,
)


def choice_of(level, position, seed=1, playouts=40):
    context = context_of(GAME, position, position.to_move, level, seed)
    return choose(context, Budget(min(playouts, GAME.playouts[level])), StopFlag())


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("players", range(2, 7))
def test_games_and_playouts_end_even_with_one_seed_for_every_move(level, players, depth):
    for seed in range(depth):
        position = deal(shuffled(random.Random(f"{level} {seed}")), players)
        for _ in range(GAME.move_cap // 4):
            if position.to_move is not None:
                choice = choice_of(level, position)
                assert not choice.search or not choice.search.capped_playouts
                position = position.after(choice.move)
        assert position.to_move is None


@pytest.mark.parametrize(("events", "seeds"), [(0, 2**32), (12, 1)])
def test_games_end_with_no_log_and_new_seeds_or_a_short_tail_and_one_seed(events, seeds, depth):
    rng = random.Random(1)
    for seed in range(2 * depth):
        position = next(each for each in random_game(6, seed) if not sizes_of(each)[-1])
        for _ in range(GAME.move_cap // 4):
            if position.to_move is not None:
                short = tail(position, len(log_of(position)) - events)
                position = position.after(choice_of(Level.HARD, short, rng.randrange(seeds)).move)
        assert position.to_move is None


@pytest.mark.parametrize("level", Level)
def test_every_level_takes_a_sure_book_that_it_has_just_seen(level):
    position = play(deal(stacked("A2345" + "AAA67" + "89TJQ" + "K"), 3), "ask 2 A")
    assert {choice_of(level, position, seed, 400).move for seed in range(8)} == {ask_move(0, 0)}


@pytest.mark.parametrize("level", Level)
def test_with_no_deck_no_level_makes_an_ask_that_it_has_just_seen_must_miss(level):
    position = play(endgame("A2", "A23", "A33", "A223"), "ask 1 A")
    assert ask_move(1, 0) not in {choice_of(level, position, seed).move for seed in range(20)}
