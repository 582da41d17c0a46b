"""The bot cannot cheat, and a view gives nothing away."""

import itertools

import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.engine.moves import BASELINES
from tests.playing import choose, random_game, seats_for, spread_over


def serialized(position):
    return position.encode().SerializeToString(deterministic=True)


def early_position(game):
    """It is six moves in. A game of Courtiers may be over by then, so that is passed over."""
    games = (random_game(game, seats_for(game, 2), seed) for seed in itertools.count(5))
    return next(positions[6] for positions in games if len(positions) > 7)


def test_other_hidden_cards_leave_every_view_byte_for_byte_the_same(table):
    game, players = table
    for number, position in enumerate(spread_over(random_game(game, players, seed=3), 8)):
        seat = number % players
        other = position.view(seat).believe().imagine(number)
        other.check_full()
        assert serialized(other.view(seat)) == serialized(position.view(seat))
        assert serialized(other.view(None)) == serialized(position.view(None))


@pytest.mark.parametrize(
    "bot", [{}, {"level": "LEVEL_EASY"}, *({"baseline": b} for b in BASELINES)]
)
def test_full_states_with_one_view_get_one_answer(game, bot):
    positions = random_game(game, seats_for(game, 3), seed=4)
    differing = 0
    for position in positions[:3] + spread_over(positions, 8):
        view = position.view(position.to_move)
        other = view.believe().imagine(7)
        differing += other.encode() != position.encode()
        answers = [
            choose(known.encode(), seed=1, limits={"playouts": 30}, **bot)
            for known in (position, other, view)
        ]
        for answer in answers:
            answer.stats.ClearField("elapsed_ms")
        assert answers[0] == answers[1] == answers[2]
    assert differing >= 5


def test_sampled_worlds_differ_from_each_other_and_from_the_truth(game):
    position = early_position(game)
    belief = position.view(position.to_move).believe()
    worlds = {serialized(belief.imagine(seed)) for seed in range(20)}
    assert len(worlds - {serialized(position)}) == 20


def test_the_referee_refuses_to_play_on_from_a_view(game):
    position = early_position(game)
    with pytest.raises(InvalidArgumentError):
        game.decode(position.view(position.to_move).encode()).check_full()
