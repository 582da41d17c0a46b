from typing import Any

from blindhand.games.asking.rules.state import State

def movers_after(state: State) -> list[int]: ...

class Replay:
    def __init__(self, state: State, start: int) -> None: ...
    start: int
    first_ask: int
    start_sizes: list[int]
    first_sizes: list[int]
    has_sound_sizes: bool
    order_faults: list[tuple[Any, ...]]
    count_faults: list[tuple[Any, ...]]
    mover_fault: tuple[Any, ...]
    movers: list[int]
