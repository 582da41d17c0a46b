"""ChooseMove: the levels and the baselines."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from blindhand.engine.call import Call
from blindhand.engine.catalog import Catalog
from blindhand.engine.situation import Situation, read_situation
from blindhand.engine.stats import count_in, new_stats
from blindhand.games.errors import FailedPreconditionError, InvalidArgumentError
from blindhand.games.names import Names
from blindhand.search.search import Budget, GuidedSearch, Search, TextbookSearch, rate_moves
from blindhand.search.worker import Limit, StopFlag
from blindhand.v1 import bot_pb2


@dataclass(frozen=True)
class Choice:
    move: int
    search: Search | None = None
    limit: Limit = Limit.NONE


Chooser = Callable[[Situation, Budget, StopFlag], Choice]


def start_search(situation: Situation, budget: Budget) -> GuidedSearch:
    model, seed = situation.belief.model, situation.search_seed
    return GuidedSearch(model, rate_moves(model, situation.moves, seed), seed, budget)


def _finish(search: Search, stop: StopFlag) -> Choice:
    limit = search.run(stop)
    return Choice(search.best_move(), search, limit)


def _guided(situation: Situation, budget: Budget, stop: StopFlag) -> Choice:
    search = start_search(situation, budget)
    return Choice(search.runners[0]) if len(search.runners) == 1 else _finish(search, stop)


def _textbook(situation: Situation, budget: Budget, stop: StopFlag) -> Choice:
    model = situation.belief.model
    return _finish(TextbookSearch(model, situation.moves, situation.search_seed, budget), stop)


def _policy(situation: Situation, budget: Budget, stop: StopFlag) -> Choice:
    return Choice(situation.belief.policy_move(situation.moves, situation.search_seed))


def _counter(situation: Situation, budget: Budget, stop: StopFlag) -> Choice:
    return Choice(situation.belief.counter_move(situation.moves, situation.search_seed))


def _random(situation: Situation, budget: Budget, stop: StopFlag) -> Choice:
    return Choice(random.Random(situation.search_seed).choice(situation.moves))


BASELINES: dict[str, Chooser] = {
    "random": _random,
    "counter": _counter,
    "textbook": _textbook,
    "policy": _policy,
}
_BASELINE_NAMES = Names("baseline", list(BASELINES))


def choose(situation: Situation, budget: Budget, stop: StopFlag, baseline: str = "") -> Choice:
    """The move of the situation's level, or of one of BASELINES."""
    if len(situation.moves) == 1:
        return Choice(situation.moves[0])
    return (BASELINES[baseline] if baseline else _guided)(situation, budget, stop)


def choose_move(
    catalog: Catalog, request: bot_pb2.ChooseMoveRequest, call: Call
) -> bot_pb2.ChooseMoveResponse:
    baseline = _read_baseline(request)
    situation = read_situation(catalog, request)
    if not situation.moves:
        mover = situation.view.to_move
        raise FailedPreconditionError(f"seat: seat {mover} is to move, not seat {situation.seat}")
    budget = call.budget(request.limits, situation.game.playouts[situation.level])
    choice = choose(situation, budget, call.stop, baseline)

    line = choice.search.line(choice.move) if choice.search else [choice.move]
    plan = situation.belief.plan(line, situation.search_seed)
    stats = new_stats(situation.seed, budget.threads if choice.search else 1)
    if choice.search:
        count_in(stats, choice.search)
        stats.stop_reason = call.stop_reason(choice.limit, request.limits)
    stats.elapsed_ms = call.elapsed_ms()
    return bot_pb2.ChooseMoveResponse(
        move=situation.view.write_move(choice.move),
        stats=stats,
        warnings=situation.belief.warnings,
        plan=plan,
    )


def _read_baseline(request: bot_pb2.ChooseMoveRequest) -> str:
    if not request.baseline:
        return ""
    if request.level:
        raise InvalidArgumentError("baseline", "give a level or a baseline, not both")
    return _BASELINE_NAMES.ids[_BASELINE_NAMES.find(request.baseline, "baseline")]
