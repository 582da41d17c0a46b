"""The self-play loop, and what a game supplies to it."""

import functools
import json
from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from blindhand.learning.architecture import Architecture, Floats
from blindhand.learning.gradient import Gradient
from blindhand.learning.network import Network
from blindhand.learning.optimizer import Adam
from blindhand.learning.weights_file import unpack

Networks = Mapping[str, Network]

_CURVE_POINTS = 40


class Schedule(NamedTuple):
    rounds: int
    """At an effort of 1."""

    jobs: int
    """In each round. It does not follow the number of workers, so the weights do not either."""

    rates: tuple[float, float]
    """The learning rate in the first round and in the last."""

    batch: int = 256
    reuse: float = 2.5
    """How often an example is learned from."""

    rounds_remembered: int = 8
    optimizer: type[Adam] = Adam


class Examples(NamedTuple):
    features: Floats
    targets: Floats


@dataclass(frozen=True)
class Experience:
    """What one job found. Examples and gradients are by the network's name."""

    examples: Mapping[str, Examples] = field(default_factory=dict)
    """Replayed for some rounds, and fitted by squared error."""

    gradients: Mapping[str, Floats] = field(default_factory=dict)
    """Of a loss that holds only for the networks that played. A round's sum makes one step."""

    mean_inputs: Mapping[str, Floats] = field(default_factory=dict)
    """Where they are given, a gradient's step is taken as if the inputs were centred on them."""

    figures: Mapping[str, float] = field(default_factory=dict)
    """For the learning curve."""


class SelfPlay(ABC):
    """A game's part in a fit. It is pickled with each job."""

    architectures: Mapping[str, Architecture]
    schedule: Schedule

    rules: str = ""
    """Where the rules can change, this names the ones that the weights are for."""

    constants: Mapping[str, float] = MappingProxyType({})
    """These are stored with the weights, and are needed to use them."""

    initial: Networks | None = None
    """Where a fit starts, if not from `first_networks`."""

    def first_networks(self, rng: "np.random.Generator") -> Networks:
        architectures = self.architectures.items()
        return {name: Network(each, each.random_parameters(rng)) for name, each in architectures}

    def read_weights(self, text: str) -> Networks:
        """For a fit to start from. A game may know older forms as well."""
        return unpack(text, self.architectures)

    @abstractmethod
    def play(self, networks: Networks, progress: float, seed: int) -> Experience:
        """Gives the same in any process. `progress` runs from 0 in the first round to 1."""


class Fit:
    """A fit in rounds. The caller runs each round's jobs wherever it likes."""

    def __init__(
        self, self_play: SelfPlay, seed: int, effort: float = 1, start: Networks | None = None
    ) -> None:
        self.self_play, self._schedule = self_play, self_play.schedule
        self._rng = np.random.Generator(np.random.PCG64(seed))
        start = start or self_play.initial or self_play.first_networks(self._rng)
        self._optimizers = {
            name: self._schedule.optimizer(start[name]) for name in self_play.architectures
        }
        remembered = self._schedule.rounds_remembered * self._schedule.jobs
        self._replay: dict[str, deque[Examples]] = {
            name: deque(maxlen=remembered) for name in self._optimizers
        }
        self._figures: defaultdict[str, list[float]] = defaultdict(list)
        self.rounds = max(1, round(self._schedule.rounds * effort))
        self.rounds_done = 0
        self.curve: dict[int, dict[str, float]] = {}
        """By the rounds done: the mean of each figure since the point before."""

    @property
    def networks(self) -> Networks:
        return {name: optimizer.network for name, optimizer in self._optimizers.items()}

    def jobs(self) -> list[Callable[[], Experience]]:
        play = functools.partial(self.self_play.play, self.networks, self._progress())
        seeds = self._rng.integers(2**63, size=self._schedule.jobs).tolist()
        return [functools.partial(play, seed) for seed in seeds]

    def learn(self, results: Sequence[Experience]) -> None:
        """Takes the jobs' results, in order."""
        first, last = self._schedule.rates
        rate = first + (last - first) * self._progress()
        for result in results:
            for figure, value in result.figures.items():
                self._figures[figure].append(value)
        for name, optimizer in self._optimizers.items():
            if gradients := [each.gradients[name] for each in results if name in each.gradients]:
                centre = results[0].mean_inputs.get(name)
                optimizer.step(functools.reduce(np.add, gradients), rate, centre)
            fresh = [each.examples[name] for each in results if name in each.examples]
            if count := sum(len(each.targets) for each in fresh):
                self._replay[name].extend(each for each in fresh if len(each.targets))
                self._figures[f"{name} error"].append(self._regress(name, count, rate))

        self.rounds_done += 1
        if self.rounds_done * _CURVE_POINTS % self.rounds < _CURVE_POINTS:
            point = {figure: round(fmean(values), 4) for figure, values in self._figures.items()}
            self.curve[self.rounds_done] = point
            self._figures.clear()

    def state(self) -> dict[str, Any]:
        """Gives all that changes from round to round, as arrays and text for `numpy.savez`."""
        course = self.rounds_done, self._rng.bit_generator.state, self.curve, self._figures
        state: dict[str, Any] = {"course": json.dumps(course)}
        for name, optimizer in self._optimizers.items():
            replay = [array for examples in self._replay[name] for array in examples]
            for kind, arrays in (("optimizer", optimizer.state()), ("replay", replay)):
                state |= {f"{name}/{kind}/{index}": each for index, each in enumerate(arrays)}
        return state

    def restore(self, state: Mapping[str, Any]) -> None:
        """Goes on exactly as the fit that gave the state would have, if it was made alike."""

        def arrays(prefix: str) -> list[Any]:
            return [array for key, array in state.items() if key.startswith(prefix)]

        course = json.loads(str(state["course"]))
        self.rounds_done, self._rng.bit_generator.state, curve, figures = course
        self.curve = {int(rounds): point for rounds, point in curve.items()}
        self._figures = defaultdict(list, figures)
        for name, optimizer in self._optimizers.items():
            optimizer.restore(arrays(f"{name}/optimizer/"))
            replay = arrays(f"{name}/replay/")
            self._replay[name].extend(map(Examples, replay[::2], replay[1::2]))

    def _progress(self) -> float:
        return self.rounds_done / max(self.rounds - 1, 1)

    def _regress(self, name: str, fresh: int, rate: float) -> float:
        """Gives the root mean squared error."""
        optimizer, replay = self._optimizers[name], self._replay[name]
        size = max(1, int(self._schedule.reuse * fresh / len(replay)))
        drawn = [(each, self._rng.integers(len(each.targets), size=size)) for each in replay]
        features = np.concatenate([each.features[rows] for each, rows in drawn])
        targets = np.concatenate([each.targets[rows] for each, rows in drawn])
        order, squares = self._rng.permutation(len(targets)), 0.0
        for batch in np.array_split(order, max(1, len(order) // self._schedule.batch)):
            gradient = Gradient(optimizer.network)
            squares += gradient.add_squared_error(features[batch], targets[batch])
            optimizer.step(gradient.total() / np.float32(len(batch)), rate)
        return float(np.sqrt(squares / targets.size))
