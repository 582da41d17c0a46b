"""The kernels against plain numpy, and against each other."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from blindhand.core.errors import InvalidArgumentError
from blindhand.learning.architecture import Architecture
from blindhand.learning.gradient import Gradient
from blindhand.learning.network import FIXED_ONE, Network
from blindhand.learning.optimizer import Adam
from blindhand.learning.self_play import Fit
from blindhand.learning.weights_file import pack, unpack
from tests.learning.lessons import Sums


def shaped(inputs, hidden, outputs, parts=1):
    return Architecture(tuple(map(str, range(inputs))), hidden, ("y",) * outputs, parts)


FLAT = [shaped(96, (64, 32), 3), shaped(6, (40,), 9), shaped(70, (136, 24, 8), 1)]
SHAPES = [*FLAT, shaped(131, (72, 16), 1, parts=3)]


def made(architecture, examples=37):
    rng = np.random.default_rng(1)
    noise = rng.uniform(-0.1, 0.1, architecture.size).astype(np.float32)
    size = examples, architecture.parts, len(architecture.features)
    features = rng.integers(-FIXED_ONE, FIXED_ONE, size) * (rng.random(size) < 0.5) / FIXED_ONE
    targets = rng.random((examples, len(architecture.outputs)), np.float32)
    network = Network(architecture, architecture.random_parameters(rng) + noise)
    return network, features.astype(np.float32), targets


def by_numpy(architecture, parameters, features):
    (weights, biases), *rest = architecture.layers(parameters)
    sums = np.maximum(features @ weights + biases, 0).sum(1)
    for weights, biases in rest:
        sums = np.maximum(sums, 0) @ weights + biases
    return sums


def in_fixed_point(network, features, batch):
    return network.predict_fixed((features[:, 0] * FIXED_ONE).astype(np.int16), batch)


@pytest.mark.parametrize("architecture", SHAPES)
def test_one_row_at_a_time_agrees_with_numpy(architecture):
    network, features, _ = made(architecture)
    expected = by_numpy(architecture, network.parameters, features)
    assert network.predict(features) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("architecture", FLAT)
def test_fixed_point_is_close_and_the_same_in_any_batch(architecture):
    network, features, _ = made(architecture)
    alone = in_fixed_point(network, features, 1)
    assert alone == pytest.approx(by_numpy(architecture, network.parameters, features), abs=0.005)
    assert all((in_fixed_point(network, features, size) == alone).all() for size in (2, 7, 37))


@pytest.mark.parametrize("architecture", FLAT)
def test_a_row_gets_the_same_after_one_that_is_much_like_it(architecture):
    network, features, _ = made(architecture)
    is_changed = np.random.default_rng(3).random(features.shape) < 0.1
    alike = np.where(is_changed, features, features[0])
    assert (in_fixed_point(network, alike, 37) == in_fixed_point(network, alike, 1)).all()


@pytest.mark.parametrize("architecture", SHAPES)
def test_the_gradient_is_the_slope_of_the_loss(architecture):
    network, features, targets = made(architecture)
    gradient = Gradient(network)
    squares = gradient.add_squared_error(features, targets)

    def loss(nudge):
        return ((by_numpy(architecture, network.parameters + nudge, features) - targets) ** 2).sum()

    assert squares == pytest.approx(loss(0), rel=1e-4)
    for nudge in np.random.default_rng(2).normal(0, 1e-8, (5, architecture.size)):
        assert 4 * gradient.total() @ nudge == pytest.approx(loss(nudge) - loss(-nudge), rel=1e-3)


def sparse_gradient(network, features, slopes):
    gradient = Gradient(network)
    for example, by_output in zip(features[:, 0], slopes, strict=True):
        gradient.add_sparse_example(example, by_output)
    return gradient.total()


@pytest.mark.parametrize("architecture", FLAT)
def test_the_sparse_gradient_is_the_slope_of_the_loss(architecture):
    network, features, slopes = made(architecture)
    total = sparse_gradient(network, features, slopes)

    def loss(nudge):
        return (by_numpy(architecture, network.parameters + nudge, features) * slopes).sum()

    for nudge in np.random.default_rng(2).normal(0, 1e-8, (5, architecture.size)):
        assert 2 * total @ nudge == pytest.approx(loss(nudge) - loss(-nudge), rel=1e-3)


def fingerprint():
    digest = hashlib.sha256()
    for architecture in SHAPES:
        network, features, targets = made(architecture)
        gradient = Gradient(network)
        gradient.add_squared_error(features, targets)
        digest.update(network.predict(features).tobytes() + gradient.total().tobytes())
        if architecture in FLAT:  # large enough for units to be clipped
            digest.update(in_fixed_point(network, 30 * features, 5).tobytes())
            digest.update(sparse_gradient(network, features, targets).tobytes())
    return digest.hexdigest()


def test_the_portable_kernels_give_the_same_bits():
    code = "from tests.learning.test_networks import fingerprint; print(fingerprint())"
    portable = subprocess.check_output(
        [sys.executable, "-c", code],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"BLINDHAND_PORTABLE": "1"},
        text=True,
    )
    assert portable.strip() == fingerprint()


def test_a_fit_learns():
    fit = Fit(Sums([2]), seed=0, effort=20)
    for _ in range(fit.rounds):
        fit.learn([job() for job in fit.jobs()])
    assert fit.networks["sum"].predict([[0.5, -0.2]])[0, 0] == pytest.approx(0.3, abs=0.03)
    assert (len(fit.curve), max(fit.curve)) == (40, 60)


def test_weights_come_back_as_stored():
    networks = {"b": made(SHAPES[0])[0], "a": made(SHAPES[1])[0]}
    text = pack(networks)
    read = unpack(f"{text[:70]}\n  {text[70:]}", {"a": SHAPES[1], "b": SHAPES[0]})
    assert read["b"].parameters == pytest.approx(networks["b"].parameters, abs=1e-3)
    assert pack(read) == text


@pytest.mark.parametrize(
    ("architecture", "end", "complaint"),
    [
        (FLAT[1]._replace(features=FLAT[1].features[::-1]), None, "other networks or features"),
        (FLAT[1]._replace(parts=2), None, "other networks or features"),
        (FLAT[1], -8, "cut short"),
        (FLAT[1], -3, "cut short"),
    ],
)
def test_weights_that_do_not_fit_are_refused(architecture, end, complaint):
    with pytest.raises(InvalidArgumentError, match=complaint):
        unpack(pack({"net": made(FLAT[1])[0]})[:end], {"net": architecture})


def test_a_centred_step_is_the_plain_step_on_centred_inputs():
    network, features, slopes = made(FLAT[1])
    architecture, gradient = network.architecture, Gradient(network)
    for example, by_output in zip(features[:, 0] + 1, slopes, strict=True):
        gradient.add_sparse_example(example, by_output)
    centre = gradient.mean_inputs()
    assert centre == pytest.approx(features[:, 0].mean(axis=0) + 1, abs=1e-5)

    parameters = network.parameters.copy()
    weights, biases = architecture.layers(parameters)[0]
    biases += centre @ weights
    twin = Network(architecture, parameters)
    centred, plain = Adam(network), Adam(twin)
    centred.step(gradient.total(), 0.01, centre)
    plain.step(sparse_gradient(twin, features + 1 - centre, slopes), 0.01)
    expected = plain.network.predict(features + 1 - centre)
    assert centred.network.predict(features + 1) == pytest.approx(expected, abs=1e-4)
    assert expected != pytest.approx(network.predict(features + 1), abs=1e-2)
