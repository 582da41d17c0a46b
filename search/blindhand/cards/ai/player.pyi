from collections.abc import Mapping, Sequence
from typing import Any

from blindhand.cards.ai.features import Features
from blindhand.cards.runtime.table import Table
from blindhand.learning.architecture import Floats
from blindhand.learning.network import Network

class Player:
    def __init__(
        self, features: Features, networks: Mapping[str, Network], first_card: int, aims: Any
    ) -> None: ...
    def logits(self, table: Table, moves: Sequence[int]) -> list[float]: ...
    def read(self, witness: Table, seat: int, trust: float) -> Floats: ...
