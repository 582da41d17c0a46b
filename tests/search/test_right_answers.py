"""The expert's choices and chances, with default settings, where enumeration gives the truth.

`make right-answers` runs these on more seeds.
"""

import os
from statistics import fmean

import pytest

from tests.custom.games import client_of, seen
from tests.search.tiny_games import GAMES, solve

DEPTH = int(os.environ.get("BLINDHAND_DEPTH", "1"))
every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.id)


def hints(game, seeds):
    client, state = client_of(game), seen(game.id, game.opening)
    return [client.hint(state=state, seed=seed).candidates for seed in range(seeds)]


@every_game
def test_the_expert_is_right_and_near_the_true_chance_in_19_seeds_of_20(game):
    truth, best = solve(game)
    firsts = [candidates[0] for candidates in hints(game, 2 * DEPTH)]
    wrong = [each.move.notation for each in firsts if each.move.notation not in best]
    errors = [each.win_chance - truth[each.move.notation] for each in firsts]
    assert len(wrong) <= len(firsts) // 20
    assert sum(abs(error) > 0.05 for error in errors) <= len(firsts) // 20


@every_game
def test_the_chance_of_every_move_is_near_the_truth_and_its_interval_covers_it(game):
    """A wide game's other moves get too few playouts to be near, and their intervals say so."""
    truth, _ = solve(game)
    stated = [
        (each, truth[each.move.notation])
        for candidates in hints(game, 20 * DEPTH if DEPTH > 1 else 3)
        for each in candidates
        if each.HasField("win_chance")
    ]
    covered = [each.win_chance_low <= true <= each.win_chance_high for each, true in stated]
    assert fmean(covered) >= (0.9 if DEPTH > 1 else 0.8)
    for move in truth if game.id != "wide" else ():
        chances = [each.win_chance for each, _ in stated if each.move.notation == move]
        assert fmean(chances) == pytest.approx(truth[move], abs=0.05)
