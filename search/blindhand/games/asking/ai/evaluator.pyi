from collections.abc import Sequence

from blindhand.games.asking.ai.model import AskingRules, AskingSampler
from blindhand.games.asking.ai.policy import Policy
from blindhand.games.asking.ai.seat_memory import SeatMemory
from blindhand.games.asking.ai.styles import Style
from blindhand.games.asking.ai.value import Value
from blindhand.games.asking.belief.deal_sampler import DealSampler
from blindhand.games.asking.rules.state import State
from blindhand.search.evaluator import Evaluator

class GuidedRules(AskingRules): ...

class GuidedSampler(AskingSampler):
    def __init__(self, view: State, memory: SeatMemory, deals: DealSampler) -> None: ...

class AskingEvaluator(Evaluator):
    def __init__(
        self,
        policy: Policy,
        value: Value,
        memory: SeatMemory,
        style: Style,
        horizon: int,
        is_for_figures: bool = False,
    ) -> None: ...
    def logits(self, moves: Sequence[int], seed: int) -> list[float]: ...
