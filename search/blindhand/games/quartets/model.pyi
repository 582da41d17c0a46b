from collections.abc import Sequence

from blindhand.games.quartets.state import State
from blindhand.games.quartets.walk import Walk
from blindhand.search.model import Model

class QuartetsModel(Model):
    def __init__(
        self, view: State, seat: int, start: int, walk: Walk, weights: Sequence[float]
    ) -> None: ...
    def whereabouts(self, worlds: int, seed: int) -> list[list[float]]: ...
    def imagine(self, seed: int) -> State: ...
