"""One result of `blindhand bench --service`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    subject: str
    value: float
    unit: str
    detail: str


def percentile_99(values: Sequence[float]) -> float:
    """By nearest rank, so of fewer than a hundred it is the greatest."""
    return sorted(values)[math.ceil(0.99 * len(values)) - 1]
