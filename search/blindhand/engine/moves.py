"""ChooseMove: the levels and the baselines."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError
from blindhand.core.names import Names
from blindhand.engine.call import Call
from blindhand.engine.catalog import Catalog
from blindhand.engine.seat_context import SeatContext, read_context
from blindhand.engine.stats import check_capped, count_in, new_stats, note_untried
from blindhand.games.parts.turns import TurnBelief
from blindhand.search.limits import Limit, StopFlag
from blindhand.search.search import Budget, GuidedSearch, Search, TextbookSearch
from blindhand.search.unfitted.halving import new_search
from blindhand.v1 import bot_pb2


@dataclass(frozen=True)
class Choice:
    line: Sequence[int]
    """The move, and the rest of the turn as far as it has been planned."""

    search: Search | None = None
    limit: Limit = Limit.NONE
    untried_moves: int = 0

    @property
    def move(self) -> int:
        return self.line[0]


Chooser = Callable[[SeatContext, Budget, StopFlag], Choice]


def start_search(context: SeatContext, budget: Budget, stop: StopFlag) -> GuidedSearch:
    belief, seed = context.belief, context.search_seed
    return new_search(belief.model, belief.prior(context.moves, seed, budget, stop), seed, budget)


def _finish(context: SeatContext, search: Search, stop: StopFlag) -> Choice:
    limit = search.run(stop)
    check_capped(search, context.game)
    return Choice(search.line(search.best_move()), search, limit, search.untried_moves)


def _guided(context: SeatContext, budget: Budget, stop: StopFlag) -> Choice:
    belief, seed = context.belief, context.search_seed
    prior = belief.prior(context.moves, seed, budget, stop)
    if len(prior.lines) == 1 and not prior.cut_by:  # the model is then not worth making
        [line] = prior.lines
        return Choice(prior.plans.get(line, line))
    search = new_search(belief.model, prior, seed, budget)
    if search.has_choice:
        return _finish(context, search, stop)
    return Choice(search.line(search.best_move()), None, search.prior.cut_by, search.untried_moves)


def _textbook(context: SeatContext, budget: Budget, stop: StopFlag) -> Choice:
    model = context.belief.plain_model
    search = TextbookSearch(model, context.moves, context.search_seed, budget)
    return _finish(context, search, stop)


def _policy(context: SeatContext, budget: Budget, stop: StopFlag) -> Choice:
    return Choice([context.belief.policy_move(context.moves, context.search_seed)])


def _counter(context: SeatContext, budget: Budget, stop: StopFlag) -> Choice:
    return Choice([context.belief.counter_move(context.moves, context.search_seed, budget, stop)])


def _random(context: SeatContext, budget: Budget, stop: StopFlag) -> Choice:
    return Choice([random.Random(context.search_seed).choice(context.moves)])


BASELINES: dict[str, Chooser] = {
    "random": _random,
    "counter": _counter,
    "textbook": _textbook,
    "policy": _policy,
}
_BASELINE_NAMES = Names("baseline", list(BASELINES))


def choose(context: SeatContext, budget: Budget, stop: StopFlag, baseline: str = "") -> Choice:
    """Chooses the move of the context's level, or of one of BASELINES."""
    if context.following and not baseline:
        return Choice(context.following)
    if len(context.moves) == 1:
        return Choice(context.moves)
    return (BASELINES[baseline] if baseline else _guided)(context, budget, stop)


def choose_move(
    catalog: Catalog, request: bot_pb2.ChooseMoveRequest, call: Call
) -> bot_pb2.ChooseMoveResponse:
    baseline = _read_baseline(request)
    context = read_context(catalog, request)
    if not context.moves:
        mover = context.view.to_move
        raise FailedPreconditionError(f"seat: seat {mover} is to move, not seat {context.seat}")
    budget = call.budget(request.limits, context.playouts)
    choice = choose(context, budget, call.stop, baseline)

    belief = context.belief
    plan = belief.turn(choice.line).plan if isinstance(belief, TurnBelief) else None
    stats = new_stats(context.seed, choice.search.threads if choice.search else 1)
    if choice.search:
        count_in(stats, choice.search)
    if choice.limit != Limit.NONE:
        stats.stop_reason = call.stop_reason(choice.limit, request.limits)
    stats.elapsed_ms = call.elapsed_ms()
    response = bot_pb2.ChooseMoveResponse(
        move=context.view.write_move(choice.move, context.seats),
        stats=stats,
        warnings=context.warnings,
        log_warnings=context.log_warnings(),
        plan=plan,
    )
    note_untried(response, choice.untried_moves)
    return response


def _read_baseline(request: bot_pb2.ChooseMoveRequest) -> str:
    if not request.baseline:
        return ""
    if request.level:
        raise InvalidArgumentError("baseline", "give a level or a baseline, not both")
    return _BASELINE_NAMES.ids[_BASELINE_NAMES.find(request.baseline, "baseline")]
