"""What the author of a game writes."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import Any


class CustomGame(ABC):
    """A game's rules. States and views are JSON data, moves are strings, and seats count from 0.

    One instance serves every table, so all that a game remembers belongs in its state. Only `play`
    may change a state, and all chance must come from the `rng` that a method is given.
    """

    id: str
    """What requests and commands call it, such as "crazy-eights"."""

    player_counts: Collection[int]
    """Such as range(2, 6). At most 8."""

    name: str = ""
    """For people. Default: made from `id`. The class's docstring is the description."""

    teams: Sequence[Sequence[int]] = ()
    """Seats that always score alike, such as [[0, 2], [1, 3]]. The arena seats a bot on a whole
    team. The search needs only their equal scores."""

    is_open: bool = False
    """Tells `blindhand check` that every seat is meant to see the whole state."""

    move_cap: int = 2000
    """A game or a playout that lasts this many moves is stopped. If many are, the call fails."""

    playouts: int = 1000
    """The expert's budget. Each lower level has a quarter of the one above it."""

    win_weight: float = 1
    """At 1 the bot plays to come first, and points only break near ties. A game that is played
    for points, such as one hand of many, says 0, or a number in between for a blend."""

    horizon: int = 20
    """If the game has a `value`: how many moves a playout lasts before that is asked."""

    @abstractmethod
    def deal(self, players: int, rng: Random) -> Any:
        """A full state at the first decision. Further parameters with defaults are its options."""

    @abstractmethod
    def to_move(self, state: Any) -> int | None:
        """The seat that must decide, or None at the end."""

    @abstractmethod
    def moves(self, state: Any) -> Sequence[str]:
        """What that seat may do: at least one move, resting only on what it sees."""

    @abstractmethod
    def play(self, state: Any, move: str, rng: Random) -> None:
        """Changes the state in place, up to the next decision."""

    @abstractmethod
    def scores(self, state: Any) -> Sequence[float] | None:
        """One a seat; higher is better. Before the end: the scores so far, or None."""

    @abstractmethod
    def view(self, state: Any, seat: int | None) -> Any:
        """All that a seat may see and remember, and nothing else. None is a spectator."""

    @abstractmethod
    def imagine(self, view: Any, seat: int, rng: Random) -> Any:
        """A new full state that has this view, with what the seat cannot see drawn at random."""

    # All that follows is optional, and is used only where a game has its own.

    def winners(self, state: Any) -> Sequence[int]:
        """Who has won a finished game, if that is not simply the highest score. May be nobody."""
        raise NotImplementedError

    def prior(self, state: Any, moves: Sequence[str]) -> Sequence[float]:
        """A weight for each move, higher for the likelier, from what the mover sees."""
        raise NotImplementedError

    def playout_move(self, state: Any, moves: Sequence[str], rng: Random) -> str:
        """A quick, sensible choice among two or more moves, from what the mover sees."""
        raise NotImplementedError

    def value(self, state: Any) -> Sequence[float]:
        """An estimate of the final scores. It may read the whole state."""
        raise NotImplementedError

    def label(self, view: Any, move: str) -> str:
        """A move in words, for the seat that may make it."""
        raise NotImplementedError

    def reasons(self, view: Any, move: str) -> Sequence[str]:
        """Sentences for a hint on what speaks for or against a move."""
        raise NotImplementedError

    def announce(self, state: Any, move: str) -> str:
        """What everyone sees of a move that is about to be played, such as "passes a card"."""
        raise NotImplementedError

    def sampler(self, view: Any, seat: int) -> Callable[[Random], Any]:
        """A faster `imagine`, for a game that has work to do only once for each view."""
        raise NotImplementedError

    def observation(self, state: Any, seat: int) -> Any:
        """A faster `view` for the search's tree: JSON data for what the last move showed a seat."""
        raise NotImplementedError

    def copy(self, state: Any) -> Any:
        """A copy that `play` can change without changing the original."""
        raise NotImplementedError

    def to_json(self, state: Any) -> Any:
        """For a state that is an object of your own. It also needs `from_json` and `copy`."""
        raise NotImplementedError

    def from_json(self, data: Any) -> Any:
        raise NotImplementedError


METHODS = tuple(
    name for name, member in vars(CustomGame).items() if callable(member) and name[0] != "_"
)


def overrides(game: CustomGame, method: str) -> bool:
    return getattr(type(game), method) is not getattr(CustomGame, method)


def parameters_of(method: str) -> list[str]:
    return list(inspect.signature(getattr(CustomGame, method)).parameters)


def has_own(game: CustomGame, method: str) -> bool:
    """Not if what it has of that name cannot be called as the method is."""
    try:
        inspect.signature(getattr(game, method)).bind(*parameters_of(method)[1:])
    except TypeError:
        return False
    return overrides(game, method) and not inspect.iscoroutinefunction(getattr(game, method))
