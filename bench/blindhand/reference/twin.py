"""What every game's twin offers."""

from collections.abc import Hashable, Sequence
from typing import Any, Protocol, Self

from blindhand.v1 import game_pb2


class Twin(Protocol):
    """A game in progress, built from a referee's full state. It shares no rule with games/."""

    def __init__(self, state: game_pb2.GameState) -> None: ...

    @property
    def to_move(self) -> int | None: ...

    def copy(self) -> Self: ...

    def legal_moves(self) -> Sequence[Hashable]: ...

    def notation(self, move: Any) -> str: ...

    def play(self, move: Any) -> None: ...

    def scores(self) -> list[int]: ...

    def winners(self) -> list[int]: ...
