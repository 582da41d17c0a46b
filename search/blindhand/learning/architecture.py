"""The shape of a network, and the meaning of its inputs and outputs."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Architecture(NamedTuple):
    """Dense layers with ReLU between them. Weights fit only the architecture they were made for."""

    features: tuple[str, ...]
    """Rename a feature when its meaning changes, so that older weights are refused."""

    hidden: tuple[int, ...]
    outputs: tuple[str, ...]

    parts: int = 1
    """An example is so many rows. The first layer takes each, and its units are summed."""

    @property
    def shapes(self) -> list[tuple[int, int]]:
        """Each layer's inputs and outputs."""
        return list(pairwise((len(self.features), *self.hidden, len(self.outputs))))

    @property
    def size(self) -> int:
        return sum((inputs + 1) * outputs for inputs, outputs in self.shapes)

    def layers(self, parameters: Floats) -> list[tuple[Floats, Floats]]:
        """Views of each layer's weights, by input and output, and of its biases."""
        layers, first = [], 0
        for inputs, outputs in self.shapes:
            layer = parameters[first : first + (inputs + 1) * outputs].reshape(-1, outputs)
            layers.append((layer[:-1], layer[-1]))
            first += layer.size
        return layers

    def random_parameters(self, rng: "np.random.Generator") -> Floats:
        """He's initialization, but for the last layer, whose outputs start near 0."""
        parameters = np.zeros(self.size, np.float32)
        layers = self.layers(parameters)
        for weights, _ in layers:
            weights[:] = (2 * rng.random(weights.shape) - 1) * math.sqrt(6 / len(weights))
        layers[-1][0][:] *= 0.1
        return parameters
