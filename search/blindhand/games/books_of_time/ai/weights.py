"""The value network's weights as one string, which can sit in a component file."""

import base64
import binascii
import functools
import math
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.books_of_time.ai.value import SHAPES, ValueNetwork
from blindhand.games.books_of_time.components.component_set import ComponentSet
from blindhand.games.training import shipped_weights

Floats = NDArray[np.float32]

FEATURES_VERSION = 1
COUNT = sum(math.prod(shape) for shape in SHAPES.values())
_PREFIX = f"v{FEATURES_VERSION}:"
_STORED = np.dtype("<f2")
_NETWORKS: WeakKeyDictionary[ComponentSet, ValueNetwork] = WeakKeyDictionary()


def write_weights(weights: Floats) -> str:
    return _PREFIX + base64.b64encode(weights.astype(_STORED).tobytes()).decode()


def read_weights(text: str) -> Floats:
    if not text.startswith(_PREFIX):
        cause = f"must begin with {_PREFIX!r}; `blindhand tune` makes weights for this version"
        raise InvalidArgumentError("weights", cause)
    try:
        stored = base64.b64decode("".join(text.removeprefix(_PREFIX).split()), validate=True)
    except (binascii.Error, ValueError):
        stored = b""
    if len(stored) == COUNT * _STORED.itemsize:
        weights = np.frombuffer(stored, _STORED).astype(np.float32)
        if np.isfinite(weights).all():
            return weights
    raise InvalidArgumentError("weights", "damaged or cut short; copy the whole string again")


@functools.cache
def shipped() -> Floats:
    """Seats hardly touch each other's game, so the fit for two players serves three and four."""
    return read_weights(shipped_weights(__package__)[2])


def network_of(components: ComponentSet) -> ValueNetwork:
    """With the set's own weights if it has any. Raises if they are damaged."""
    if (network := _NETWORKS.get(components)) is None:
        own = components.message.weights
        network = ValueNetwork(components.compiled, read_weights(own) if own else shipped())
        _NETWORKS[components] = network
    return network
