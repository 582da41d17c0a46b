from collections.abc import Mapping

from blindhand.cards.ai.features import Features
from blindhand.cards.belief.reading import Reading
from blindhand.cards.runtime.table import Table
from blindhand.learning.network import Network

class Reader:
    def __init__(self, features: Features, networks: Mapping[str, Network]) -> None: ...
    def read(self, witness: Table, seat: int, trust: float) -> Reading: ...
