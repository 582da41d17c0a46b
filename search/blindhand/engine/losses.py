"""What a move or a turn lost against the best, and the grade that this earns."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from blindhand.engine.move_ranking import Z_95, squared_deviations
from blindhand.search.search import Estimate
from blindhand.v1 import bot_pb2

Scale = Mapping[bot_pb2.Grade.ValueType, float]
"""The least loss for each grade, the worst first."""

WINS: Scale = {
    bot_pb2.GRADE_BLUNDER: 0.15,
    bot_pb2.GRADE_MISTAKE: 0.06,
    bot_pb2.GRADE_INACCURACY: 0.02,
}
POINTS: Scale = {bot_pb2.GRADE_BLUNDER: 10, bot_pb2.GRADE_MISTAKE: 5, bot_pb2.GRADE_INACCURACY: 2}

_ERRORS_FOR_A_LABEL = 3  # more than the margin, because a game has many moves to be unlucky in


class Loss(NamedTuple):
    """The best move's result less the played move's. Noise can make it negative."""

    mean: float = 0.0
    error: float = 0.0

    @classmethod
    def from_gap(cls, gap: Estimate, spread: float = 1.0) -> "Loss":
        """One playout that is `spread` off is added, so that a few that agree prove nothing."""
        return cls(gap.mean, math.sqrt(squared_deviations(gap) + spread**2) / max(gap.playouts, 1))

    @classmethod
    def total(cls, losses: Iterable["Loss"]) -> "Loss":
        means, errors = zip(cls(), *losses, strict=True)
        return cls(sum(means), math.hypot(*errors))

    @property
    def margin(self) -> float:
        return Z_95 * self.error

    def grade(self, scale: Scale = WINS) -> bot_pb2.Grade.ValueType:
        if self.mean >= _ERRORS_FOR_A_LABEL * self.error:
            for grade, least in scale.items():
                if self.mean - self.margin >= least:
                    return grade
        return bot_pb2.GRADE_UNSPECIFIED
