"""Each fuzzing target's share of the inputs, the slowest first. The games get over half."""

SHARES = {
    "books-of-time": 0.10,
    "quartetnary": 0.20,
    "go-fish": 0.20,
    "crazy-eights": 0.04,
    "hearts": 0.01,
    "documents": 0.35,
    "weights": 0.10,
}
