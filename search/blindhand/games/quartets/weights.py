"""The fitted policy and value: as weights.json holds them, and as the compiled structs do."""

import functools
from array import array
from collections.abc import Iterable
from itertools import chain, product
from typing import Any, NamedTuple

from blindhand.games.training import shipped_weights

_FEATURES = (
    *("always", "early", "late", "last_word"),
    *("reveals", "reveals_early", "reveals_late"),
    *("claimed", "on_offer", "secrets"),
)
# In the order of the Weights struct in policy.pxd.
_LAYOUT = list(product(range(3), _FEATURES, ("base", "slope", "sharp", "sure")))
POLICY_NAMES = tuple(f"holding_{held + 1}.{feature}.{term}" for held, feature, term in _LAYOUT)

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

_EAGERNESS = {"always.slope": (10, 10, 10), "always.base": (0, 1, 2)}  # by cards held
EAGER_POLICY = pack(
    _EAGERNESS.get(f"{feature}.{term}", (0, 0, 0))[held] for held, feature, term in _LAYOUT
)
"""As a casual player does: a likely card, and rather for a set that is nearly complete."""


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
