from blindhand.games.asking.ai.policy import Policy
from blindhand.games.asking.ai.seat_memory import SeatMemory
from blindhand.games.asking.belief.deal_sampler import DealSampler
from blindhand.games.asking.rules.state import State
from blindhand.learning.architecture import Architecture
from blindhand.learning.gradient import Gradient
from blindhand.learning.network import Network

def architecture() -> Architecture: ...

class DealLikelihood:
    def __init__(self, memory: SeatMemory, policy: Policy, network: Network) -> None: ...
    def tilt(self, by_rules: DealSampler) -> DealSampler: ...
    def learn(
        self, by_rules: DealSampler, truth: State, seed: int, gradient: Gradient
    ) -> float: ...
