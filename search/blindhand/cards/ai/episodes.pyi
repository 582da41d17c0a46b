from collections.abc import Mapping

from blindhand.cards.ai.player import Player
from blindhand.cards.ai.reader import Reader
from blindhand.cards.ai.reading_lessons import ReadingLessons
from blindhand.learning.gradient import Gradient
from blindhand.learning.network import Network

class Episodes:
    work: int
    games: int
    moves: int
    choices: int
    score: float
    entropy: float
    value_error: float
    lessons: ReadingLessons
    def __init__(
        self,
        networks: Mapping[str, Network],
        seed: int,
        pull: float,
        cost_of_a_move: float,
        trust_in_the_critic: float,
    ) -> None: ...
    def play(self, player: Player, reader: Reader, most_moves: int) -> None: ...
    @property
    def gradients(self) -> dict[str, Gradient]: ...
