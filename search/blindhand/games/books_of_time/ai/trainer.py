"""Fits the value network by self-play: TD(lambda) targets, and Adam on the squared error."""

import functools
import random
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from blindhand.games.books_of_time.ai import network
from blindhand.games.books_of_time.ai.selfplay import SelfPlay
from blindhand.games.books_of_time.ai.value import ValueNetwork
from blindhand.games.books_of_time.ai.weights import Floats, write_weights
from blindhand.games.books_of_time.components.component_set import ComponentSet, set_from_bytes
from blindhand.games.books_of_time.rules.dealing import deal_state
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.training import Trainer
from blindhand.v1 import books_of_time_pb2 as pb

ROUNDS = 500  # at an effort of 1
_JOBS = 4
_SEATS_A_JOB = 120
_EXAMPLES_A_SEAT = 100  # room for them; a game yields about 35
_ROUNDS_REMEMBERED = 8
_BATCH = 256
_REUSE = 2.5  # how often an example is learned from
_RATE = (3e-3, 1e-4)  # in the first round and the last
_TEMPERATURE = (0.7, 0.15)
# The share of games that begin part of the way up the tracks. It passes 0 before the fit ends, so
# that the last rounds learn from real games alone.
_HEAD_STARTS = (0.5, -0.3)
_DECAYS = (0.9, 0.995)  # of Adam's two averages


class Harvest(NamedTuple):
    features: Floats
    gains: Floats
    mean_score: float


def play_games(
    components: bytes,
    players: int,
    weights: Floats,
    temperature: float,
    head_starts: float,
    seed: int,
) -> Harvest:
    played_with, rng = set_from_bytes(components), random.Random(seed)
    network = ValueNetwork(played_with.compiled, weights)
    games = SelfPlay(network, _SEATS_A_JOB * _EXAMPLES_A_SEAT, temperature, seed)
    scores = []
    for _ in range(_SEATS_A_JOB // players):
        rules = pb.BooksOfTimeRules(play_last_spread=rng.random() < 0.1)
        state = deal_state(played_with, players, 0, rules, rng)
        if rng.random() < head_starts:
            state = _with_head_starts(state, played_with, rng)
        scores += games.play(state)
    return Harvest(*games.collected(), sum(scores) / len(scores))


def _with_head_starts(state: State, components: ComponentSet, rng: random.Random) -> State:
    """A track pays only at its top, which a fit that starts from the foot may never find."""
    snapshot = state.dump()
    for player in snapshot.players:
        for book, printed in zip(player.books, components.books, strict=True):
            book.track = rng.randrange(len(printed.track))
    return State(components, snapshot)


class ValueTrainer(Trainer):
    def __init__(self, components: ComponentSet, players: int, seed: int, effort: float) -> None:
        self.rounds = max(1, round(ROUNDS * effort))
        self._play = functools.partial(play_games, components.message.SerializeToString(), players)
        self._rng = np.random.Generator(np.random.PCG64(seed))
        self._weights = network.random_weights(self._rng)
        self._drift = np.zeros_like(self._weights)
        self._noise = np.zeros_like(self._weights)
        self._steps = 0
        self._round = 0
        self._recent: deque[Harvest] = deque(maxlen=_ROUNDS_REMEMBERED * _JOBS)

    def jobs(self) -> list[Callable[[], Harvest]]:
        weights, temperature = self._weights.copy(), self._scheduled(*_TEMPERATURE)
        play = functools.partial(self._play, weights, temperature, self._scheduled(*_HEAD_STARTS))
        return [functools.partial(play, s) for s in self._rng.integers(2**63, size=_JOBS).tolist()]

    def learn(self, results: Sequence[Harvest]) -> str:
        self._recent.extend(results)
        features, gains = self._draw_examples(_REUSE * sum(len(each.gains) for each in results))
        order, errors = self._rng.permutation(len(gains)), []
        for batch in np.array_split(order, max(1, len(order) // _BATCH)):
            error, slope = network.error_and_gradient(self._weights, features[batch], gains[batch])
            errors.append(error)
            self._descend(slope)
        self._round += 1
        score = np.mean([each.mean_score for each in results])
        return f"mean score {score:.1f}, error {np.mean(errors) ** 0.5:.2f} points"

    def weights(self) -> str:
        return write_weights(self._weights)

    def _scheduled(self, first: float, last: float) -> float:
        return first + (last - first) * self._round / max(self.rounds - 1, 1)

    def _draw_examples(self, count: float) -> tuple[Floats, Floats]:
        each = int(count / len(self._recent))
        rows = [(h, self._rng.integers(len(h.gains), size=each)) for h in self._recent]
        features = np.concatenate([harvest.features[some] for harvest, some in rows])
        return features, np.concatenate([harvest.gains[some] for harvest, some in rows])

    def _descend(self, slope: Floats) -> None:
        self._steps += 1
        fast, slow = _DECAYS
        self._drift += (1 - fast) * (slope - self._drift)
        self._noise += (1 - slow) * (slope * slope + 1e-16 - self._noise)
        rate = self._scheduled(*_RATE) * (1 - slow**self._steps) ** 0.5 / (1 - fast**self._steps)
        self._weights -= rate * self._drift / np.sqrt(self._noise)
