from blindhand.cards.ai.player import Player
from blindhand.cards.runtime.table import Table
from blindhand.search.evaluator import Evaluator
from blindhand.search.sampler import Sampler

class FittedEvaluator(Evaluator):
    def __init__(self, player: Player, seat: int, horizon: int, temperature: float) -> None: ...

class ReadingSampler(Sampler):
    def __init__(
        self, sampler: Sampler, player: Player, witness: Table, choices: int, trust: float
    ) -> None: ...
