"""Whole searches: a budget shared out among threads, and their findings put together.

Each thread has its own tree, random numbers and share of the playouts, so the answer to a seed
does not depend on how the threads are scheduled.
"""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

from blindhand.search.limits import Limit, StopFlag
from blindhand.search.mcts import GuidedWorker, TextbookWorker, Worker
from blindhand.search.model import Model
from blindhand.search.root_selection import RootSelection

MAX_NODES = 1_000_000  # 24 MB
_ENDLESS = 2**31 - 1  # playouts; visits are counted in 32 bits
_NODES_A_PLAYOUT = 2
_VISITS_TO_TRUST = 8  # below this, the policy plans better than the tree


@dataclass(frozen=True)
class Budget:
    """The first limit reached ends the search."""

    playouts: int = _ENDLESS
    deadline: float = math.inf  # on the clock of time.monotonic
    nodes: int | None = None  # without it a full tree stops growing, and the search goes on
    threads: int = 1


class Estimate(NamedTuple):
    """A mean over playouts. With too few to tell, its standard error is infinite."""

    mean: float
    error: float
    playouts: int

    @classmethod
    def from_tally(cls, count: int, total: float, squares: float) -> "Estimate":
        if count < 2:
            return cls(total, math.inf, count)
        variance = max(0.0, squares - total * total / count) / (count - 1)
        return cls(total / count, math.sqrt(variance / count), count)


def rate_moves(model: Model, moves: Sequence[int], seed: int) -> dict[int, float]:
    """The prior's ratings, best first. The seed orders moves that are rated alike."""
    ratings = Worker(model, moves, _stream(seed, 0), nodes=1).rate()
    rated = sorted(zip(moves, ratings, strict=True), key=lambda m: (-m[1], hash((seed, m[0]))))
    return dict(rated)


def contenders(model: Model, ratings: dict[int, float]) -> list[int]:
    """The moves that are worth racing, out of what `rate_moves` gives."""
    lowest = max(ratings.values()) - model.settings.root_margin
    return [move for move, rating in ratings.items() if rating >= lowest][
        : model.settings.root_width
    ]


def _stream(seed: int, number: int) -> int:
    return (seed * 1024 + number) % 2**64


class Search(ABC):
    """A search that can be paused and resumed with no effect on where it ends up."""

    def __init__(self, budget: Budget, workers: Sequence[Worker]) -> None:
        self._budget = budget
        self._workers = workers

    @property
    def playouts(self) -> int:
        return sum(worker.playouts for worker in self._workers)

    @property
    def capped_playouts(self) -> int:
        return sum(worker.capped_playouts for worker in self._workers)

    @property
    def nodes(self) -> int:
        return sum(worker.tree.size for worker in self._workers)

    def run(self, stop: StopFlag | None = None, pause_at: float = math.inf) -> Limit:
        """Searches until a limit, and says which: Limit.NONE if it only paused."""
        budget, flag = self._budget, stop or StopFlag()
        deadline = min(budget.deadline, pause_at)

        def work(number: int) -> Limit:
            playouts = (budget.playouts + budget.threads - 1 - number) // budget.threads
            seconds = deadline - time.monotonic()
            return self._workers[number].run(playouts, seconds, budget.nodes is not None, flag)

        if budget.threads == 1:
            limits = {work(0)}
        else:
            with ThreadPoolExecutor(budget.threads - 1, "search") as pool:
                others = pool.map(work, range(1, budget.threads))
                limits = {work(0), *others}
        limit = next(each for each in _TELLING_FIRST if each in limits)
        return Limit.NONE if limit == Limit.TIME and pause_at < budget.deadline else limit

    @abstractmethod
    def best_move(self) -> int: ...

    def line(self, move: int) -> list[int]:
        """A first move, and what the tree would play next while nothing is left to chance."""
        return [move]


_TELLING_FIRST = (Limit.STOP_FLAG, Limit.TIME, Limit.NODES, Limit.PLAYOUTS)


def _nodes_a_thread(budget: Budget, first_moves: int) -> int:
    allowed = (budget.nodes or MAX_NODES) // budget.threads
    # One more playout's worth than can be used, so that only a real limit makes the tree full.
    return min(allowed, 1 + _NODES_A_PLAYOUT * (budget.playouts + first_moves))


class TextbookSearch(Search):
    """Plain IS-MCTS with random playouts: a baseline, and a measure of raw speed."""

    def __init__(self, model: Model, moves: Sequence[int], seed: int, budget: Budget) -> None:
        nodes = _nodes_a_thread(budget, len(moves))
        seeds = [_stream(seed, 1 + number) for number in range(budget.threads)]
        super().__init__(budget, [TextbookWorker(model, moves, each, nodes) for each in seeds])
        self._moves = sorted(moves, key=lambda move: hash((seed, move)))

    def best_move(self) -> int:
        return max(self._moves, key=lambda m: sum(w.tree.visits(m) for w in self._workers))


class GuidedSearch(Search):
    """The search that is served: the best-rated moves, raced on shared worlds.

    `ratings` is from `rate_moves`. With `survey`, every move in it runs to the end of the budget.
    """

    def __init__(
        self,
        model: Model,
        ratings: dict[int, float],
        seed: int,
        budget: Budget,
        *,
        survey: bool = False,
    ) -> None:
        self.candidates = list(ratings) if survey else contenders(model, ratings)
        bonuses = [model.settings.prior_weight * ratings[move] for move in self.candidates]
        nodes = _nodes_a_thread(budget, len(self.candidates))
        self._racers = [
            GuidedWorker(
                model,
                self.candidates,
                _stream(seed, 1 + number),
                nodes,
                RootSelection(bonuses, not survey),
            )
            for number in range(budget.threads)
        ]
        super().__init__(budget, self._racers)
        self._race = self._racers[0].race

    def run(self, stop: StopFlag | None = None, pause_at: float = math.inf) -> Limit:
        limit = super().run(stop, pause_at)
        if len(self._racers) > 1:
            self._race = self._racers[0].race.copy()
            for racer in self._racers[1:]:
                self._race.absorb(racer.race)
        return limit

    def best_move(self) -> int:
        return self.candidates[self._race.leader()]

    def line(self, move: int) -> list[int]:
        tree = max((racer.tree for racer in self._racers), key=lambda tree: tree.visits(move))
        return [move, *tree.line_after(move, _VISITS_TO_TRUST)]

    def win_chance(self, move: int) -> Estimate:
        return Estimate.from_tally(*self._race.wins(self.candidates.index(move)))

    def score(self, move: int) -> Estimate:
        return Estimate.from_tally(*self._race.scores(self.candidates.index(move)))

    def win_gap(self, move: int, other: int) -> Estimate:
        """How much more `move` wins than `other`, on the worlds that both were played on."""
        return Estimate.from_tally(*self._race.win_gap(*map(self.candidates.index, (move, other))))

    def reward_gap(self, move: int, other: int) -> Estimate:
        """The same for the reward, which the race goes by, and which is less noisy."""
        return Estimate.from_tally(
            *self._race.reward_gap(*map(self.candidates.index, (move, other)))
        )
