from blindhand.games.go_fish.position import GoFishPosition
from blindhand.games.go_fish.reading import Reading
from blindhand.games.go_fish.walk import Walk
from blindhand.search.model import Model

class GoFishModel(Model):
    whim: float
    def __init__(
        self, view: GoFishPosition, reading: Reading, walk: Walk, weights: bytes
    ) -> None: ...
    def random_books(self, seed: int, plainly: bool) -> list[int]: ...
