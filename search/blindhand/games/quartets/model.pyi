from blindhand.games.quartets.state import State
from blindhand.games.quartets.walk import Walk
from blindhand.games.quartets.weights import Fit
from blindhand.search.evaluator import Evaluator
from blindhand.search.model import SearchSettings
from blindhand.search.rules import Rules
from blindhand.search.sampler import Sampler

SETTINGS: SearchSettings

class QuartetsRules(Rules):
    def __init__(self, view: State) -> None: ...

class QuartetsEvaluator(Evaluator):
    def __init__(self, view: State, sampler: QuartetsSampler, fit: Fit) -> None: ...

class QuartetsSampler(Sampler):
    def __init__(self, view: State, seat: int, start: int, walk: Walk) -> None: ...
    def whereabouts(self, worlds: int, seed: int) -> list[list[float]]: ...
    def imagine(self, seed: int) -> State: ...
