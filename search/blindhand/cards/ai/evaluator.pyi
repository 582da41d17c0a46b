from blindhand.cards.ai.player import Player
from blindhand.search.evaluator import Evaluator

class FittedEvaluator(Evaluator):
    def __init__(self, player: Player, seat: int, horizon: int, temperature: float) -> None: ...
