from blindhand.cards.runtime.kinship import Kinship

HAND_UNITS: int

class Reading:
    def __init__(self, kinship: Kinship, trust: float = 1) -> None: ...
