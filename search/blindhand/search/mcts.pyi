from collections.abc import Sequence

from blindhand.search.model import Model
from blindhand.search.root_selection import RootSelection
from blindhand.search.worker import Worker

class Mcts(Worker):
    def __init__(
        self, model: Model, first_moves: Sequence[int], seed: int, nodes: int, root: RootSelection
    ) -> None: ...
    @property
    def root(self) -> RootSelection: ...
    def reopen(self) -> None: ...
    def stop_exploring(self) -> None: ...
