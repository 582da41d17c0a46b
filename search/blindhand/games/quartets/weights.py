"""The names of the policy's weights, in the order of the Weights struct in policy.pxd."""

import functools

_FEATURES = ("always", "reveals", "reveals_early", "early", "claimed", "on_offer", "secrets")
NAMES = tuple(
    f"{term}.holding_{held}.{feature}"
    for term in ("base", "slope", "sure")
    for held in (1, 2, 3)
    for feature in _FEATURES
)

GREEDY = tuple(float(name.startswith("slope") and name.endswith("always")) for name in NAMES)
"""Weights that ask for the likeliest card."""


@functools.cache
def policy_weights(players: int) -> tuple[float, ...]:
    return GREEDY
