"""This part is for games in which one turn is several decisions."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from typing import Self

from blindhand.games.game import Belief, Position
from blindhand.v1 import bot_pb2, game_pb2


class Turn(ABC):
    """A Turn is some moves that one seat makes in a row, with what they come to."""

    @property
    @abstractmethod
    def plan(self) -> game_pb2.Plan:
        """The plan lists the moves, with a summary."""

    @property
    @abstractmethod
    def ending(self) -> Hashable:
        """Turns that lead to the same position have equal endings."""

    @property
    @abstractmethod
    def value(self) -> float:
        """The seat can expect this final score from the ending, judged with no search."""

    @abstractmethod
    def then(self, rest: Self) -> Self:
        """Joins these moves to others that start from the position which they led to."""

    @abstractmethod
    def facts(self) -> list[bot_pb2.Fact]:
        """Lists what the turn gains and what it sets up."""

    @abstractmethod
    def contrast(self, other: Self) -> str:
        """Says how it differs from another turn, as in "would draw Euclid instead"."""

    @abstractmethod
    def differences(self, other: Self, points: float) -> list[bot_pb2.Difference]:
        """Lists what makes up its lead of `points` over another turn, the largest first."""

    @abstractmethod
    def score_by_source(self, expected_score: float) -> Mapping[str, float]:
        """Splits `expected_score` into named parts that add up to it."""


class TurnPosition(Position):
    @abstractmethod
    def turn_name(self) -> str:
        """Returns a name that no other turn of the mover's has, such as "Round 3"."""

    @abstractmethod
    def read_plan(self, moves: Sequence[game_pb2.Move]) -> list[int]:
        """Reads the rest of a plan. Returns nothing unless its moves can be made in a row."""


class TurnBelief(Belief):
    @abstractmethod
    def turn(self, line: Sequence[int], *, quick: bool = False) -> Turn:
        """Completes some legal moves to a whole turn as the bot would, roughly if `quick`."""

    @abstractmethod
    def step(self, move: int) -> Turn:
        """Returns one legal move as a Turn, with nothing added."""

    @property
    @abstractmethod
    def fast_belief(self) -> Belief:
        """Hints weigh the moves that the search passed over with this cheaper belief.

        Its rollouts must be quick, and vary so little that two will do.
        """
