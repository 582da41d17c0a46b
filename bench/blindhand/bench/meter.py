"""Adding up work that is timed in slices."""

from dataclasses import dataclass


@dataclass
class Meter:
    done: int = 0
    seconds: float = 0

    def add(self, done: int, seconds: float) -> None:
        self.done += done
        self.seconds += seconds

    def rate(self) -> float:
        return self.done / self.seconds
