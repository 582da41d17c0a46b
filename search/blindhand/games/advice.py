"""What a game adds to a hint: reasons, odds, and the belief as data."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple, Self

from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.v1 import bot_pb2, game_pb2


class Brief(NamedTuple):
    """What an adviser is told besides the view."""

    seed: int
    samples: int
    """How many worlds it can afford to draw for one table of odds."""

    seats: SeatNames = UNNAMED

    is_late: Callable[[], bool] = lambda: False
    """Whether the call's time is up, or it has been stopped."""


class Turn(ABC):
    """Some moves of one turn, in a game where that is several decisions."""

    @property
    @abstractmethod
    def plan(self) -> game_pb2.Plan: ...

    @property
    @abstractmethod
    def ending(self) -> Hashable:
        """Equal for turns that come to the same."""

    @property
    @abstractmethod
    def value(self) -> float:
        """The final score that the seat can expect from there, at a first look."""

    @abstractmethod
    def then(self, rest: Self) -> Self:
        """These moves, and others from the position that they led to."""

    @abstractmethod
    def facts(self) -> list[bot_pb2.Fact]:
        """What it nets and what it sets up."""

    @abstractmethod
    def contrast(self, other: Self) -> str:
        """How it differs from another, as in "would draw Euclid instead"."""

    @abstractmethod
    def differences(self, other: Self, points: float) -> list[bot_pb2.Difference]:
        """What makes up its lead of `points` over another, the largest first."""

    @abstractmethod
    def score_by_source(self, expected_score: float) -> Mapping[str, float]:
        """Parts that add up to `expected_score`."""


class Adviser:
    """Explains one seat's view. It is made from that view alone, so it has no secret to tell.

    This base has nothing to say, which still leaves hints with ranked moves and win chances.
    """

    def belief(self) -> list[bot_pb2.CardBelief]:
        return []

    def facts(self, move: int) -> list[bot_pb2.Fact]:
        """What bears on a legal move, the weightiest first. Each is true whatever is hidden."""
        return []

    def success_chance(self, move: int) -> float | None:
        """None for a move that cannot fail."""
        return None

    def likeness(self, move: int) -> Hashable:
        """Equal for moves that are the same by symmetry, which are then weighed only once."""
        return move

    def listed(self, move: int) -> int:
        """The move among `legal_moves` that stands for one which `read_move` accepted."""
        return move

    def turn(self, line: Sequence[int], *, quick: bool = False) -> Turn | None:
        """Where a turn is several decisions: some legal moves, and the bot's from there on."""
        return None

    def step(self, move: int) -> Turn | None:
        """The same for one move alone."""
        return None


def fact(code: str, text: str, **args: object) -> bot_pb2.Fact:
    return bot_pb2.Fact(code=code, text=text, args={key: str(args[key]) for key in args})


def event(code: str, text: str, seat: int | None = None, **args: object) -> game_pb2.Event:
    return game_pb2.Event(code=code, text=text, seat=seat, args={k: str(args[k]) for k in args})


def counted(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def whereabouts(chances: Sequence[float]) -> bot_pb2.Whereabouts:
    """From the chance of each hand and then of the deck."""
    return bot_pb2.Whereabouts(hands=chances[:-1], deck=chances[-1])
