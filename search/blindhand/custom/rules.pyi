from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from blindhand.custom.calls import Calls
from blindhand.search.rules import Rules
from blindhand.search.sampler import Sampler
from blindhand.search.unfitted.rollouts import Heuristics

class CustomRules(Rules):
    def __init__(
        self, calls: Calls, players: int, first_moves: Sequence[str], view_changes_state: bool
    ) -> None: ...

class CustomSampler(Sampler):
    def __init__(self, rules: CustomRules, imagine: Callable[[Random], Any], seat: int) -> None: ...

class TableSampler(Sampler):
    def __init__(
        self, ours: CustomSampler, imaginer: Callable[[Any, int], Callable[[Random], Any]]
    ) -> None: ...

class CustomHeuristics(Heuristics):
    def __init__(self, rules: CustomRules) -> None: ...
