"""One seat's reading of its view, and how far each level plans."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from blindhand.games.advice import Adviser, Brief
from blindhand.games.books_of_time.encoding import SCORE_SOURCES
from blindhand.games.books_of_time.model import (
    BooksOfTimeEvaluator,
    BooksOfTimeRules,
    BooksOfTimeSampler,
)
from blindhand.games.game import Belief, Level
from blindhand.search.model import Model
from blindhand.v1 import game_pb2

if TYPE_CHECKING:
    from blindhand.games.books_of_time.position import BooksOfTimePosition

_LONGEST_PLAN = 200  # moves
_WHOLE_GAME = 100
_NO_PLAN = -1


class Planning(NamedTuple):
    foresight: int
    """It plays as if the game ended after this many more of its turns."""
    slack: float = _NO_PLAN
    """Moves within this many points of the best are planned to the end of the turn."""
    turns_played_out: int = 0
    """How many more of its turns a playout covers. With none, nothing is raced."""


PLANNING = {
    Level.BEGINNER: Planning(foresight=1),
    Level.EASY: Planning(foresight=4),
    Level.MEDIUM: Planning(foresight=6),
    Level.HARD: Planning(_WHOLE_GAME),
    Level.EXPERT: Planning(_WHOLE_GAME, slack=3, turns_played_out=2),
}


class BooksOfTimeBelief(Belief):
    def __init__(self, view: "BooksOfTimePosition", seat: int, level: Level) -> None:
        self._view = view
        self._sampler = BooksOfTimeSampler(view.table, seat)
        self.evaluator = BooksOfTimeEvaluator(
            view.table, seat, view.components.valuer, *PLANNING[level]
        )
        self.model = Model(
            BooksOfTimeRules(view.table), self._sampler, self.evaluator, self.evaluator.settings
        )

    @functools.cached_property
    def fast_belief(self) -> "BooksOfTimeBelief":
        """The expert's values, without its planning."""
        return self._view.believe(Level.HARD)

    def adviser(self, brief: Brief) -> Adviser:
        from blindhand.games.books_of_time.advice import BooksOfTimeAdviser

        return BooksOfTimeAdviser(self._view, self.fast_belief, brief)

    def imagine(self, seed: int) -> "BooksOfTimePosition":
        return self._view.with_table(self._sampler.imagine(seed % 2**64))

    def counter_move(self, moves: Sequence[int], seed: int) -> int:
        """The start of the turn that adds most to the score, counting a token as a fifth."""
        return _best(moves, self.evaluator.immediate_gains(moves, seed % 2**64))

    def policy_move(self, moves: Sequence[int], seed: int) -> int:
        """The move that leads straight to the highest value, with the turn left unplanned."""
        return _best(moves, self.evaluator.weigh(moves))

    def plan(self, line: Sequence[int], seed: int) -> game_pb2.Plan:
        moves, ends_turn = self.evaluator.rest_of_turn(line[0], _LONGEST_PLAN)
        plan, position = game_pb2.Plan(ends_turn=ends_turn), self._view
        for move in moves:
            plan.moves.append(position.write_move(move))
            if len(plan.moves) < len(moves):
                position = position.after(move)
        return plan

    def score_by_source(self, move: int, games: int, seed: int) -> dict[str, float]:
        """The seat's mean final score after a move, over whole games played by the policy."""
        return dict(
            zip(SCORE_SOURCES, self.evaluator.forecast(move, games, seed % 2**64), strict=True)
        )


def _best(moves: Sequence[int], values: Sequence[float]) -> int:
    return moves[values.index(max(values))]
