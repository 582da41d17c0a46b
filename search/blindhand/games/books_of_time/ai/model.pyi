from blindhand.games.books_of_time.rules.state import State
from blindhand.search.rules import Rules
from blindhand.search.sampler import Sampler

class BooksOfTimeRules(Rules):
    def __init__(self, view: State) -> None: ...

class BooksOfTimeSampler(Sampler):
    def __init__(self, view: State, seat: int) -> None: ...
    def imagine(self, seed: int) -> State: ...
