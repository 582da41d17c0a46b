"""One seat's reading of its view, and how it searches."""

import functools
import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from blindhand.games.books_of_time.ai.evaluator import BooksOfTimeEvaluator
from blindhand.games.books_of_time.ai.levels import SKILLS
from blindhand.games.books_of_time.ai.model import BooksOfTimeRules, BooksOfTimeSampler
from blindhand.games.books_of_time.ai.planning import Planner
from blindhand.games.books_of_time.ai.policy import UNCONSIDERED, Policy
from blindhand.games.books_of_time.ai.turn import TurnStart
from blindhand.games.books_of_time.ai.weights import value_of
from blindhand.games.books_of_time.hints.adviser import BooksOfTimeAdviser
from blindhand.games.books_of_time.hints.turn import BooksOfTimeTurn
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.game import Level, Position
from blindhand.games.parts.advice import AdviceOptions, Adviser, AdvisingBelief
from blindhand.games.parts.turns import TurnBelief
from blindhand.search.limits import StopFlag
from blindhand.search.model import Model, SearchSettings
from blindhand.search.search import Budget, Prior, plan

# Logits and margins are in points.
SETTINGS = SearchSettings(
    root_width=14,
    root_margin=3.5,
    prior_weight=0.05,
    prior_floor=0.002,
    playout_cost=3e-5,
    max_depth=0,
)
TURNS_A_ROLLOUT = 2
DENIAL = 1.0


class Planning(NamedTuple):
    margin: float
    playouts: int
    """For each one of the budget. Its own are far cheaper."""

    share_of_time: float


# Now and then the best turn begins with a step that looks poor, so the margin is wide.
PLANNING = Planning(margin=6, playouts=4, share_of_time=0.2)
# The value is exact at the end of a last turn, so looking widely pays, and a race adds nothing.
LAST_PLANNING = Planning(margin=24, playouts=4, share_of_time=0.9)

# A race has as many candidates as its budget gives this many playouts each.
_ROUNDS = 6
_SECONDS_A_PLAYOUT = 2e-4  # roughly

_MOST_PLANS = 50_000  # playouts of the planning
_COMPLETING_PLAYOUTS, _COMPLETING_MARGIN = 8, 3  # so few are best spent near the policy's line
_COUNTERS_PLAYOUTS = 1000  # for each first move


class BooksOfTimeBelief(AdvisingBelief, TurnBelief):
    def __init__(
        self, view: State, seat: int, level: Level, as_position: Callable[[State], Position]
    ) -> None:
        self._view, self._seat, self._as_position = view, seat, as_position
        self._skill = SKILLS[level]
        self._policy = Policy(value_of(view.components), self._skill.foresight)
        self._sampler = BooksOfTimeSampler(view, seat)
        searches = self._skill.searches
        evaluator = BooksOfTimeEvaluator(view, seat, self._policy, TURNS_A_ROLLOUT * searches)
        settings = SETTINGS if searches and view.turns_left else SETTINGS._replace(root_width=1)
        self.model = Model(BooksOfTimeRules(view), self._sampler, evaluator, settings)

    @functools.cached_property
    def fast_belief(self) -> "BooksOfTimeBelief":
        """The expert's values, without its search."""
        return BooksOfTimeBelief(self._view, self._seat, Level.HARD, self._as_position)

    def adviser(self, options: AdviceOptions) -> Adviser:
        return BooksOfTimeAdviser(self._view)

    def imagine(self, seed: int) -> Position:
        return self._as_position(self._sampler.imagine(seed % 2**64))

    def prior(self, moves: Sequence[int], seed: int, budget: Budget, stop: StopFlag) -> Prior:
        if not self._skill.searches:
            return super().prior(moves, seed, budget, stop)
        planning = PLANNING if self._view.turns_left else LAST_PLANNING
        playouts = min(budget.playouts * planning.playouts, _MOST_PLANS)
        share = Budget(playouts, budget.with_share_of_time(planning.share_of_time).deadline)
        planner = Planner(self._view, self._policy, planning.margin, DENIAL)
        settings = self.model.settings
        width = min(settings.root_width, _affordable_width(budget))
        return planner.prior(moves, settings.root_margin, width, share, stop)

    def counter_move(self, moves: Sequence[int], seed: int, budget: Budget, stop: StopFlag) -> int:
        """The start of the turn that adds most to the score, counting a token as a fifth."""
        policy = Policy(self._policy.value, counter_seed=seed % 2**64)
        planner, start = Planner(self._view, policy, UNCONSIDERED / 2), TurnStart(self._view)

        def gain(move: int) -> float:
            each = Budget(_COUNTERS_PLAYOUTS, budget.deadline)
            lines = plan(planner.model(start), [move], each, stop)[0].by_first_move()
            return lines[move][0] if lines else -math.inf

        return max(moves, key=gain)

    def whole_turn(self, line: Sequence[int], quick: bool = False) -> list[int]:
        """Some moves of this turn and how it would go on, if no page that turned up mattered."""
        playouts = _COMPLETING_PLAYOUTS if self._skill.searches and not quick else 1
        return Planner(self._view, self._policy, _COMPLETING_MARGIN).completed(line, playouts)

    def turn(self, line: Sequence[int], *, quick: bool = False) -> BooksOfTimeTurn:
        return BooksOfTimeTurn.of_line(self._policy, self._view, self.whole_turn(line, quick))

    def step(self, move: int) -> BooksOfTimeTurn:
        return BooksOfTimeTurn.of_line(self._policy, self._view, [move])


def _affordable_width(budget: Budget) -> int:
    playouts: float = budget.playouts
    if budget.is_timed:
        playouts = budget.threads * (budget.deadline - time.monotonic()) / _SECONDS_A_PLAYOUT
    return max(1, math.ceil(playouts / _ROUNDS))
