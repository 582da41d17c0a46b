from blindhand.games.asking.ai.policy import Policy
from blindhand.games.asking.logs.reading import Reading

class SeatMemory:
    seat: int
    chances: list[list[float]]
    def __init__(self, reading: Reading, seat: int, policy: Policy) -> None: ...
    def type_chances(self) -> list[tuple[float, float]]: ...
