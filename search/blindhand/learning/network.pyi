from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from blindhand.learning.architecture import Architecture, Floats

FIXED_ONE: int
MAX_WEIGHT: int

class Network:
    architecture: Architecture
    parameters: Floats
    inputs: int
    width: int
    outputs: int
    runs_in_fixed_point: bool
    def __init__(self, architecture: Architecture, parameters: Floats) -> None: ...
    def predict(self, features: Floats) -> Floats: ...
    def predict_fixed(self, rows: NDArray[np.int16], batch: int) -> Floats: ...

def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]: ...
