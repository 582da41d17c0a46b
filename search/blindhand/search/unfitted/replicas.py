"""Win chances for a model whose seats learn as the search runs.

What one search has taught them is partly luck, and all of its playouts share that luck. So their
spread says too little about the error. Here several replicas learn apart, and the error is read
from how far they disagree.
"""

import math
import statistics
from collections.abc import Callable
from dataclasses import replace

from blindhand.search.limits import Limit, StopFlag
from blindhand.search.model import Model
from blindhand.search.root_selection import Quantity, RootSelection
from blindhand.search.search import Budget, Estimate, GuidedSearch, Line, Prior, Tally

REPLICAS = 6
_T_FOR_Z = 2.571 / 1.96  # Student's 95% point for that many, as a multiple of the normal one
_WARM_UP = 1 / 3  # of the budget: these playouts only teach
_MOST_CAPPED = 0.02  # of the playouts
_PLAYED_WELL = 6  # moves, which are few enough for a survey to learn
_NEAR_CERTAIN = 0.95
_NO_CHANCE = Estimate(0, math.inf, 0)


class ReplicatedSurvey(GuidedSearch):
    """It plays all of the prior's lines equally often."""

    def __init__(self, model: Model, prior: Prior, seed: int, budget: Budget) -> None:
        cores = 1 if model.rules.holds_gil else min(budget.threads, budget.cores or budget.threads)
        budget = replace(budget, threads=REPLICAS, cores=cores, nodes=None)
        model = model._replace(evaluator=model.evaluator.even_handed())
        super().__init__(model, prior, seed, budget, survey=True)
        self._is_warm = False

    def run(self, stop: StopFlag | None = None, pause_at: float = math.inf) -> Limit:
        if not self._is_warm:
            self._is_warm, a_round = True, len(self._lines) * REPLICAS
            playouts = int(self._budget.playouts * _WARM_UP / a_round) * a_round
            warm_up = replace(self._budget.with_share_of_time(_WARM_UP), playouts=playouts)
            self._run(warm_up, stop, math.inf)
            for replica in self._threads:
                replica.root.forget()
                replica.stop_exploring()
        return super().run(stop, pause_at)

    def win_chance(self, move: int | Line) -> Estimate:
        """It has no playouts if they do not show who wins.

        They may have been cut short. Or the seats may all have tied in every one, as they do in a
        solo or co-operative game that defines no win. Or they may give only a floor.
        """
        counts, totals, squares = self._root.tallies()[:, Quantity.WIN].sum(axis=0)
        all_tied = totals == counts / 2 and squares == counts / 4
        if all_tied or self.capped_playouts > _MOST_CAPPED * self.playouts:
            return _NO_CHANCE
        chance = super().win_chance(move)
        return _NO_CHANCE if self._is_a_floor(move, chance) else chance

    def _is_a_floor(self, move: int | Line, chance: Estimate) -> bool:
        """The bot searches each later move, and so plays far better than a long playout does.

        Where it has rivals, theirs are as weak. Where it has none, nothing makes up for it.
        """
        is_alone = not any(replica.is_contested for replica in self._threads)
        return is_alone and chance.mean < _NEAR_CERTAIN and self.length(move).mean > _PLAYED_WELL

    def _thread_count(self, model: Model) -> int:
        return REPLICAS

    def _estimate(self, read: Callable[[RootSelection], list[Tally]], of: Quantity) -> Estimate:
        pooled = super()._estimate(read, of)
        tallies = [read(replica.root)[of] for replica in self._threads]
        means = [total / count for count, total, _ in tallies if count]
        if len(means) < 2:
            return pooled
        error = _T_FOR_Z * statistics.stdev(means) / math.sqrt(len(means))
        return pooled._replace(error=max(pooled.error, error))
