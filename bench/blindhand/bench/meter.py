"""Adding up work that is timed in slices."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Argument = TypeVar("Argument")


@dataclass
class Meter:
    done: int = 0
    seconds: float = 0

    def add(self, done: int, seconds: float) -> None:
        self.done += done
        self.seconds += seconds

    def time(self, work: Callable[[Argument], int], argument: Argument) -> None:
        """Adds what some work gets done, by the thread's CPU clock."""
        began = time.thread_time()
        done = work(argument)
        self.add(done, time.thread_time() - began)

    def rate(self) -> float:
        return self.done / self.seconds
