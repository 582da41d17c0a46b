from collections.abc import Mapping, Sequence
from typing import Any

from blindhand.cards.ai.features import Features
from blindhand.cards.runtime.table import Table
from blindhand.learning.network import Network

class Player:
    def __init__(self, features: Features, networks: Mapping[str, Network], aims: Any) -> None: ...
    def logits(self, table: Table, moves: Sequence[int]) -> list[float]: ...
