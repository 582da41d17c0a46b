"""This part explains moves. Without it, a hint still has ranked moves and win chances."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from blindhand.games.game import Belief, Position
from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.v1 import bot_pb2, game_pb2, referee_pb2


class AdviceOptions(NamedTuple):
    """An adviser is told these besides the view."""

    seed: int
    samples: int
    """It can afford this many determinizations for one table of odds."""

    seats: SeatNames = UNNAMED

    is_late: Callable[[], bool] = lambda: False
    """This says whether the call's time is up, or it has been stopped."""

    are_odds_late: Callable[[], bool] = lambda: False
    """This says so of the part of that time which the table of odds may take from the search."""


class Contrast(NamedTuple):
    """A Contrast asks what one legal move changes against another."""

    move: int
    other: int
    is_better: bool
    points: float | None
    """The search expects the move to score this much more than the other, if it tried both."""

    is_close_look: bool = True
    """Whether the answer is worth playouts of its own."""


class Adviser:
    """An Adviser explains one seat's view. It is made from that alone, so it tells no secret.

    This base class has nothing to say. Override what the game can answer.
    """

    def belief(self) -> list[bot_pb2.CardBelief]:
        """Returns the odds of where each unseen card is."""
        return []

    def facts(self, move: int) -> list[bot_pb2.Fact]:
        """Lists what bears on a legal move, weightiest first. Each is true whatever is hidden."""
        return []

    def contrast(self, pair: Contrast) -> list[bot_pb2.Fact]:
        """Gives reasons that, unlike `facts`, are estimates, as from playouts."""
        return []

    def success_chance(self, move: int) -> float | None:
        """Returns the chance that a legal move works, or None if it cannot fail."""
        return None

    def likeness(self, move: int) -> Hashable:
        """Returns a key that symmetric moves share, so that they are weighed only once."""
        return move

    def listed(self, move: int) -> int:
        """Returns the move in `legal_moves` that stands for one which `read_move` accepted."""
        return move


class AdvisingBelief(Belief):
    seconds_to_explain = 0.0
    """Its adviser's first contrast goes on for about so long after it is told that it is late."""

    @abstractmethod
    def adviser(self, options: AdviceOptions) -> Adviser:
        """Returns what explains one hint or review to this seat."""


class PreviewPosition(Position):
    """ListMoves calls these on the view of the seat to move, when it is asked to explain."""

    @abstractmethod
    def preview(self, move: int) -> game_pb2.Preview:
        """Says what a legal move would do."""

    @abstractmethod
    def closed_moves(self) -> list[referee_pb2.ClosedMove]:
        """Lists the moves that a player may reach for but cannot make, each with the reason."""


def fact(code: str, text: str, **args: object) -> bot_pb2.Fact:
    return bot_pb2.Fact(code=code, text=text, args={key: str(args[key]) for key in args})


def event(code: str, text: str, seat: int | None = None, **args: object) -> game_pb2.Event:
    return game_pb2.Event(code=code, text=text, seat=seat, args={k: str(args[k]) for k in args})


def counted(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def whereabouts(chances: Sequence[float]) -> bot_pb2.Whereabouts:
    """`chances` has an entry for each hand, and then one for the deck."""
    return bot_pb2.Whereabouts(hands=chances[:-1], deck=chances[-1])
