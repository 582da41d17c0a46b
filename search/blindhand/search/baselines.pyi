from collections.abc import Sequence

from blindhand.search.model import Model
from blindhand.search.worker import Worker

class TextbookWorker(Worker): ...

class RandomWorker(Worker):
    def __init__(self, model: Model, first_moves: Sequence[int], seed: int) -> None: ...
    @property
    def total_score(self) -> float: ...
