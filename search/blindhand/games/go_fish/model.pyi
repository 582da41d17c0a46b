from blindhand.games.asking.deal_sampler import DealSampler
from blindhand.games.asking.reading import Reading
from blindhand.games.asking.state import State
from blindhand.search.evaluator import Evaluator
from blindhand.search.model import SearchSettings
from blindhand.search.rules import Rules
from blindhand.search.sampler import Sampler

SETTINGS: SearchSettings

class GoFishRules(Rules):
    def __init__(self, players: int) -> None: ...

class GoFishEvaluator(Evaluator):
    def __init__(self, weights: bytes, noise: float) -> None: ...

class GoFishSampler(Sampler):
    def __init__(
        self, view: State, seat: int, reading: Reading, deals: DealSampler, doubt: float
    ) -> None: ...
    def random_books(self, seed: int, plainly: bool) -> list[int]: ...
