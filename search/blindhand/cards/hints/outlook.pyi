from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from blindhand.search.model import Model
from blindhand.search.worker import Worker

class Outlook(Worker):
    rewards: NDArray[np.float32]
    scores: NDArray[np.float32]
    soon: NDArray[np.int32]
    at_the_end: NDArray[np.int32]
    places: NDArray[np.uint8]
    def __init__(
        self, model: Model, moves: Sequence[int], seed: int, most_playouts: int
    ) -> None: ...
