"""Limits, threads and pauses, on every game's model."""

import math
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from blindhand.bench.workloads import Opening
from blindhand.search.evaluator import Evaluator
from blindhand.search.limits import Limit, StopFlag
from blindhand.search.model import SearchSettings
from blindhand.search.search import (
    Budget,
    Estimate,
    GuidedSearch,
    Prior,
    TextbookSearch,
    root_prior,
)
from blindhand.search.worker import Worker
from blindhand.v1.game_pb2 import Move
from tests.playing import ONE_OF_EACH_KIND, seats_for
from tests.quartets.tables import position


@pytest.fixture(params=ONE_OF_EACH_KIND, ids=lambda game: game.id)
def context(request):
    return Opening(request.param, seats_for(request.param, 2)).context


@pytest.fixture(params=[GuidedSearch, TextbookSearch])
def start(request, context):
    model, moves = context.belief.model, context.moves
    model = model._replace(settings=model.settings._replace(max_depth=64))
    if request.param is TextbookSearch:
        return lambda **limits: TextbookSearch(
            context.belief.plain_model, moves, 1, Budget(**limits)
        )
    return lambda **limits: GuidedSearch(model, root_prior(model, moves, 1), 1, Budget(**limits))


@pytest.mark.parametrize(("playouts", "threads"), [(1, 1), (101, 1), (101, 2), (2, 3)])
def test_the_playout_limit_is_exact(start, playouts, threads):
    search = start(playouts=playouts, threads=threads)
    assert (search.run(), search.playouts) == (Limit.PLAYOUTS, playouts)


def test_a_deadline_that_has_passed_still_leaves_a_legal_move(start, context):
    search = start(deadline=time.monotonic())
    assert (search.run(), search.playouts) == (Limit.TIME, 0)
    assert search.best_move() in context.moves


@pytest.mark.parametrize("threads", [1, 2])
def test_the_node_limit_ends_a_search_within_it(start, threads):
    search = start(nodes=4, playouts=500, threads=threads)
    assert search.run() == Limit.NODES
    assert search.nodes <= 4


def test_a_node_limit_too_small_for_the_root_ends_a_flat_search_too(context):
    model = context.belief.model._replace(settings=SearchSettings(max_depth=0))
    search = GuidedSearch(model, root_prior(model, context.moves, 1), 1, Budget(500, nodes=1))
    assert (search.run(), search.playouts) == (Limit.NODES, 1)


def test_without_a_node_limit_a_full_tree_stops_growing_and_the_search_goes_on(start, monkeypatch):
    monkeypatch.setattr("blindhand.search.search.MAX_NODES", 2)
    search = start(playouts=50)
    assert (search.run(), search.playouts) == (Limit.PLAYOUTS, 50)
    assert 0 < search.nodes <= 2


@pytest.mark.parametrize("threads", [1, 2])
def test_another_thread_can_run_python_and_stop_an_endless_search(start, threads):
    search, stop = start(threads=threads, deadline=time.monotonic() + 60), StopFlag()

    def stop_once_it_is_under_way():
        while search.playouts < 50:
            time.sleep(0.001)
        stop.set()

    threading.Thread(target=stop_once_it_is_under_way, daemon=True).start()
    assert search.run(stop) == Limit.STOP_FLAG


@pytest.mark.parametrize("threads", [1, 2])
def test_neither_pauses_nor_scheduling_change_where_a_search_ends(start, threads):
    whole, paused = (start(playouts=120, threads=threads) for _ in range(2))
    whole.run()
    assert paused.run(pause_at=time.monotonic()) == Limit.NONE
    while paused.run(pause_at=time.monotonic() + 0.001) == Limit.NONE:
        pass
    assert (paused.best_move(), paused.nodes) == (whole.best_move(), whole.nodes)


def test_threads_that_take_turns_on_fewer_cores_end_where_they_would_have(start):
    free, confined = (start(playouts=120, threads=5, cores=cores) for cores in (None, 1))
    before, most = threading.active_count(), set()
    threading.setprofile(lambda *_: most.add(threading.active_count()))
    try:
        confined.run()
        assert not most
        free.run()
    finally:
        threading.setprofile(None)
    assert max(most) > before
    assert (confined.best_move(), confined.nodes) == (free.best_move(), free.nodes)


def test_a_survey_tries_every_move_on_the_same_worlds(context):
    model, moves = context.belief.model, context.moves[:3]
    budget = Budget(playouts=len(moves) * 40, threads=2)
    search = GuidedSearch(model, root_prior(model, moves, 1), 1, budget, survey=True)
    search.run()
    first, second = (search.win_chance(move) for move in moves[:2])
    assert first.playouts == second.playouts == 40
    assert search.win_gap(*moves[:2]).mean == pytest.approx(first.mean - second.mean, abs=1e-6)


def test_a_deeper_tree_learns_how_the_turn_goes_on():
    # The log shows that seat 1 holds a4, and seat 2 holds a3.
    told = ["1 misses 0 a3", "2 misses 0 a4"]
    view = position("a1 a2 b1", 2, 3, sets="ab", log=told).view(0)
    first, second = (view.read_move(Move(notation=ask)) for ask in ("ask 1 a4", "ask 2 a3"))
    model = view.believe().model
    model = model._replace(settings=model.settings._replace(max_depth=1))
    search = GuidedSearch(model, Prior.of_moves({first: 0}), 1, Budget(playouts=300))
    search.run()
    visits = search._workers[0].tree.root_visits()
    assert max(visits, key=visits.get) == second
    assert search.mean_depth > 1.9


@pytest.mark.parametrize(("floor", "is_overruled"), [(0, True), (1, False)])
def test_playouts_overrule_the_prior_only_by_more_than_its_floor(floor, is_overruled):
    view = position("a1 a2 b1", 2, 3, sets="ab", log=["1 misses 0 a3", "2 misses 0 a4"]).view(0)
    worse, better = (view.read_move(Move(notation=ask)) for ask in ("ask 1 a3", "ask 1 a4"))
    model = view.believe().model
    settings = model.settings._replace(prior_weight=0.01, prior_floor=floor)
    prior = Prior.of_moves({worse: 0, better: -1})
    search = GuidedSearch(model._replace(settings=settings), prior, 1, Budget(200, threads=2))
    search.run()
    assert search.reward_gap(better, worse).mean > 0.01
    assert (search.best_move() == better) == is_overruled


def test_an_estimate_has_the_textbook_standard_error():
    assert Estimate.from_tally(4, 2, 2) == pytest.approx((0.5, math.sqrt(1 / 12), 4))
    assert Estimate.from_tally(1, 1, 1).error == math.inf


def test_compiled_code_refuses_moves_that_no_model_lists(context):
    model = context.belief.model
    for moves in ([], [-1], [0] * (model.rules.max_moves + 1)):
        with pytest.raises(ValueError, match="move"):
            Worker(model, moves, 1, 10)
    with pytest.raises(NotImplementedError):
        Worker(model._replace(evaluator=Evaluator()), context.moves, 1, 10).root_prior()


def test_a_processor_without_bmi2_gets_the_same_results():
    program = (
        "from blindhand.bench.workloads import Opening\n"
        "from tests.playing import ONE_OF_EACH_KIND as games, seats_for\n"
        "print(*(Opening(game, seats_for(game, 3)).fingerprint() for game in games))"
    )
    portable = os.environ | {
        "BLINDHAND_PORTABLE": "1",
        "PYTHONPATH": str(Path(__file__).parents[2]),
    }
    printed = subprocess.check_output([sys.executable, "-c", program], env=portable, text=True)
    assert printed.split() == [
        Opening(game, seats_for(game, 3)).fingerprint() for game in ONE_OF_EACH_KIND
    ]
