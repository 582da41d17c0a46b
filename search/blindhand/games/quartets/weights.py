"""The fitted policy and value: as weights.json holds them, and as the compiled structs do."""

import functools
from array import array
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

from blindhand.games.training import shipped_weights

_FEATURES = (
    *("always", "early", "late", "last_word"),
    *("reveals", "reveals_early", "reveals_late"),
    *("claimed", "on_offer", "secrets"),
)
POLICY_NAMES = tuple(
    f"holding_{held}.{feature}.{term}"
    for held in (1, 2, 3)
    for feature in _FEATURES
    for term in ("base", "slope", "sharp", "sure")
)
"""In the order of the Weights struct in policy.pxd."""

VALUE_WIDTH = 16


class Fit(NamedTuple):
    policy: bytes
    value: bytes


def value_rows(players: int) -> int:
    """As in the Network struct in value.pxd."""
    return 16 + 37 * players


def pack(numbers: Iterable[float]) -> bytes:
    return array("f", numbers).tobytes()


PLAIN_POLICY = pack(name.endswith("always.slope") for name in POLICY_NAMES)
"""Asks for the likeliest card."""


def write_value(value: bytes) -> dict[str, Any]:
    certainty, *units = (round(number, 3) for number in array("f", value))
    rows = [units[first : first + VALUE_WIDTH] for first in range(0, len(units), VALUE_WIDTH)]
    return {"certainty": certainty, "rows": rows}


def read_fit(weights: dict[str, Any]) -> Fit:
    policy, value = weights["policy"], weights["value"]
    return Fit(
        policy=pack(policy[name] for name in POLICY_NAMES),
        value=pack(chain([value["certainty"]], *value["rows"])),
    )


@functools.cache
def shipped_fits() -> dict[int, Fit]:
    """By the number of players."""
    shipped = shipped_weights("blindhand.games.quartets")
    return {players: read_fit(weights) for players, weights in shipped.items()}
