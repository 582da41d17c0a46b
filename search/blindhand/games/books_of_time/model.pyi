from collections.abc import Sequence

from blindhand.games.books_of_time.table import Table
from blindhand.games.books_of_time.value import Valuer
from blindhand.search.model import Model

class BooksOfTimeModel(Model):
    def __init__(
        self,
        view: Table,
        seat: int,
        valuer: Valuer,
        foresight: int,
        slack: float,
        turns_played_out: int,
    ) -> None: ...
    def imagine(self, seed: int) -> Table: ...
    def weigh(self, moves: Sequence[int]) -> list[float]: ...
    def immediate_gains(self, moves: Sequence[int], seed: int) -> list[float]: ...
    def rest_of_turn(self, first: int, most: int) -> tuple[list[int], bool]: ...
    def forecast(self, first: int, games: int, seed: int) -> list[float]: ...
