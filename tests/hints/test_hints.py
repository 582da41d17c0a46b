"""Hint and StreamHint, in every game."""

import functools
import random
import time

import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.engine.call import Call
from blindhand.engine.move_ranking import Trial, interval, rank_moves
from blindhand.search.search import Estimate
from blindhand.v1 import bot_pb2, referee_pb2
from tests.hints.games import (
    ENGINE,
    GAMES,
    endgame,
    hint,
    positions,
    request,
    to_move,
    untimed,
    view,
)

every_game = pytest.mark.parametrize("game", GAMES)


def notations(moves):
    return sorted(move.notation for move in moves)


@functools.cache
def with_a_choice(game):
    """A position with several moves, among which the bot searches whatever the seed."""
    for state in positions(game, count=12):
        answers = [hint(state, playouts=12, seed=seed) for seed in range(3)]
        if len(answers[0].candidates) > 3 and all(answer.stats.playouts for answer in answers):
            return state
    raise AssertionError("the bot never searched")


@every_game
@pytest.mark.parametrize(
    "settings",
    [
        {"limits": {"playouts": 150}},
        {"limits": {"playouts": 151, "threads": 2}},
        {"limits": {"playouts": 500, "nodes": 40}},
        {"level": bot_pb2.LEVEL_BEGINNER},
    ],
    ids=["playouts", "threads", "nodes", "level"],
)
def test_the_top_hint_is_the_bots_move(game, settings):
    for seed, state in enumerate(positions(game, 3)):
        chosen = ENGINE.choose_move(bot_pb2.ChooseMoveRequest(state=state, seed=seed, **settings))
        top = ENGINE.hint(bot_pb2.HintRequest(state=state, seed=seed, **settings)).candidates[0]
        assert (top.move, top.plan) == (chosen.move, chosen.plan)


@every_game
def test_every_legal_move_is_weighed_and_ranked(game):
    for state in positions(game, 3):
        candidates = hint(state, playouts=200).candidates
        legal = ENGINE.list_moves(referee_pb2.ListMovesRequest(state=state)).moves
        assert notations(each.move for each in candidates) == notations(legal)
        for above, each in zip([bot_pb2.Candidate(), *candidates], candidates, strict=False):
            assert each.rank - above.rank in (0, 1)
            assert 0 <= each.win_chance_low <= each.win_chance <= each.win_chance_high <= 1
            assert each.rank
            assert each.playouts
            assert each.reason
            assert each.HasField("expected_score")


@every_game
def test_no_hint_changes_when_hidden_cards_do(game):
    for state in positions(game, 3):
        seat = to_move(state)
        belief = ENGINE.catalog.find(game).decode(state).view(seat).believe()
        others = [belief.imagine(seed).encode() for seed in range(2)]
        expected = untimed(hint(state))
        for other in [view(state, seat), *others]:
            assert untimed(hint(other)) == expected
    first = positions(game, 3)[0]
    belief = ENGINE.catalog.find(game).decode(first).view(to_move(first)).believe()
    assert belief.imagine(0).encode() != first


@every_game
def test_off_turn_there_is_a_belief_and_no_candidates(game):
    state = positions(game)[1]
    answer = hint(state, seat=int(not to_move(state)))
    assert answer.belief
    assert not answer.candidates
    assert answer.final
    assert answer.stats.stop_reason == bot_pb2.STOP_REASON_NO_SEARCH


@every_game
def test_fewer_candidates_are_the_first_of_all(game):
    state = with_a_choice(game)
    assert hint(state, max_candidates=2).candidates[:] == hint(state).candidates[:2]
    with pytest.raises(InvalidArgumentError, match="max_candidates: must be at least 1"):
        hint(state, max_candidates=0)


@every_game
def test_only_the_hosts_legal_moves_are_candidates(game):
    state = with_a_choice(game)
    allowed = [each.move for each in hint(state).candidates[-2:]]
    answer = hint(state, legal_moves=allowed)
    assert notations(each.move for each in answer.candidates) == notations(allowed)


def test_moves_that_are_the_same_by_symmetry_are_marked_equal():
    by_set = {}
    for each in hint(positions("quartetnary")[0], playouts=300).candidates:
        figures = each.rank, each.win_chance, each.expected_score, each.success_chance
        by_set.setdefault(each.move.quartets.card.split("/")[0], set()).add(figures)
    assert all(len(figures) == 1 for figures in by_set.values())


@every_game
def test_a_move_chosen_with_little_or_no_search_still_gets_a_useful_interval(game):
    state = with_a_choice(game)
    only = [hint(state).candidates[0].move]
    for settings in {"legal_moves": only}, {"level": bot_pb2.LEVEL_BEGINNER}:
        top = ENGINE.hint(bot_pb2.HintRequest(state=state, seed=1, **settings)).candidates[0]
        assert top.win_chance_high - top.win_chance_low < 0.15


def test_a_winning_move_is_told_apart_from_a_losing_one():
    shown = [{"ask": {"seat": 2, "target": 1, "card": "a/4", "hit": True}}]
    shown += [{"ask": {"seat": 2, "target": 1, "card": "a/1", "hit": False}}]
    table = endgame("a1 a2 b1", "b2 b3 b4", "a3 a4", laid=["c", "d", ""], log=shown)
    candidates = hint(table, playouts=400).candidates
    by_move = {each.move.notation: each for each in candidates}
    assert (candidates[0].win_chance, candidates[0].expected_score) == (1, 3)
    assert by_move["ask 1 a/4"].rank > by_move["ask 2 a/4"].rank == 1
    assert by_move["ask 1 a/4"].win_chance_high < candidates[0].win_chance_low


def tally(values):
    return Estimate.from_tally(len(values), sum(values), sum(value**2 for value in values))


@pytest.mark.parametrize(("chance", "playouts"), [(0.5, 10), (0.05, 30), (0.3, 400)])
def test_an_interval_covers_the_true_chance_about_95_times_in_100(chance, playouts):
    rng = random.Random(0)
    runs = [[rng.random() < chance for _ in range(playouts)] for _ in range(600)]
    covered = [low <= chance <= high for low, high in map(interval, map(tally, runs))]
    assert 0.93 <= sum(covered) / len(runs) < 0.998


def test_a_lucky_few_playouts_do_not_lift_a_move_above_the_best():
    best = tally([1, 0] * 500)
    lucky, gap = tally([1, 1, 1, 0] * 3), tally([1, 0, 1, -1] * 3)
    trials = {1: Trial(best, best), 2: Trial(lucky, lucky, gap, gap)}
    first, second = rank_moves(trials, {1: 0, 2: 0}, 1)
    assert first.win_chance == second.win_chance == pytest.approx(0.5, abs=0.005)
    assert first.rank == second.rank


@pytest.mark.parametrize("playouts", [12, 60])
def test_a_chance_above_the_first_moves_is_never_a_plain_figure(playouts):
    best, lucky = tally([1, 0, 0, 0] * 250), tally([1] * playouts)
    trials = {1: Trial(best, best), 2: Trial(lucky, lucky, lucky, tally([0] * playouts))}
    first, second = rank_moves(trials, {1: 0, 2: 0}, 1)
    assert (first.is_rough, second.is_rough) == (False, True)
    assert second.low <= second.win_chance <= (first.win_chance if playouts < 20 else 1)


@every_game
def test_a_stream_improves_and_ends_with_the_plain_hint(game):
    asked = request(bot_pb2.HintRequest, state=with_a_choice(game), playouts=4000)
    *early, last = ENGINE.stream_hint(asked)
    assert early
    assert all(answer.candidates and not answer.final for answer in early)
    assert early[0].stats.playouts < last.stats.playouts
    assert untimed(last) == untimed(ENGINE.hint(asked))


@every_game
def test_cancelling_ends_a_stream_with_the_best_so_far(game):
    call = Call()
    asked = request(bot_pb2.HintRequest, state=with_a_choice(game), playouts=100_000_000)
    stream = ENGINE.stream_hint(asked, call)
    first = next(stream)
    call.stop.set()
    (last,) = stream
    assert last.final
    assert last.stats.stop_reason == bot_pb2.STOP_REASON_CANCELLED
    assert len(last.candidates) == len(first.candidates)


@every_game
def test_with_no_time_left_a_hint_says_that_it_knows_little(game):
    asked = bot_pb2.HintRequest(state=with_a_choice(game), seed=1)
    answer = ENGINE.hint(asked, Call(deadline=time.monotonic() - 1))
    assert answer.stats.stop_reason == bot_pb2.STOP_REASON_DEADLINE
    assert len(answer.candidates) > 1
    for each in answer.candidates:
        assert each.playouts == 0
        assert not any(map(each.HasField, ("win_chance", "win_chance_high", "expected_score")))
    assert answer.candidates[0].reason
    assert not answer.candidates[1].reason
    assert all(each.rough for each in answer.candidates)
    assert answer.stats.untried_moves > 1
    assert "guess" in answer.warnings[0]


@every_game
def test_every_client_gets_the_same_hint(game, client):
    asked = request(bot_pb2.HintRequest, state=with_a_choice(game))
    expected = untimed(ENGINE.hint(asked))
    assert untimed(client.hint(asked)) == expected
    assert untimed(list(client.stream_hint(asked))[-1]) == expected
