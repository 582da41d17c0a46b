"""Each fuzzing target's share of the inputs, the slowest first. The games get over half."""

SHARES = {
    "weights-in-a-game": 0.001,
    "books-of-time": 0.06,
    "quartetnary": 0.18,
    "go-fish": 0.21,
    "crazy-eights": 0.015,
    "hearts": 0.01,
    "courtiers": 0.02,
    "scopa": 0.01,
    "documents": 0.4,
    "weights": 0.094,
}
