import numpy as np

from blindhand.learning.architecture import Architecture
from blindhand.learning.self_play import Examples, Experience, Schedule, SelfPlay


class Sums(SelfPlay):
    """Teaches a network to add two numbers. Its figures tell what it was made with."""

    architectures = {"sum": Architecture(("a", "b"), (16,), ("sum",))}  # noqa: RUF012
    schedule = Schedule(rounds=3, jobs=5, rates=(0.01, 0.001), batch=32)

    def __init__(self, players, components=""):
        self.players, self.components = players, components

    def play(self, networks, progress, seed):
        features = np.random.default_rng(seed).uniform(-1, 1, (16, 2)).astype(np.float32)
        return Experience(
            examples={"sum": Examples(features, features.sum(1, keepdims=True))},
            figures={"seats": sum(self.players), "name": len(self.components)},
        )
