"""New starts for units that have stopped firing, as in ReDo (Sokar and others, 2023)."""

import numpy as np

from blindhand.learning.architecture import Floats
from blindhand.learning.matrices import product
from blindhand.learning.network import Network

_DORMANT = 0.01  # a unit fires for less than this share of the examples


def revived(network: Network, features: Floats, rng: np.random.Generator) -> Network:
    """Gives dormant units random inputs and no say, which hardly changes the network's outputs."""
    architecture, parameters = network.architecture, network.parameters.copy()
    layers = architecture.layers(parameters)
    fresh = architecture.layers(architecture.random_parameters(rng))
    inputs = features.reshape(-1, network.inputs)
    for index, (weights, biases) in enumerate(layers[:-1]):
        by_example = len(features), -1, len(biases)
        fires = (product(inputs, weights) + biases > 0).reshape(by_example).any(axis=1)
        dormant = fires.mean(axis=0) < _DORMANT
        weights[:, dormant] = fresh[index][0][:, dormant] / 2
        sums = product(inputs, weights)
        biases[dormant] = -np.sort(sums[:, dormant], axis=0)[len(sums) * 2 // 3]  # a third fire
        layers[index + 1][0][dormant] = 0
        inputs = np.maximum(sums + biases, 0).reshape(by_example).sum(axis=1)
    return Network(architecture, parameters)
