from collections.abc import Sequence

from blindhand.search.model import Model
from blindhand.search.worker import Worker

class TurnPlanner(Worker):
    def __init__(self, model: Model, first_moves: Sequence[int], nodes: int) -> None: ...
