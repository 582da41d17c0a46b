"""Adam (Kingma and Ba, 2015)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from blindhand.learning.architecture import Floats
from blindhand.learning.network import MAX_WEIGHT, Network

_FAST, _SLOW = 0.9, 0.995  # how much of each average survives a step


class Adam:
    def __init__(self, network: Network) -> None:
        self.network = network
        self._mean = np.zeros_like(network.parameters)
        self._square = np.zeros_like(network.parameters)
        self._fast_decay = self._slow_decay = 1.0

    def state(self) -> list[Any]:
        decays = np.array([self._fast_decay, self._slow_decay])
        return [self.network.parameters, self._mean, self._square, decays]

    def restore(self, state: Sequence[Any]) -> None:
        parameters, self._mean, self._square, decays = state
        self.network = Network(self.network.architecture, parameters)
        self._fast_decay, self._slow_decay = decays.tolist()

    def step(self, gradient: Floats, rate: float, centre: Floats | None = None) -> None:
        if centre is None:
            change = self._change(gradient, rate)
        else:
            change = self._centred_change(gradient.copy(), rate, centre)
        parameters = self.network.parameters - change
        self.network = Network(self.network.architecture, parameters.clip(-MAX_WEIGHT, MAX_WEIGHT))

    def _centred_change(self, gradient: Floats, rate: float, centre: Floats) -> Floats:
        """The first layer learns as if the centre had been taken from every example's inputs.

        Inputs that are nearly always on all pull one way, and drown what sets examples apart.
        """
        layers, used = self.network.architecture.layers, np.flatnonzero(centre)
        weights, biases = layers(gradient)[0]
        weights[used] -= centre[used, None] * biases
        change = self._change(gradient, rate)
        weights, biases = layers(change)[0]
        biases -= (centre[used, None] * weights[used]).sum(axis=0)
        return change

    def _change(self, gradient: Floats, rate: float) -> Floats:
        self._fast_decay *= _FAST
        self._slow_decay *= _SLOW
        # The small terms keep an unused weight's averages off denormal numbers, which are slow.
        self._mean += (1 - _FAST) * (gradient + 1e-20 - self._mean)
        self._square += (1 - _SLOW) * (gradient * gradient + 1e-16 - self._square)
        rate *= math.sqrt(1 - self._slow_decay) / (1 - self._fast_decay)
        change: Floats = rate * self._mean / np.sqrt(self._square)
        return change
