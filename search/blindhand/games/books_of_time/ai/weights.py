"""The value network of a component set: its own, or the one that is shipped."""

import functools
from weakref import WeakKeyDictionary

from blindhand.games.books_of_time.ai import older_weights
from blindhand.games.books_of_time.ai.value import ARCHITECTURE, Value
from blindhand.games.books_of_time.components.component_set import ComponentSet
from blindhand.learning import weights_file
from blindhand.learning.network import Network

ARCHITECTURES = {"value": ARCHITECTURE}

_VALUES: WeakKeyDictionary[ComponentSet, Value] = WeakKeyDictionary()


def read_weights(text: str) -> Network:
    if (text := "".join(text.split())).startswith(older_weights.PREFIXES):
        return older_weights.migrate(text)
    return weights_file.unpack(text, ARCHITECTURES)["value"]


@functools.cache
def shipped() -> Network:
    """One fit serves every table size."""
    return weights_file.shipped(__package__, ARCHITECTURES)[2]["value"]


def value_of(components: ComponentSet) -> Value:
    """Raises if the set has weights, and they are damaged."""
    if (value := _VALUES.get(components)) is None:
        own = components.message.weights
        value = Value(components.compiled, read_weights(own) if own else shipped())
        _VALUES[components] = value
    return value
