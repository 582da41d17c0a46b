"""A search with no budget of the caller's stops once more playouts would gain next to nothing."""

import time
from statistics import fmean

import pytest

from blindhand.bench.workloads import Opening
from blindhand.engine.engine import Engine
from blindhand.engine.moves import start_search
from blindhand.search.limits import Limit, StopFlag
from blindhand.search.search import Budget
from blindhand.search.settling import is_settled
from blindhand.v1 import bot_pb2
from tests.custom.games import client_of, seen
from tests.search.tiny_games import GAMES, Guess, Long, solve

ENGINE = Engine()


def rounds_to_settle(gap, spread):
    return next(n for n in range(1, 10**5) if is_settled(gap * n, spread**2 * n, n, 1e-6))


def test_a_clear_lead_settles_at_once_and_a_tie_once_it_is_known_to_be_close():
    assert rounds_to_settle(0.5, 0.1) == 8
    assert rounds_to_settle(0, 0.01) < rounds_to_settle(0, 0.05) < rounds_to_settle(0, 0.5)
    assert rounds_to_settle(0.05, 0.1) < rounds_to_settle(0.01, 0.1) < rounds_to_settle(0, 0.1)


def test_a_few_rounds_that_were_all_alike_settle_nothing():
    assert rounds_to_settle(0, 0) > 50


def settled_opening(game_id):
    """Finds a first move that settles, as a request and its answer."""
    for number in range(20):
        view = Opening(ENGINE.catalog.find(game_id), 4, number).context.view.encode()
        answer = ENGINE.choose_move(request := bot_pb2.ChooseMoveRequest(state=view, seed=1))
        if answer.stats.stop_reason == bot_pb2.STOP_REASON_SETTLED:
            return request, answer
    pytest.fail("no first move settled")


@pytest.mark.parametrize("game_id", ["quartetnary", "go-fish", "books-of-time", "euchre"])
def test_only_a_search_with_no_named_budget_settles(game_id):
    request, answer = settled_opening(game_id)
    request.limits.playouts = answer.stats.playouts + 20
    stats = ENGINE.choose_move(request).stats
    assert stats.stop_reason == bot_pb2.STOP_REASON_PLAYOUTS
    assert stats.playouts == request.limits.playouts


def test_a_time_limit_is_spent_in_full():
    request, _ = settled_opening("go-fish")
    request.limits.time_ms = 50
    assert ENGINE.choose_move(request).stats.stop_reason == bot_pb2.STOP_REASON_TIME


@pytest.mark.parametrize("threads", [1, 2])
def test_a_hint_leads_with_the_settled_move_and_has_the_whole_budget_for_its_chances(threads):
    game = ENGINE.catalog.find("quartetnary")
    for number in range(12):
        view = Opening(game, 4, number).context.view.encode()
        fields = {"state": view, "seed": number, "limits": {"threads": threads}}
        hint = ENGINE.hint(bot_pb2.HintRequest(**fields))
        assert (
            hint.candidates[0].move == ENGINE.choose_move(bot_pb2.ChooseMoveRequest(**fields)).move
        )
        assert hint.stats.playouts == max(game.playouts.values())


@pytest.mark.parametrize("threads", [1, 2])
def test_pauses_do_not_change_where_a_search_settles(threads):
    context = Opening(ENGINE.catalog.find("go-fish"), 4).context
    budget = Budget(10**5, threads=threads, may_settle=True)
    whole, paused = (start_search(context, budget, StopFlag()) for _ in range(2))
    assert whole.run() == Limit.SETTLED
    while (limit := paused.run(pause_at=time.monotonic() + 0.0001)) == Limit.NONE:
        pass
    assert (limit, paused.playouts, paused.lines) == (Limit.SETTLED, whole.playouts, whole.lines)


def test_games_with_no_policy_settle_on_right_moves():
    stats = {}
    for game in GAMES:
        answer = client_of(game).choose_move(state=seen(game.id, game.opening), seed=0)
        assert answer.move.notation in solve(game)[1]
        stats[game.id] = answer.stats
    assert stats[Guess.id].stop_reason == bot_pb2.STOP_REASON_SETTLED
    assert fmean(each.playouts < Guess.playouts for each in stats.values()) > 0.5


def test_a_lead_does_not_settle_while_the_rival_is_learning_to_answer_it():
    """With this seed, the rival finds its winning reply only after a quarter of the budget."""
    answer = client_of(Long).choose_move(state=seen("long", Long().opening), seed=104)
    assert answer.move.notation == "pace"
