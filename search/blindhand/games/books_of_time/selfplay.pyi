import numpy as np
from numpy.typing import NDArray

from blindhand.games.books_of_time.table import Table
from blindhand.games.books_of_time.value import Valuer

class SelfPlay:
    def __init__(self, valuer: Valuer, room: int, temperature: float, seed: int) -> None: ...
    def play(self, table: Table) -> list[int]: ...
    def collected(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
