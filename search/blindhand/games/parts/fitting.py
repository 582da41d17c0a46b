"""This part is for learning: `blindhand tune` fits networks, and PettingZoo reads features."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.game import Game, Position
from blindhand.games.observer import Observer
from blindhand.learning.self_play import SelfPlay


class FittedGame(Game):
    tables_fitted_together: ClassVar[Sequence[Sequence[int]]]
    """Each of these groups of player counts shares one set of weights."""

    @abstractmethod
    def self_play(self, players: Sequence[int], components: str = "") -> SelfPlay:
        """Returns the games from which the networks learn, at tables of these sizes.

        `components` names a loaded set to fit to, where the weights depend on one.
        """

    def most_players(self, components: str = "") -> int:
        """Returns the largest table that a loaded deck or set is enough for."""
        return max(self.player_counts)


class ObservablePosition(Position):
    @abstractmethod
    def start_observer(self) -> Observer:
        """Starts an Observer here. This is a full position, or the view of the seat to move."""


def observer_of(position: Position) -> Observer:
    """Raises, as for bad input, if the position's game lacks this part."""
    if not isinstance(position, ObservablePosition):
        raise InvalidArgumentError("game", "this game has no features to learn from")
    return position.start_observer()
