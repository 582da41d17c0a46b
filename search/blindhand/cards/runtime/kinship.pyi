from collections.abc import Sequence

from blindhand.cards.runtime.machine import Machine

class Kinship:
    def __init__(
        self, machine: Machine, ranks: Sequence[int], rank_classes: Sequence[int]
    ) -> None: ...
