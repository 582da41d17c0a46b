"""SOAP, its matrix arithmetic, and the revival of dormant units."""

import numpy as np
import pytest

from blindhand.learning.architecture import Architecture
from blindhand.learning.gradient import Gradient
from blindhand.learning.matrices import orthonormalized, product
from blindhand.learning.network import Network
from blindhand.learning.optimizer import Adam
from blindhand.learning.revival import revived
from blindhand.learning.soap import Soap

ARCHITECTURE = Architecture(("a", "b", "c", "never"), (16, 8), ("out",))


def new_network():
    return Network(ARCHITECTURE, ARCHITECTURE.random_parameters(np.random.default_rng(0)))


def alike_inputs(seed=0, count=128):
    """The target is in the small difference between two inputs."""
    rng = np.random.default_rng(seed)
    features = 3 * rng.random((count, 1)) + 0.03 * rng.standard_normal((count, 4))
    features[:, 3] = 0
    targets = 10 * (features[:, :1] - features[:, 1:2])
    return features.astype(np.float32), targets.astype(np.float32)


def learn(optimizer, steps=range(300)):
    """Gives the squared error on fresh examples."""
    for step in steps:
        gradient = Gradient(optimizer.network)
        gradient.add_squared_error(*alike_inputs(1 + step, 32))
        optimizer.step(gradient.total() / 32, 0.01 * (1 - step / 300))
    features, targets = alike_inputs()
    return np.square(optimizer.network.predict(features) - targets).mean()


def test_soap_learns_from_inputs_that_are_much_alike_far_sooner_than_adam():
    assert learn(Soap(new_network())) < learn(Adam(new_network())) / 5


def test_soap_goes_on_from_its_state_to_the_same_weights():
    whole, first, second = (Soap(new_network()) for _ in range(3))
    learn(whole, range(60))
    learn(first, range(25))
    second.restore([np.array(each) for each in first.state()])
    learn(second, range(25, 60))
    assert np.array_equal(whole.network.parameters, second.network.parameters)


def test_the_matrix_arithmetic_agrees_with_numpy():
    rng = np.random.default_rng(0)
    left, right = rng.standard_normal((13, 13)), rng.standard_normal((5, 13))
    assert product(left, right.T) == pytest.approx(left @ right.T, abs=1e-4)
    assert abs(orthonormalized(left)) == pytest.approx(abs(np.linalg.qr(left.T)[0].T), abs=1e-5)
    with pytest.raises(ValueError, match="cannot multiply"):
        product(left, right)


def test_revived_units_fire_and_change_no_output():
    features, _ = alike_inputs()
    parameters = new_network().parameters.copy()
    ARCHITECTURE.layers(parameters)[0][1][:] = [1] * 8 + [-8] * 8
    ARCHITECTURE.layers(parameters)[1][1][:] = [8] * 4 + [-80] * 4
    before = Network(ARCHITECTURE, parameters)
    after = revived(before, features, np.random.default_rng(2))
    assert after.predict(features) == pytest.approx(before.predict(features))
    units = features
    for weights, biases in ARCHITECTURE.layers(after.parameters)[:-1]:
        units = np.maximum(units @ weights + biases, 0)
        assert (units > 0).mean(axis=0)[len(biases) // 2 :].min() > 0.2
