import numpy as np
from numpy.typing import NDArray

from blindhand.games.books_of_time.kit import CompiledKit

OUTPUT_POINTS: int
SHAPES: dict[str, tuple[int, ...]]

class Valuer:
    def __init__(self, compiled: CompiledKit, weights: NDArray[np.float32]) -> None: ...
