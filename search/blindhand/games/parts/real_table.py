"""This part lets the referee follow a game at a real table, where nobody knows every secret."""

from abc import abstractmethod
from typing import Any, Self

from blindhand.games.game import Position


class RealTablePosition(Position):
    @abstractmethod
    def after_seeing(self, move: int, turned_up: Any) -> Self:
        """Plays a legal move on a view or a full position.

        `turned_up` is ApplyMoveRequest's field of that name, and says what came to light. Raises
        if it lacks something that this position does not know, or contradicts what it does.
        """
