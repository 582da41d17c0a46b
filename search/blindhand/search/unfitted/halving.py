"""The root of a search that has no trained prior to pick a few candidates: sequential halving.

Every move is played on the same worlds. After each stage the worse half drops out, and the stages
share the budget evenly (Karnin, Koren and Somekh, 2013).
"""

import math
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blindhand.search.limits import Limit, StopFlag
from blindhand.search.model import Model
from blindhand.search.root_selection import Quantity
from blindhand.search.search import Budget, GuidedSearch, Line, Prior
from blindhand.search.settling import is_settled

_FINALISTS = 2
_NEAR_TIE = 1.5  # standard errors of a gap in wins, within which points decide
_DEVIATIONS_A_WIN = 4  # of the margin of points, where wins and points are added up
# In eighths of the budget. The rivals are still learning at first, so an early lead may not last.
_LOOKS = range(3, 8)


class _Standings(NamedTuple):
    """These are the running candidates, best first. A variance is that of one playout."""

    order: NDArray[np.intp]
    merits: NDArray[np.float64]
    merit_variances: NDArray[np.float64]
    wins: NDArray[np.float64]
    win_variances: NDArray[np.float64]
    is_outclassed: NDArray[np.bool_]
    """Such a move wins too seldom for its points to count."""


def new_search(model: Model, prior: Prior, seed: int, budget: Budget) -> GuidedSearch:
    """Returns the search that chooses a move in this model."""
    return (HalvingSearch if model.learning else GuidedSearch)(model, prior, seed, budget)


class HalvingSearch(GuidedSearch):
    """It keeps no gaps between pairs of moves, so its cost is linear in their number."""

    _is_paired = False

    def __init__(self, model: Model, prior: Prior, seed: int, budget: Budget) -> None:
        super().__init__(model, prior, seed, budget)
        assert model.learning
        self._win_weight = model.learning.win_weight
        self._running = np.arange(len(self._lines))
        self._dropped: list[int] = []  # the last to go first
        self._rounds = 0  # at the start of this stage
        self._stage = self._next_stage()
        self._playout_cost = model.settings.playout_cost
        self._looks = [budget.playouts * eighths // 8 for eighths in _LOOKS if budget.may_settle]
        """After so many playouts, the search sees whether it has settled."""

        self._tallies_at_look: NDArray[np.float64] | None = None

    def run(self, stop: StopFlag | None = None, pause_at: float = math.inf) -> Limit:
        while True:
            until = min([self._stage.playouts, *self._looks])
            limit = self._run(replace(self._stage, playouts=until), stop, pause_at)
            is_spent = self.playouts >= self._budget.playouts
            if is_spent or limit not in (Limit.PLAYOUTS, Limit.TIME):
                return limit
            if time.monotonic() >= self._budget.deadline:
                return Limit.TIME
            if self._looks and self.playouts >= self._looks[0]:
                del self._looks[0]
                if self._is_settled():
                    return Limit.SETTLED
                if self.playouts < self._stage.playouts:
                    continue
            if (rounds := min(thread.root.rounds for thread in self._threads)) > self._rounds:
                self._rounds = rounds
                self._halve()
            self._stage = self._next_stage()

    @property
    def lines(self) -> list[Line]:
        order = self._standings(self._root.tallies()).order
        return [self._lines[number] for number in (*order, *self._dropped)]

    def best_move(self) -> int:
        return self.lines[0][0]

    def _next_stage(self) -> Budget:
        budget, width = self._budget, len(self._running)
        if width <= _FINALISTS:
            return budget
        stages = math.ceil(math.log2(width))
        if budget.is_timed:
            return budget.with_share_of_time(1 / stages)
        a_round = width * self.threads
        rounds = max(1, round((budget.playouts - self.playouts) / stages / a_round))
        return replace(budget, playouts=min(budget.playouts, self.playouts + rounds * a_round))

    def _halve(self) -> None:
        """A move that has done just as well as the best is not in the worse half."""
        order, merits, *_ = self._standings(self._root.tallies())
        stays = (np.arange(len(order)) < max(_FINALISTS, len(order) / 2)) | (merits == merits[0])
        self._running, self._dropped = order[stays], [*order[~stays], *self._dropped]
        for thread in self._threads:
            thread.root.drop(order[~stays])

    def _is_settled(self) -> bool:
        """The best move must also have led since the last look, or a rival has found its answer.

        The moves' luck is taken to be independent, which errs on the side of going on.
        """
        earlier, tallies = self._tallies_at_look, self._root.tallies()
        self._tallies_at_look, standings = tallies, self._standings(tallies)
        if earlier is None or self._standings(tallies - earlier).order[0] != standings.order[0]:
            return False
        rounds = sum(thread.root.rounds for thread in self._threads)

        def settled(means: NDArray[np.float64], variances: NDArray[np.float64], other: int) -> bool:
            lead, deviations = means[0] - means[other], variances[0] + variances[other]
            return is_settled(rounds * lead, rounds * deviations, rounds, self._playout_cost)

        _, merits, merit_variances, wins, win_variances, is_outclassed = standings
        return all(
            (self._win_weight < 1 or settled(wins, win_variances, other))
            and (is_outclassed[other] or settled(merits, merit_variances, other))
            for other in range(1, len(merits))
        )

    def _standings(self, tallies: NDArray[np.float64]) -> _Standings:
        counts, totals, squares = tallies[self._running].T
        is_tried = counts[0] > 0
        if not is_tried.any():
            zeros = np.zeros(len(self._running))
            return _Standings(self._running, zeros, zeros, zeros, zeros, is_tried)
        rounds = np.maximum(counts[0], 1)
        means = totals / rounds
        variances = np.maximum(squares / rounds - means**2, 0)

        # A move that there was no time to try is taken for a middling one.
        wins = np.where(is_tried, means[Quantity.WIN], 0.5)
        margins = means[Quantity.MARGIN]
        margins = np.where(is_tried, margins - margins[is_tried].mean(), 0)
        spread = math.sqrt(np.mean(margins**2 + variances[Quantity.MARGIN])) or 1
        weight = self._win_weight if self._win_weight < 1 else 0.5
        merits = weight * wins + (1 - weight) * margins / (_DEVIATIONS_A_WIN * spread)
        merits += np.array(self._bonuses)[self._running] / rounds
        merit_spreads = weight * np.sqrt(variances[Quantity.WIN])
        merit_spreads += (
            (1 - weight) * np.sqrt(variances[Quantity.MARGIN]) / (_DEVIATIONS_A_WIN * spread)
        )

        # Of equal moves, the one that ends the game sooner makes progress.
        lengths = np.where(means[Quantity.LENGTH] > 0, means[Quantity.LENGTH], np.inf)
        keys, is_outclassed = [lengths, -merits], np.zeros_like(is_tried)
        if self._win_weight == 1:
            noise = (variances[Quantity.WIN] + 0.25 / rounds) / rounds
            top = wins.argmax()
            is_outclassed = wins[top] - wins > _NEAR_TIE * np.sqrt(noise[top] + noise)
            is_forced_win = (wins == 1) & (variances[Quantity.LENGTH] == 0) & (rounds > 1)
            keys += [is_outclassed, np.where(is_forced_win, lengths, np.inf)]
        order = np.lexsort(keys)  # the last key counts most
        columns = self._running, merits, merit_spreads**2, wins, variances[Quantity.WIN]
        return _Standings._make(column[order] for column in (*columns, is_outclassed))
