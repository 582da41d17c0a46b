"""One seat's reading of its view."""

import functools
from collections.abc import Callable, Sequence

from blindhand.games.advice import Adviser, Brief
from blindhand.games.books_of_time.ai.levels import PLANNING
from blindhand.games.books_of_time.ai.model import (
    BooksOfTimeEvaluator,
    BooksOfTimeRules,
    BooksOfTimeSampler,
)
from blindhand.games.books_of_time.ai.weights import network_of
from blindhand.games.books_of_time.hints.adviser import BooksOfTimeAdviser
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.wire.labels import write_move
from blindhand.games.books_of_time.wire.moves import Moves
from blindhand.games.game import Belief, Level, Position
from blindhand.search.model import Model
from blindhand.v1 import game_pb2

_LONGEST_PLAN = 200  # moves


class BooksOfTimeBelief(Belief):
    def __init__(
        self, view: State, seat: int, level: Level, as_position: Callable[[State], Position]
    ) -> None:
        self._view, self._seat, self._as_position = view, seat, as_position
        self._sampler = BooksOfTimeSampler(view, seat)
        self.evaluator = BooksOfTimeEvaluator(
            view, seat, network_of(view.components), *PLANNING[level]
        )
        self.model = Model(
            BooksOfTimeRules(view), self._sampler, self.evaluator, self.evaluator.settings
        )

    @functools.cached_property
    def fast_belief(self) -> "BooksOfTimeBelief":
        """The expert's values, without its planning."""
        return BooksOfTimeBelief(self._view, self._seat, Level.HARD, self._as_position)

    def adviser(self, brief: Brief) -> Adviser:
        return BooksOfTimeAdviser(
            self._view, self._seat, self._sampler, self.fast_belief.evaluator, brief
        )

    def imagine(self, seed: int) -> Position:
        return self._as_position(self._sampler.imagine(seed % 2**64))

    def counter_move(self, moves: Sequence[int], seed: int) -> int:
        """The start of the turn that adds most to the score, counting a token as a fifth."""
        return _best(moves, self.evaluator.immediate_gains(moves, seed % 2**64))

    def policy_move(self, moves: Sequence[int], seed: int) -> int:
        """The move that leads straight to the highest value, with the turn left unplanned."""
        return _best(moves, self.evaluator.weigh(moves))

    def plan(self, line: Sequence[int], seed: int) -> game_pb2.Plan:
        moves, ends_turn = self.evaluator.rest_of_turn(line[0], _LONGEST_PLAN)
        plan, state = game_pb2.Plan(ends_turn=ends_turn), self._view
        for move in moves:
            plan.moves.append(write_move(Moves(state), move))
            if len(plan.moves) < len(moves):
                state = state.after(move)
        return plan


def _best(moves: Sequence[int], values: Sequence[float]) -> int:
    return moves[values.index(max(values))]
