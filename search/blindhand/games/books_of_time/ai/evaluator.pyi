from blindhand.games.books_of_time.ai.policy import Policy
from blindhand.games.books_of_time.rules.state import State
from blindhand.search.evaluator import Evaluator

class BooksOfTimeEvaluator(Evaluator):
    def __init__(self, view: State, seat: int, policy: Policy, turns: int) -> None: ...
