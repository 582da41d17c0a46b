"""A learner sees a game as the features that its networks read, with a row for each action."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


class Observer(Protocol):
    """An Observer follows a game in compiled code, and gives a row of features for each action.

    It changes in place. One that was made from a view can observe, but not play.
    """

    @property
    def features(self) -> Sequence[str]:
        """These are the names of a row's columns."""

    @property
    def actions(self) -> int:
        """There are this many actions, legal or not."""

    @property
    def to_move(self) -> int | None: ...

    def legal_moves(self) -> dict[int, int]:
        """Maps each legal action to the Position's move."""

    def observe(self, rows: NDArray[np.float32], mask: NDArray[np.int8]) -> None:
        """Fills in the legal actions' entries, from what the seat to move can see."""

    def play(self, move: int) -> None:
        """The move must be legal."""

    def scores(self) -> list[int]: ...

    def leaders(self) -> list[int]:
        """Returns the seats that would share the win if the game ended now."""
