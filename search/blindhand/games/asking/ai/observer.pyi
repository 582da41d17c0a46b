from blindhand.games.asking.reading import Reading
from blindhand.games.observer import Observer

class AskingObserver(Observer):
    def __init__(self, reading: Reading) -> None: ...
