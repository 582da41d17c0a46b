from collections.abc import Sequence

from blindhand.games.books_of_time.ai.value import ValueNetwork
from blindhand.games.books_of_time.rules.state import State
from blindhand.search.evaluator import Evaluator
from blindhand.search.model import SearchSettings
from blindhand.search.rules import Rules
from blindhand.search.sampler import Sampler

class BooksOfTimeRules(Rules):
    def __init__(self, view: State) -> None: ...

class BooksOfTimeSampler(Sampler):
    def __init__(self, view: State, seat: int) -> None: ...
    def imagine(self, seed: int) -> State: ...

class BooksOfTimeEvaluator(Evaluator):
    def __init__(
        self,
        view: State,
        seat: int,
        network: ValueNetwork,
        foresight: int,
        slack: float,
        turns_played_out: int,
    ) -> None: ...
    @property
    def settings(self) -> SearchSettings: ...
    def weigh(self, moves: Sequence[int]) -> list[float]: ...
    def immediate_gains(self, moves: Sequence[int], seed: int) -> list[float]: ...
    def rest_of_turn(self, first: int, most: int) -> tuple[list[int], bool]: ...
    def forecast(self, first: int, games: int, seed: int) -> list[float]: ...
