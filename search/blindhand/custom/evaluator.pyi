from blindhand.custom.rules import CustomRules
from blindhand.search.evaluator import Evaluator

class CustomEvaluator(Evaluator):
    def __init__(self, rules: CustomRules, seat: int, learning_rate: float) -> None: ...
