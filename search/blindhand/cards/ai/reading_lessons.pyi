from blindhand.learning.gradient import Gradient

class ReadingLessons:
    whereabouts: Gradient
    hands: Gradient
    cards: int
    gain: float
