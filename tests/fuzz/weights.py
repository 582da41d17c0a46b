"""The fuzzing targets for weights: files, packed strings, and the kernels that then run them."""

import base64
import functools
import random

import numpy as np

from blindhand.games.books_of_time.ai import weights as books_weights
from blindhand.learning import weights_file
from blindhand.learning.architecture import Architecture
from blindhand.learning.network import FIXED_ONE, Network
from tests.fuzz import targets

# Small, and with sizes that do not fill a vector.
SHAPES = [
    Architecture(tuple("abcdefghij"[:inputs]), hidden, tuple("xyz"[:outputs]), parts)
    for inputs, hidden, outputs, parts in (
        (2, (16,), 1, 1),
        (10, (32, 16), 3, 1),
        (3, (16, 16), 2, 3),
    )
]
AS_FILE = range(128, 256)
EXTREMES = b"\xff\x7b\xff\xfb\x01\x00"  # the largest, the lowest and the tiniest 16-bit floats


def seeds():
    rng = np.random.default_rng(0)
    for number, shape in enumerate(SHAPES):
        yield bytes([number]) + shape.random_parameters(rng).astype("<f2").tobytes()[:200]
    packed = _packed({"net": SHAPES[0]}, b"\x00\x3c")
    fit = weights_file.StoredFit([2, 3], {100: {"win": 0.5}}, packed)
    file = weights_file.WeightsFile(weights_file.VERSION, "go-fish", "tune", [fit])
    yield bytes([AS_FILE[0]]) + file.text().encode()


def try_weights(data):
    """The first byte says what the rest is: a file, or parameters to repeat as far as needed."""
    kind, rest = data[0], data[1:] or b"\0"
    shape = SHAPES[0 if kind in AS_FILE else kind % len(SHAPES)]
    try:
        if kind in AS_FILE:
            text = weights_file.read_weights_file(rest).fit_for(2).weights
        else:
            text = _packed({"net": shape}, rest)
        network = weights_file.unpack(text, {"net": shape})["net"]
    except targets.REFUSALS as error:
        targets.check_refusal(error)
        return False
    rng = random.Random(data)
    rows = np.frombuffer(rng.randbytes(shape.parts * len(shape.features) * rng.randint(1, 9)), "u1")
    rows = rows.reshape(-1, len(shape.features)) / 255
    assert np.isfinite(network.predict(rows)).all()
    if shape.parts == 1:
        network.predict_fixed((rows * FIXED_ONE).astype(np.int16), rng.randint(1, 9))
    return True


def try_in_a_game(data):
    """A target of its own: it is slow, and reaches so much code that it would fill the corpus."""
    components = _default_set()
    components.weights = _packed(books_weights.ARCHITECTURES, data)
    return targets.exercise("books-of-time", "Components", components)


@functools.cache
def _default_set():
    return targets.GAMES["books-of-time"].describe().components[0].books_of_time


def _packed(architectures, pattern):
    size = 2 * sum(each.size for each in architectures.values())
    body = (pattern * (size // len(pattern) + 1))[:size]
    return _prefix(tuple(architectures.items())) + base64.b64encode(body).decode()


@functools.cache
def _prefix(architectures):
    zeros = {name: Network(each, np.zeros(each.size)) for name, each in architectures}
    return weights_file.pack(zeros).rpartition(":")[0] + ":"
