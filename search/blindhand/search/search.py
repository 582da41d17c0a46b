"""Whole searches: a budget shared out among threads, and their findings put together.

Each thread has its own tree, random numbers and share of the playouts, so the answer to a seed
does not depend on how the threads are scheduled.
"""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from blindhand.search.baselines import TextbookWorker
from blindhand.search.best_lines import BestLines
from blindhand.search.limits import Limit, StopFlag
from blindhand.search.mcts import Mcts
from blindhand.search.model import Model
from blindhand.search.planner import TurnPlanner
from blindhand.search.root_selection import RootSelection
from blindhand.search.worker import Worker

Line = tuple[int, ...]
"""Moves of one seat, one after another."""

MAX_NODES = 1_000_000  # nodes and edges together, in at most 30 MB
_ENDLESS = 2**31 - 1  # playouts; visits are counted in 32 bits
_PLANNING_NODES = 300_000


@dataclass(frozen=True)
class Budget:
    """The first limit reached ends the search."""

    playouts: int = _ENDLESS
    deadline: float = math.inf  # on the clock of time.monotonic
    nodes: int | None = None  # without it a full tree stops growing, and the search goes on
    threads: int = 1
    cores: int | None = None  # how many of the threads run at once; the others wait their turn

    def with_share_of_time(self, share: float) -> "Budget":
        now = time.monotonic()
        return replace(self, deadline=now + share * (self.deadline - now))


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


@dataclass(frozen=True)
class Prior:
    """What is made of a position before any playout."""

    logits: dict[int, float]
    """Of every move that may be chosen, best first."""

    lines: dict[Line, float]
    """What may be raced, with its logit, best first. Each is legal in every world."""

    plans: Mapping[Line, Line] = field(default_factory=dict)
    """For some lines, how the turn would go on to its end if nothing new came to light."""

    cut_by: Limit = Limit.NONE
    """The clock or the stop flag, if that ended the planning, which then may not repeat."""

    @classmethod
    def of_moves(cls, logits: dict[int, float]) -> "Prior":
        return cls(logits, {(move,): logit for move, logit in logits.items()})

    def restricted_to(self, moves: Sequence[int]) -> "Prior":
        """With one line for each of some moves, its best, and no favourite among them."""
        best = {line[0]: line for line in reversed(self.lines)}
        lines = {best.get(move, (move,)): 0.0 for move in moves}
        return Prior(dict.fromkeys(moves, 0.0), lines, self.plans)


def root_prior(model: Model, moves: Sequence[int], seed: int) -> Prior:
    """The evaluator's. The seed orders moves that it rates alike."""
    logits = Worker(model, moves, _stream(seed, 0), nodes=0).root_prior()
    rated = sorted(zip(moves, logits, strict=True), key=lambda m: (-m[1], hash((seed, m[0]))))
    return Prior.of_moves(dict(rated))


def plan(
    model: Model, moves: Sequence[int], budget: Budget, stop: StopFlag
) -> tuple[BestLines, Limit]:
    """Plans one seat's turn, on one thread. One line is found whatever the limits."""
    worker = TurnPlanner(model, moves, _PLANNING_NODES)
    worker.run(1, math.inf, False, StopFlag())
    limit = worker.run(budget.playouts, budget.deadline - time.monotonic(), True, stop)
    return BestLines(worker.tree), limit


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

    @property
    def threads(self) -> int:
        return len(self._workers)

    @property
    def mean_depth(self) -> float:
        """How many decisions of a playout were made in the tree, its first included."""
        return sum(worker.total_depth for worker in self._workers) / max(self.playouts, 1)

    def run(self, stop: StopFlag | None = None, pause_at: float = math.inf) -> Limit:
        """Searches until a limit, and says which: Limit.NONE if it only paused."""
        budget, flag = self._budget, stop or StopFlag()
        deadline = min(budget.deadline, pause_at)

        def work(number: int) -> Limit:
            playouts = (budget.playouts + self.threads - 1 - number) // self.threads
            seconds = deadline - time.monotonic()
            return self._workers[number].run(playouts, seconds, budget.nodes is not None, flag)

        cores = min(self.threads, budget.cores or self.threads)

        def work_in_turn(first: int) -> set[Limit]:
            return set(map(work, range(first, self.threads, cores)))

        if cores == 1:
            limits = work_in_turn(0)
        else:
            with ThreadPoolExecutor(cores - 1, "search") as pool:
                others = pool.map(work_in_turn, range(1, cores))
                limits = work_in_turn(0).union(*others)
        limit = next(each for each in _TELLING_FIRST if each in limits)
        return Limit.NONE if limit == Limit.TIME and pause_at < budget.deadline else limit

    @abstractmethod
    def best_move(self) -> int: ...

    def line(self, move: int) -> list[int]:
        """A first move, and the rest of the turn as far as it has been planned."""
        return [move]


_REWARD, _WIN, _SCORE = range(3)
_TELLING_FIRST = (Limit.STOP_FLAG, Limit.TIME, Limit.NODES, Limit.PLAYOUTS)


def _shares(model: Model, seed: int, budget: Budget) -> list[tuple[int, int]]:
    """Each thread's seed and nodes. More threads would only take turns at the GIL."""
    threads = 1 if model.rules.holds_gil else budget.threads
    nodes = (budget.nodes or MAX_NODES) // threads
    return [(_stream(seed, 1 + number), nodes) for number in range(threads)]


class TextbookSearch(Search):
    """Plain IS-MCTS with random playouts: a baseline, and a measure of raw speed."""

    def __init__(self, model: Model, moves: Sequence[int], seed: int, budget: Budget) -> None:
        shares = _shares(model, seed, budget)
        super().__init__(budget, [TextbookWorker(model, moves, *share) for share in shares])
        self._moves = sorted(moves, key=lambda move: hash((seed, move)))

    def best_move(self) -> int:
        visits = [worker.tree.root_visits() for worker in self._workers]
        return max(self._moves, key=lambda move: sum(each.get(move, 0) for each in visits))


class GuidedSearch(Search):
    """The search that is served. With `survey`, all of the prior's lines run to the end.

    An estimate is asked for by a raced line, or by a move, which stands for its best line.
    """

    def __init__(
        self, model: Model, prior: Prior, seed: int, budget: Budget, *, survey: bool = False
    ) -> None:
        settings, self.prior = model.settings, prior
        self._lines = list(prior.lines)
        if not survey:
            lowest = prior.lines[self._lines[0]] - settings.root_margin
            widest = self._lines[: settings.root_width]
            self._lines = [line for line in widest if prior.lines[line] >= lowest]
        self.candidates = list(dict.fromkeys(line[0] for line in self._lines))
        """The first moves in the race."""

        self.has_choice = len(self._lines) > 1

        bonuses = [settings.prior_weight * prior.lines[line] for line in self._lines]
        growth = settings.prior_floor / settings.prior_weight if settings.prior_weight else 0
        race = self._lines, bonuses, not survey, growth
        self._threads = [
            Mcts(model, self.candidates, *share, RootSelection(*race))
            for share in _shares(model, seed, budget)
        ]
        super().__init__(budget, self._threads)
        self._root = self._threads[0].root

    def run(self, stop: StopFlag | None = None, pause_at: float = math.inf) -> Limit:
        limit = super().run(stop, pause_at)
        first, *others = (thread.root for thread in self._threads)
        self._root = first.merged(others) if others else first
        return limit

    @property
    def lines(self) -> list[Line]:
        """The raced lines, best first."""
        best = self._root.leader()
        order = sorted(
            range(len(self._lines)), key=lambda i: (i != best, self._root.mean_lead(best, i), i)
        )
        return [self._lines[i] for i in order]

    def best_move(self) -> int:
        return self._lines[self._root.leader()][0]

    def line(self, move: int | Line) -> list[int]:
        line = self._lines[self._number(move)] if move in self.candidates else move
        line = (line,) if isinstance(line, int) else line
        return list(self.prior.plans.get(line, line))

    def win_chance(self, move: int | Line) -> Estimate:
        return Estimate.from_tally(*self._root.results(self._number(move))[_WIN])

    def score(self, move: int | Line) -> Estimate:
        return Estimate.from_tally(*self._root.results(self._number(move))[_SCORE])

    def win_gap(self, move: int | Line, other: int | Line) -> Estimate:
        """How much more `move` wins than `other`, on the worlds that both were played on."""
        return self._gap(move, other, _WIN)

    def score_gap(self, move: int | Line, other: int | Line) -> Estimate:
        return self._gap(move, other, _SCORE)

    def reward_gap(self, move: int | Line, other: int | Line) -> Estimate:
        """The race goes by the reward, which is less noisy than the win."""
        return self._gap(move, other, _REWARD)

    def _gap(self, move: int | Line, other: int | Line, quantity: int) -> Estimate:
        gap = self._root.gap(self._number(move), self._number(other))
        return Estimate.from_tally(*gap[quantity])

    def _number(self, move: int | Line) -> int:
        if isinstance(move, tuple):
            return self._lines.index(move)
        if len(self._lines) == len(self.candidates):
            return self.candidates.index(move)
        return self._lines.index(next(line for line in self.lines if line[0] == move))
