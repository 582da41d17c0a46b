"""What the bot's answers promise, in every game."""

import pytest

from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError
from blindhand.engine.moves import BASELINES
from blindhand.engine.moves import choose as choose_in
from blindhand.engine.seat_context import context_of
from blindhand.games.game import Level
from blindhand.search.limits import StopFlag
from blindhand.search.search import Budget
from tests.playing import choose, new_game, random_game, seats_for, spread_over


@pytest.mark.parametrize("level", Level, ids=lambda level: level.name.lower())
def test_games_end_even_if_every_request_has_the_same_seed(table, level):
    game, players = table
    position = new_game(game, players, seed=level)
    budget = Budget(playouts=min(game.playouts[level], 4))
    for _ in range(game.move_cap):
        context = context_of(game, position, position.to_move, level, seed=0)
        choice = choose_in(context, budget, StopFlag())
        assert choice.move in position.legal_moves()
        assert choice.search is None or choice.search.capped_playouts == 0
        position = position.after(choice.move)
        if position.to_move is None:
            return
    pytest.fail("the game reached the move cap")


@pytest.mark.parametrize("baseline", BASELINES)
def test_each_baseline_has_a_legal_move_up_to_the_last_one(game, baseline):
    positions = random_game(game, seats_for(game, 2), seed=10)
    for position in spread_over(positions, 10) + positions[-12:-1]:
        context = context_of(game, position, position.to_move, Level.EXPERT, seed=1)
        choice = choose_in(context, Budget(playouts=300), StopFlag(), baseline)
        assert choice.move in position.legal_moves()


def test_a_seed_repeats_the_answer_whatever_was_asked_before(game):
    games = [random_game(game, seats_for(game, 2), seed) for seed in range(6, 10)]
    states = [each.encode() for played in games for each in spread_over(played, 10)]

    def moves(states, seed):
        return [choose(state, seed=seed, limits={"playouts": 40}).move for state in states]

    assert moves(states, 1) == moves(states[::-1], 1)[::-1]
    assert any(moves(states, 1) != moves(states, seed) for seed in range(2, 30))


def test_the_reported_seed_repeats_an_answer_that_had_none(game):
    state = new_game(game, seats_for(game, 2), seed=7).encode()
    first = choose(state, limits={"playouts": 40})
    assert choose(state, limits={"playouts": 40}, seed=first.stats.seed).move == first.move


def test_the_answer_is_among_the_legal_moves_given(game):
    position = new_game(game, seats_for(game, 3), seed=8)
    favourite = choose(position.encode(), seed=1, limits={"playouts": 40}).move
    others = [position.write_move(move) for move in position.legal_moves()]
    others.remove(favourite)
    assert (
        choose(position.encode(), seed=1, limits={"playouts": 40}, legal_moves=others).move
        in others
    )


def test_a_seat_off_turn_gets_no_move(game):
    position = new_game(game, seats_for(game, 2), seed=9)
    with pytest.raises(FailedPreconditionError, match="is to move"):
        choose(position.encode(), seat=(position.to_move + 1) % position.players)


def test_a_finished_game_gets_no_move(game):
    with pytest.raises(InvalidArgumentError, match=f"state.{game.field}: the game is over"):
        choose(random_game(game, seats_for(game, 2), seed=9)[-1].encode())
