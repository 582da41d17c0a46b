"""No state that a game can reach is refused, whatever the house rules and however much is logged.

BLINDHAND_DEPTH=7 plays every pair of rules at every table size.
"""

import random

import pytest

from blindhand.games.asking.belief.fact_selection import MOST_BRANCHES
from blindhand.games.asking.belief.solver import find_deal
from blindhand.games.asking.logs.log_reading import read_log
from tests.asking.hosts import (
    DEPTH,
    GAMES,
    changed,
    events,
    game_under,
    pairs_of_rules,
    random_rules,
    tail,
)
from tests.asking.other_hosts import without_counts


def assert_accepted(game, positions, rng):
    assert game.decode(positions[-1].encode()).state == positions[-1].state
    for truth in rng.sample(positions[:-1], min(3, len(positions) - 1)):
        end, seat = events(truth), rng.randrange(truth.players)
        for start in 0, rng.choice([rng.randint(0, end), max(0, end - rng.randint(1, 6))]), end:
            full = tail(truth, start)
            full.check_full()
            view = game.decode(full.view(seat).encode(), lenient_log=True)
            assert (view.state, view.faults) == (full.view(seat).state, ())
            reading = read_log(view.state, lenient=True)
            assert not reading.faults
            assert find_deal(reading.fit.constraints, MOST_BRANCHES)[1] < MOST_BRANCHES / 10
            hands, deck = reading.sampler().imagine(start)
            assert (hands[seat], len(deck)) == (truth.state.hands[seat], truth.state.deck_size)
            assert tuple(map(len, hands)) == truth.state.hand_sizes
            changed(full, hands=hands, deck=deck).check_full()


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_under_every_pair_of_rules(game):
    rng, played = random.Random(1), 0
    for number, rules in enumerate(pairs_of_rules(game)):
        for turn in range(DEPTH):
            if positions := game_under(game, 2 + (number + turn) % 7, rules, turn):
                assert_accepted(game, positions, rng)
                played += 1
    assert played > 0.9 * DEPTH * len(pairs_of_rules(game))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_under_random_combinations_of_rules(game):
    rng, played = random.Random(2), 0
    for seed in range(56 * DEPTH):
        if positions := game_under(game, 2 + seed % 7, random_rules(game, rng), seed):
            assert_accepted(game, positions, rng)
            played += 1
    assert played > 45 * DEPTH


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)
def test_a_hand_and_a_whole_log_stand_in_for_the_counts(game):
    rng = random.Random(3)
    for seed in range(28 * DEPTH):
        for truth in game_under(game, 2 + seed % 7, random_rules(game, rng), seed)[:-1:23]:
            view = truth.view(truth.to_move)
            for lenient in False, True:
                decoded = game.decode(without_counts(game, view.encode()), lenient_log=lenient)
                assert (decoded.state, decoded.faults) == (view.state, ())
