import numpy as np
from numpy.typing import NDArray

from blindhand.cards.belief.history import History
from blindhand.cards.belief.reading import Reading
from blindhand.cards.runtime.table import Table
from blindhand.search.sampler import Sampler

class CardSampler(Sampler):
    def __init__(
        self, history: History, reading: Reading | None = None, is_coupled: bool = False
    ) -> None: ...

class Walk:
    def __init__(self, sampler: CardSampler, seed: int) -> None: ...
    def table(self) -> Table: ...
    def game(self) -> list[tuple[int | None, list[int]]]: ...
    def holdings(self, samples: int) -> NDArray[np.int32]: ...
