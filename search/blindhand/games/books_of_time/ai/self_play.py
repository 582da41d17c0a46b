"""Games in which the search plans every turn, turned into examples for the value network.

A target is the TD(lambda) return from one plan to the next. A plan's own positions are examples,
and so is the first position of each other line that was tried, at that line's searched value. The
prior is the value one move ahead, so that teaches it what the search would find.
"""

import math
import random
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from blindhand.games.books_of_time.ai.planning import Planner
from blindhand.games.books_of_time.ai.policy import Policy
from blindhand.games.books_of_time.ai.turn import TurnStart
from blindhand.games.books_of_time.ai.value import ARCHITECTURE, POINTS_AN_OUTPUT, Value
from blindhand.games.books_of_time.ai.weights import ARCHITECTURES, read_weights
from blindhand.games.books_of_time.components.component_set import ComponentSet, set_from_bytes
from blindhand.games.books_of_time.rules.dealing import deal_state
from blindhand.games.books_of_time.rules.state import State
from blindhand.learning.revival import revived
from blindhand.learning.self_play import Examples, Experience, Networks, Schedule, SelfPlay
from blindhand.learning.soap import Soap
from blindhand.search.search import Budget
from blindhand.v1 import books_of_time_pb2 as pb

_SEATS_A_JOB = 24
_EXAMPLES_A_SEAT = 150  # room for them; a game yields about 90
_LONGEST_GAME = 1000  # plans; a longer game is scored as it stands
_LAST_TURN_SHARE = 3  # times the playouts of another turn
_MARGIN, _LAST_TURN_MARGIN = 3, 12  # points
_TRACE = 0.6  # lambda
_STEPS_KEPT, _SIBLINGS_KEPT = 0.45, 0.3  # of the positions within a turn, which are much alike

# In the first round and the last. The noise, in points, makes it try other lines.
_NOISE = (0.4, 0.15)
_PLAYOUTS = (6, 20)
# The share of games that begin part of the way up the tracks. It passes 0 before the fit ends, so
# that the last rounds learn from real games alone.
_HEAD_STARTS = (0.2, -0.3)


class _Plan(NamedTuple):
    seat: int
    best: float
    chosen: float
    rows: slice
    """Its examples."""


class BooksOfTimeSelfPlay(SelfPlay):
    architectures = ARCHITECTURES
    schedule = Schedule(
        rounds=600, jobs=4, rates=(1e-3, 1e-5), batch=768, reuse=1.5, optimizer=Soap
    )

    def __init__(self, components: ComponentSet, players: Sequence[int]) -> None:
        self._components, self._players = components.message.SerializeToString(), players

    def read_weights(self, text: str) -> Networks:
        network = read_weights(text)
        features, _ = self.play({"value": network}, progress=0, seed=0).examples["value"]
        return {"value": revived(network, features, np.random.Generator(np.random.PCG64(0)))}

    def play(self, networks: Networks, progress: float, seed: int) -> Experience:
        components, rng = set_from_bytes(self._components), random.Random(seed)
        schedules = _NOISE, _PLAYOUTS, _HEAD_STARTS
        noise, playouts, head_starts = (a + (b - a) * progress for a, b in schedules)
        games = _Games(Value(components.compiled, networks["value"]), noise, round(playouts), rng)
        scores: list[int] = []
        while len(scores) < _SEATS_A_JOB:
            (players,) = rng.choices(self._players, [1 / (n - 1) ** 2 for n in self._players])
            rules = pb.BooksOfTimeRules(play_last_spread=rng.random() < 0.1)
            state = deal_state(components, players, 0, rules, rng)
            if rng.random() < head_starts:
                state = _with_head_starts(state, rng)
            scores += games.play(state)
        return Experience({"value": games.examples()}, figures={"mean score": fmean(scores)})


class _Games:
    def __init__(self, value: Value, noise: float, playouts: int, rng: random.Random) -> None:
        self._policy, self._noise, self._playouts, self._rng = Policy(value), noise, playouts, rng
        shape = _SEATS_A_JOB * _EXAMPLES_A_SEAT, ARCHITECTURE.parts, len(ARCHITECTURE.features)
        self._features = np.empty(shape, np.float32)
        self._gains: list[float] = []  # the points to come, going by the plan alone at first

    def examples(self) -> Examples:
        targets = np.array([[gain / POINTS_AN_OUTPUT] for gain in self._gains], np.float32)
        return Examples(self._features[: len(targets)], targets)

    def play(self, state: State) -> list[int]:
        """Plays out a game that has been dealt, and gives its final scores."""
        plans: list[_Plan] = []
        while state.to_move is not None and len(plans) < _LONGEST_GAME:
            plan, moves = self._plan(state)
            plans.append(plan)
            for move in moves:
                state = state.after(move)
        scores = [sum(state.score(seat)) for seat in range(state.seats)]

        # Returns are what best play would have brought: the cost of each trial is given back.
        returns: list[float] = list(scores)
        for plan in reversed(plans):
            surprise = returns[plan.seat] - plan.chosen
            self._gains[plan.rows] = [gain + surprise for gain in self._gains[plan.rows]]
            returns[plan.seat] = plan.best + _TRACE * surprise
        return scores

    def _plan(self, state: State) -> tuple[_Plan, Sequence[int]]:
        """And its moves, as far as the first page that turns up."""
        start = TurnStart(state)
        is_last = start.is_last_turn
        planner = Planner(state, self._policy, _LAST_TURN_MARGIN if is_last else _MARGIN)
        budget = Budget(self._playouts * (_LAST_TURN_SHARE if is_last else 1))
        found = planner.best_lines(start, start.legal_moves(), budget).by_first_move().values()
        chosen, line = max(found, key=lambda each: each[0] + self._noise * self._gumbel())

        first_row = len(self._gains)
        steps = [length for length in range(1, len(line)) if self._rng.random() < _STEPS_KEPT]
        for length in (*steps, len(line)):
            self._keep(start, line[:length], chosen)
        for value, other in found:
            if other != line and self._rng.random() < _SIBLINGS_KEPT:
                self._keep(start, other[:1], value)
        plan = _Plan(start.seat, max(found)[0], chosen, slice(first_row, len(self._gains)))
        return plan, line[: start.certain_part(line)[0]]

    def _keep(self, start: TurnStart, line: Sequence[int], value: float) -> None:
        if len(self._gains) < len(self._features):
            points = start.describe_after(
                line, self._policy.value, self._features[len(self._gains)]
            )
            if points is not None:
                self._gains.append(value - points)

    def _gumbel(self) -> float:
        return -math.log(self._rng.expovariate(1) + 1e-12)


def _with_head_starts(state: State, rng: random.Random) -> State:
    """A track pays only at its top, which a fit that starts from the foot may never find."""
    snapshot = state.dump()
    for player in snapshot.players:
        for book, printed in zip(player.books, state.components.books, strict=True):
            book.track = rng.randrange(len(printed.track))
    return State(state.components, snapshot)
