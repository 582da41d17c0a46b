from collections.abc import Sequence

from blindhand.games.books_of_time.ai.policy import Policy
from blindhand.games.books_of_time.ai.value import Value
from blindhand.games.books_of_time.rules.state import State
from blindhand.learning.architecture import Floats
from blindhand.search.evaluator import Evaluator
from blindhand.search.rules import Rules
from blindhand.search.sampler import Sampler

class TurnRules(Rules):
    def __init__(self, view: State) -> None: ...

class TurnStart(Sampler):
    def __init__(self, view: State, settled: Sequence[int] = ()) -> None: ...
    @property
    def is_last_turn(self) -> bool: ...
    def legal_moves(self) -> list[int]: ...
    def certain_part(self, line: Sequence[int]) -> tuple[int, int, bool]: ...
    def describe_along(self, line: Sequence[int], value: Value, rows: Floats) -> list[int]: ...

class TurnEvaluator(Evaluator):
    def __init__(
        self, policy: Policy, start: TurnStart, points_a_logit: float, denial: float
    ) -> None: ...
