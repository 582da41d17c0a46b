from collections.abc import Sequence

from blindhand.games.asking.ai.policy import Policy
from blindhand.games.asking.ai.styles import Style
from blindhand.games.asking.ai.value import Value
from blindhand.games.asking.rules.state import Setup
from blindhand.learning.architecture import Floats

class Episodes:
    decisions: float
    entropy: float
    reads: float
    read_gain: float
    surprise: float
    def __init__(
        self, policy: Policy, value: Value, seed: int, entropy_bonus: float = 0
    ) -> None: ...
    def gradients(self) -> dict[str, Floats]: ...
    def last_game(self) -> tuple[bytes, list[int]]: ...
    def play(
        self, setup: Setup, styles: Sequence[Style], deal_seed: int, learns: bool
    ) -> list[tuple[float, float]]: ...
