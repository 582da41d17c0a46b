"""SOAP (Vyas and others, 2024), on the side of each layer's inputs.

Adam scales each weight's steps by itself, so where inputs rise and fall together it hardly learns
from their differences. SOAP is Adam along the principal axes of a layer's gradients instead.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from blindhand.learning.architecture import Floats
from blindhand.learning.matrices import orthonormalized, product
from blindhand.learning.network import Network
from blindhand.learning.optimizer import Adam

_FIRST_STEPS = 12  # after each of which the axes are turned, as they start far from right
_STEPS_A_SAMPLE, _STEPS_A_TURN = 2, 50
_KEPT = 0.98  # of the covariances, at each sample
_RIDGE = 1e-6  # keeps a covariance of full rank, though an input never varies
_DECAY = 0.03  # of the weights, times the rate, so that those which no example moves fade away


class Soap(Adam):
    """Adam's averages are kept along the axes."""

    def __init__(self, network: Network) -> None:
        super().__init__(network)
        sizes = [inputs + 1 for inputs, _ in network.architecture.shapes]
        self._axes = [np.eye(size, dtype=np.float32) for size in sizes]  # a row each
        self._covariances = [np.zeros_like(axes) for axes in self._axes]
        self._steps = 0

    def state(self) -> list[Any]:
        return [*super().state(), *self._axes, *self._covariances, np.array(self._steps)]

    def restore(self, state: Sequence[Any]) -> None:
        count = len(self._axes)
        *rest, steps = state
        super().restore(rest[: -2 * count])
        self._axes, self._covariances = rest[-2 * count : -count], rest[-count:]
        self._steps = int(steps)

    def _change(self, gradient: Floats, rate: float) -> Floats:
        is_early = self._steps < _FIRST_STEPS
        if is_early or self._steps % _STEPS_A_SAMPLE == 0:
            for covariance, layer in zip(self._covariances, self._layers(gradient), strict=True):
                covariance *= _KEPT
                covariance += product(layer, layer.T)
        if is_early or self._steps % _STEPS_A_TURN == 0:
            self._turn_axes()
        self._steps += 1
        change = super()._change(self._times(self._axes, gradient), rate)
        change = self._times([axes.T for axes in self._axes], change)
        return change + np.float32(_DECAY * rate) * self.network.parameters

    def _turn_axes(self) -> None:
        """Takes one step of the QR algorithm towards each covariance's eigenvectors."""
        means, squares = self._layers(self._mean), self._layers(self._square)
        for index, (old, covariance) in enumerate(zip(self._axes, self._covariances, strict=True)):
            stretched = product(old, covariance / (covariance.max() + np.float32(1e-30)))
            order = np.argsort(-(stretched * old).sum(axis=1), kind="stable")
            new = self._axes[index] = orthonormalized((stretched + _RIDGE * old)[order])
            turn = product(new, old.T)
            means[index][:] = product(turn, means[index])
            squares[index][:] = product(turn * turn, squares[index])

    def _layers(self, numbers: Floats) -> list[Floats]:
        """Gives a view for each layer, with a row for each input and one for the biases."""
        shapes = self.network.architecture.shapes
        ends = np.cumsum([(inputs + 1) * outputs for inputs, outputs in shapes])
        layers = zip(np.split(numbers, ends[:-1]), shapes, strict=True)
        return [layer.reshape(-1, outputs) for layer, (_, outputs) in layers]

    def _times(self, matrices: Sequence[Floats], numbers: Floats) -> Floats:
        return np.concatenate(
            [each.ravel() for each in map(product, matrices, self._layers(numbers))]
        )
