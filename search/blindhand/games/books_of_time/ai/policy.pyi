from blindhand.games.books_of_time.ai.value import Value

UNCONSIDERED: int
WHOLE_GAME: int

class Policy:
    def __init__(
        self, value: Value, foresight: int = ..., counter_seed: int | None = None
    ) -> None: ...
    @property
    def value(self) -> Value: ...
