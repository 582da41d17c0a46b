"""This part is for games whose states have a public log, which a host may have got wrong.

Such a game honours `lenient_log` in `Game.decode` and `Position.believe`.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from blindhand.games.game import Belief, Game, Position
from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.v1 import bot_pb2, game_pb2


class FoundRules(NamedTuple):
    rules: dict[str, Any]
    """These are the house rules, as JSON data."""

    exceptions: list[int]
    """These are the indexes of the states that are untrue even by those rules."""

    open: dict[str, list[Any]]
    """These rules, by their JSON names, would fit the states with any of these values."""


class LogGame(Game):
    @abstractmethod
    def find_rules(
        self, states: Sequence[game_pb2.GameState], moves: Sequence[game_pb2.Move]
    ) -> FoundRules | None:
        """Finds house rules, if there are any, by which most of a host's states are true.

        `moves` must be legal by them too, one after another from the first state.
        """


class LogPosition(Position):
    @abstractmethod
    def check_log(self) -> None:
        """Raises unless the log can have led to what is known here. Decoding does not check it."""


class LogBelief(Belief):
    zone_sizes: Sequence[int]
    """These are the sizes of each hand and then the deck, which a state may leave to its log."""

    @abstractmethod
    def log_warnings(self, seats: SeatNames = UNNAMED) -> list[bot_pb2.LogWarning]:
        """Lists the faults that a lenient reading of the log worked around."""

    @property
    def warnings(self) -> list[str]:
        """These are the same faults in the same order, as text."""
        return [
            f"log[{each.event}]: {each.text}" if each.HasField("event") else each.text
            for each in self.log_warnings()
        ]
