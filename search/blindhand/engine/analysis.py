"""Hints and reviews both start from the search that ChooseMove would run."""

import time
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate, compress, pairwise
from operator import sub

from blindhand.engine.seat_context import SeatContext
from blindhand.games.game import Level
from blindhand.games.parts.advice import AdviceOptions, Adviser, AdvisingBelief
from blindhand.games.parts.turns import Turn, TurnBelief
from blindhand.search.limits import StopFlag
from blindhand.search.model import Model
from blindhand.search.search import Budget, GuidedSearch, Line, Prior
from blindhand.search.unfitted.halving import new_search
from blindhand.search.unfitted.replicas import ReplicatedSurvey
from blindhand.v1 import bot_pb2

_UNOPPOSED_SHARE = 1 / 16
_ENOUGH_FOR_A_CHANCE = 200  # playouts, which give it to within 7 points

# Of the deals behind the odds. They come before the search.
_PLAYOUTS_A_SAMPLE = 10
_SAMPLES_A_MILLISECOND = 10
_FEWEST_SAMPLES, _MOST_SAMPLES = 400, 4000
_ODDS_TIME = 0.25  # of the time that is left

_LONGEST_STEP = 4  # in total reward
_SECOND_LOOK = 0x5EC0_0D10 << 20  # changes a seed, so that other worlds are drawn


def advise(
    context: SeatContext, limits: bot_pb2.Limits, stop: StopFlag, deadline: float
) -> Adviser:
    if not isinstance(context.belief, AdvisingBelief):
        return Adviser()
    allowances = limits.playouts // _PLAYOUTS_A_SAMPLE, limits.time_ms * _SAMPLES_A_MILLISECOND
    is_given = limits.HasField("playouts"), limits.HasField("time_ms")
    default = context.game.playouts[context.level] // _PLAYOUTS_A_SAMPLE
    samples = min(compress(allowances, is_given), default=default)
    samples = min(max(samples, _FEWEST_SAMPLES), _MOST_SAMPLES)
    now = time.monotonic()
    clocks = lateness(stop, deadline), lateness(stop, now + _ODDS_TIME * (deadline - now))
    options = AdviceOptions(context.search_seed, samples, context.seats, *clocks)
    return context.belief.adviser(options)


def usual_playouts(context: SeatContext, limits: bot_pb2.Limits) -> int:
    """Returns the budget of a full search, whatever the level, up to ten times the expert's."""
    experts = context.game.playouts[Level.EXPERT]
    return min(limits.playouts or experts, 10 * experts)


def lateness(stop: StopFlag, deadline: float) -> Callable[[], bool]:
    return lambda: stop.is_set() or time.monotonic() > deadline


class Analysis:
    """An Analysis holds the prior of a seat that is to move, and starts searches from it."""

    def __init__(
        self, context: SeatContext, adviser: Adviser, budget: Budget, stop: StopFlag
    ) -> None:
        self.context = context
        self.adviser = adviser
        self.turns = context.belief if isinstance(context.belief, TurnBelief) else None
        self._model, self._seed = _for_figures(context.belief.model), context.search_seed
        self.prior = context.belief.prior(context.moves, self._seed, budget, stop)
        if context.following:
            self.prior = _keeping_to(
                context.following, self.prior, self._model.settings.root_margin
            )
        self.ratings = self.prior.logits
        self.learns = self._model.learning is not None
        """If the seats learn during a search, only a survey's figures are fit to be stated."""

    def prior_bonuses(self) -> dict[int, float]:
        """Turns the prior into reward, capping the gaps by which a policy forces or bars a move."""
        ratings = list(self.ratings.values())
        weight = self._model.settings.prior_weight
        steps = [min(weight * (a - b), _LONGEST_STEP) for a, b in pairwise(ratings)]
        return dict(zip(self.ratings, accumulate(steps, sub, initial=0.0), strict=True))

    def unopposed(self, usual: int) -> float:
        """Of the usual playouts, so many go to the win chance of a move that needs no search."""
        fewest = 0 if self.turns else min(usual / 2, _ENOUGH_FOR_A_CHANCE)
        return max(usual * _UNOPPOSED_SHARE, fewest)

    def turn(self, line: Sequence[int], *, quick: bool = False) -> Turn | None:
        """Completes some moves to a whole turn, if the game's turns are several decisions."""
        return self.turns.turn(line, quick=quick) if self.turns else None

    def alike(self) -> list[list[int]]:
        """Returns the moves in groups that are the same by symmetry, the best-rated first."""
        groups: dict[Hashable, list[int]] = {}
        for move in self.ratings:
            groups.setdefault(self.adviser.likeness(move), []).append(move)
        return list(groups.values())

    def search(self, budget: Budget) -> GuidedSearch:
        """With only one candidate there is nothing to choose, and no need to run it."""
        return new_search(self._model, self.prior, self._seed, budget)

    def survey(self, moves: Sequence[int], budget: Budget, *, quick: bool = False) -> GuidedSearch:
        """Plays each move equally often, on worlds that had no say in which one is the best."""
        belief = self.turns.fast_belief if quick and self.turns else self.context.belief
        model, prior = _for_figures(belief.model), self.prior.restricted_to(moves)
        if self.learns:
            return ReplicatedSurvey(model, prior, self._seed ^ _SECOND_LOOK, budget)
        return GuidedSearch(model, prior, self._seed ^ _SECOND_LOOK, budget, survey=True)


def _for_figures(model: Model) -> Model:
    return model._replace(evaluator=model.evaluator.for_figures())


def _keeping_to(plan: Line, prior: Prior, margin: float) -> Prior:
    """Returns a prior that rates the plan so far above other lines that the search keeps to it."""
    others = {line: logit for line, logit in prior.lines.items() if line[0] != plan[0]}
    lines = {plan: max(prior.lines.values()) + 2 * margin, **others}
    logits = {plan[0]: 0.0} | prior.logits | {plan[0]: max(prior.logits.values())}
    return Prior(logits, lines, prior.plans, prior.cut_by)
