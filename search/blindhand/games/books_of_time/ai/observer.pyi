from blindhand.games.books_of_time.ai.value import Value
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.observer import Observer

class BooksOfTimeObserver(Observer):
    def __init__(self, state: State, value: Value) -> None: ...
