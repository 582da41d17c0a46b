import numpy as np
from numpy.typing import NDArray

from blindhand.games.books_of_time.ai.value import ValueNetwork
from blindhand.games.books_of_time.rules.state import State

class SelfPlay:
    def __init__(self, network: ValueNetwork, room: int, temperature: float, seed: int) -> None: ...
    def play(self, state: State) -> list[int]: ...
    def collected(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
