"""A game as a learner sees it: the features that its networks read, a row for each action."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


class Observer(Protocol):
    """Follows a game in compiled code, changing in place. Made from a view, it can only observe."""

    @property
    def features(self) -> Sequence[str]: ...

    @property
    def actions(self) -> int:
        """How many there are, legal or not."""

    @property
    def to_move(self) -> int | None: ...

    def legal_moves(self) -> dict[int, int]:
        """The Position's move for each legal action."""

    def observe(self, rows: NDArray[np.float32], mask: NDArray[np.int8]) -> None:
        """Fills in the legal actions' entries, from what the seat to move can see."""

    def play(self, move: int) -> None:
        """The move must be legal."""

    def scores(self) -> list[int]: ...

    def leaders(self) -> list[int]:
        """The seats that would share the win if the game ended now."""
