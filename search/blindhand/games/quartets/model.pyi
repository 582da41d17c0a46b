from blindhand.games.asking.deal_sampler import DealSampler
from blindhand.games.asking.state import State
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
    def __init__(self, view: State, seat: int, log: bytes, deals: DealSampler) -> None: ...
