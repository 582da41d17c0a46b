from collections.abc import Sequence
from typing import Any

from blindhand.cards.runtime.machine import Machine

UNKNOWN: int

class History:
    def __init__(
        self, machine: Machine, seat: int, entries: Sequence[Any], last_turn: int
    ) -> None: ...
    @property
    def machine(self) -> Machine: ...
    @property
    def seat(self) -> int: ...
    def witness_game(self) -> list[tuple[int | None, list[int]]]: ...
