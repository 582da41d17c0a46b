"""Whole searches: a budget shared out among threads, and their findings put together.

Each thread has its own tree, random numbers and share of the playouts, so the answer to a seed
does not depend on how the threads are scheduled.
"""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from blindhand.search.baselines import TextbookWorker
from blindhand.search.best_lines import BestLines
from blindhand.search.limits import Limit, StopFlag
from blindhand.search.mcts import Mcts
from blindhand.search.model import Model
from blindhand.search.planner import TurnPlanner
from blindhand.search.root_selection import Quantity, RootSelection
from blindhand.search.worker import Worker

Line = tuple[int, ...]
"""Moves of one seat, one after another."""

Tally = tuple[int, float, float]
"""A count, a total and a sum of squares."""

MAX_NODES = 1_000_000  # nodes and edges together, in at most 30 MB
_ENDLESS = 2**31 - 1  # playouts; visits are counted in 32 bits
_BEYOND_REACH = 100_000_000  # playouts
_PLANNING_NODES = 300_000


@dataclass(frozen=True)
class Budget:
    """The first limit reached ends the search."""

    playouts: int = _ENDLESS
    deadline: float = math.inf  # on the clock of time.monotonic
    nodes: int | None = None  # without it a full tree stops growing, and the search goes on
    threads: int = 1
    cores: int | None = None  # how many of the threads run at once; the others wait their turn
    may_settle: bool = False  # whether it also ends once more playouts would gain next to nothing

    @property
    def is_timed(self) -> bool:
        """Whether it is the clock that is meant to end the search."""
        return self.playouts >= _BEYOND_REACH and self.deadline < math.inf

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

    _workers: Sequence[Worker]

    def __init__(self, model: Model, seed: int, budget: Budget) -> None:
        self._rules, self._budget = model.rules, budget
        threads = self._thread_count(model)
        nodes = (budget.nodes or MAX_NODES) // threads
        self._shares = [(_stream(seed, 1 + number), nodes) for number in range(threads)]
        """Each thread has a seed, and room for so many nodes."""

    def _thread_count(self, model: Model) -> int:
        return 1 if model.rules.holds_gil else self._budget.threads  # more would only take turns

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
        return self._run(self._budget, stop, pause_at)

    def _run(self, budget: Budget, stop: StopFlag | None, pause_at: float) -> Limit:
        """`budget` is the whole search's, or that of its stages so far."""
        flag, self._rules.deadline = stop or StopFlag(), self._budget.deadline
        cores = min(self.threads, budget.cores or self.threads)

        def work(number: int) -> Limit:
            playouts = (budget.playouts + self.threads - 1 - number) // self.threads
            now, waiting = time.monotonic(), len(range(number, self.threads, cores))
            seconds = min((budget.deadline - now) / waiting, pause_at - now)
            return self._workers[number].run(playouts, seconds, budget.nodes is not None, flag)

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

    @property
    @abstractmethod
    def untried_moves(self) -> int:
        """This many candidates have had no playout. Unless it is 0, the best move is a guess."""

    def line(self, move: int) -> list[int]:
        """A first move, and the rest of the turn as far as it has been planned."""
        return [move]


_TELLING_FIRST = (Limit.STOP_FLAG, Limit.TIME, Limit.NODES, Limit.PLAYOUTS)


class TextbookSearch(Search):
    """Plain IS-MCTS with random playouts: a baseline, and a measure of raw speed."""

    def __init__(self, model: Model, moves: Sequence[int], seed: int, budget: Budget) -> None:
        super().__init__(model, seed, budget)
        self._workers = [TextbookWorker(model, moves, *share) for share in self._shares]
        self._moves = sorted(moves, key=lambda move: hash((seed, move)))

    def best_move(self) -> int:
        visits = [worker.tree.root_visits() for worker in self._workers]
        return max(self._moves, key=lambda move: sum(each.get(move, 0) for each in visits))

    @property
    def untried_moves(self) -> int:
        return len(set(self._moves).difference(*(it.tree.root_visits() for it in self._workers)))


class GuidedSearch(Search):
    """The search that is served. With `survey`, all of the prior's lines run to the end.

    An estimate is asked for by a raced line, or by a move, which stands for its best line.
    """

    _is_paired = True

    def __init__(
        self, model: Model, prior: Prior, seed: int, budget: Budget, *, survey: bool = False
    ) -> None:
        super().__init__(model, seed, budget)
        settings, self.prior = model.settings, prior
        self._lines = list(prior.lines)
        if not survey:
            lowest = prior.lines[self._lines[0]] - settings.root_margin
            widest = self._lines[: settings.root_width]
            self._lines = [line for line in widest if prior.lines[line] >= lowest]
        self.candidates = list(dict.fromkeys(line[0] for line in self._lines))
        """The first moves in the race."""

        self.has_choice = len(self._lines) > 1

        self._bonuses = [settings.prior_weight * prior.lines[line] for line in self._lines]
        growth = settings.prior_floor / settings.prior_weight if settings.prior_weight else 0
        is_race = self._is_paired and not survey
        cost = settings.playout_cost if is_race and budget.may_settle and self.has_choice else 0
        race = self._lines, self._bonuses, is_race, growth, self._is_paired, cost
        self._workers = self._threads = [
            Mcts(model, self.candidates, *share, RootSelection(*race)) for share in self._shares
        ]
        self._root = self._threads[0].root
        self._numbers = {move: number for number, move in enumerate(self.candidates)}
        self._settled_on: int | None = None

    def run_for_figures(self, stop: StopFlag | None = None, pause_at: float = math.inf) -> Limit:
        """Chooses as `run` does, but a settled race then spends the rest of its budget.

        Its estimates are then as close as the budget allows, and do not depend on when it settled.
        """
        limit = self.run(stop, pause_at)
        if limit != Limit.SETTLED or not self._is_paired:
            return limit
        self._settled_on = self._root.leader()
        for thread in self._threads:
            thread.reopen()
        return self.run(stop, pause_at)

    def _run(self, budget: Budget, stop: StopFlag | None, pause_at: float) -> Limit:
        limit = super()._run(budget, stop, pause_at)
        first, *others = (thread.root for thread in self._threads)
        self._root = first.merged(others) if others else first
        return Limit.SETTLED if all(it.root.has_settled() for it in self._threads) else limit

    @property
    def _best(self) -> int:
        return self._root.leader() if self._settled_on is None else self._settled_on

    @property
    def lines(self) -> list[Line]:
        """The raced lines, best first."""
        best = self._best
        order = sorted(
            range(len(self._lines)), key=lambda i: (i != best, self._root.mean_lead(best, i), i)
        )
        return [self._lines[i] for i in order]

    def best_move(self) -> int:
        return self._lines[self._best][0]

    @property
    def untried_moves(self) -> int:
        if not self.has_choice:  # unless the planning was cut off after its first line
            is_cut_off = self.prior.cut_by and len(self.prior.lines) == 1
            return len(self.prior.logits) - 1 if is_cut_off else 0
        return int((self._root.tallies()[:, Quantity.WIN, 0] == 0).sum())

    def line(self, move: int | Line) -> list[int]:
        line = self._lines[self._number(move)] if move in self._numbers else move
        line = (line,) if isinstance(line, int) else line
        return list(self.prior.plans.get(line, line))

    def win_chance(self, move: int | Line) -> Estimate:
        return self._result(move, Quantity.WIN)

    def score(self, move: int | Line) -> Estimate:
        return self._result(move, Quantity.SCORE)

    def length(self, move: int | Line) -> Estimate:
        """How many moves the game then lasts, where the evaluator counts them."""
        return self._result(move, Quantity.LENGTH)

    def win_gap(self, move: int | Line, other: int | Line) -> Estimate:
        """How much more `move` wins than `other`, on the worlds that both were played on."""
        return self._gap(move, other, Quantity.WIN)

    def score_gap(self, move: int | Line, other: int | Line) -> Estimate:
        return self._gap(move, other, Quantity.SCORE)

    def reward_gap(self, move: int | Line, other: int | Line) -> Estimate:
        """The race goes by the reward, which is less noisy than the win."""
        return self._gap(move, other, Quantity.REWARD)

    def _result(self, move: int | Line, of: Quantity) -> Estimate:
        number = self._number(move)
        return self._estimate(lambda root: root.results(number), of)

    def _gap(self, move: int | Line, other: int | Line, of: Quantity) -> Estimate:
        numbers = self._number(move), self._number(other)
        return self._estimate(lambda root: root.gap(*numbers), of)

    def _estimate(self, read: Callable[[RootSelection], list[Tally]], of: Quantity) -> Estimate:
        return Estimate.from_tally(*read(self._root)[of])

    def _number(self, move: int | Line) -> int:
        if isinstance(move, tuple):
            return self._lines.index(move)
        if len(self._lines) == len(self.candidates):
            return self._numbers[move]
        return self._lines.index(next(line for line in self.lines if line[0] == move))
