import numpy as np
from numpy.typing import NDArray

from blindhand.games.books_of_time.components.component_tables import ComponentTables

OUTPUT_POINTS: int
SHAPES: dict[str, tuple[int, ...]]

class ValueNetwork:
    def __init__(self, compiled: ComponentTables, weights: NDArray[np.float32]) -> None: ...
