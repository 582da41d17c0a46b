from blindhand.games.asking.belief.deal_sampler import DealSampler
from blindhand.games.asking.rules.state import State
from blindhand.search.rules import Rules
from blindhand.search.sampler import Sampler

class AskingRules(Rules):
    def __init__(self, view: State) -> None: ...

class AskingSampler(Sampler):
    def __init__(self, view: State, seat: int, deals: DealSampler) -> None: ...
