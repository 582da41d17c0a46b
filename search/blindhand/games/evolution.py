"""A Trainer for policies with up to a hundred or so weights and very fast games."""

import functools
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from blindhand.games.training import Trainer

Match = Callable[[Sequence[float], Sequence[float], int], float]
"""Takes the hero's weights, the rivals' weights and a seed; gives the hero's mean reward."""

_PAIRS = 48  # of opposite nudges, tried in each round
_PAIRS_A_JOB = 6
_STEP = 0.6  # as a share of the nudge, in the first round
_MOMENTUM = 0.5


class Evolution(Trainer):
    """An evolution strategy: nudge the weights both ways, and move towards what won.

    Both nudges of a pair play the same deals. The rivals take turns at being the present
    weights, earlier ones and the first ones, so that the fit does not only beat itself.
    """

    def __init__(
        self, match: Match, first: Mapping[str, float], nudge: float, rounds: int, seed: int
    ) -> None:
        self.rounds = rounds
        self._match = match
        self._names = list(first)
        self._history = [np.array(list(first.values()))]
        self._first_nudge = nudge
        self._rng = np.random.Generator(np.random.PCG64(seed))
        self._directions = np.zeros((_PAIRS, len(first)))
        self._velocity = np.zeros(len(first))

    def jobs(self) -> list[Callable[[], list[float]]]:
        now = self._history[-1]
        self._directions = self._rng.standard_normal(self._directions.shape)
        trials = []
        for pair, nudge in enumerate(self._directions * self._nudge()):
            earlier = self._history[self._rng.integers(len(self._history))]
            rival = (now, earlier, now, self._history[0])[pair % 4]
            seed = int(self._rng.integers(2**63))
            trials += [((now + sign * nudge).tolist(), rival.tolist(), seed) for sign in (1, -1)]
        size = 2 * _PAIRS_A_JOB
        return [
            functools.partial(_play, self._match, trials[first : first + size])
            for first in range(0, len(trials), size)
        ]

    def learn(self, results: Sequence[list[float]]) -> str:
        rewards = np.concatenate(results).reshape(_PAIRS, 2)
        gains = rewards[:, 0] - rewards[:, 1]
        slope = gains @ self._directions / (np.linalg.norm(gains) or 1)
        self._velocity = _MOMENTUM * self._velocity + (1 - _MOMENTUM) * slope
        remaining = 1 - (len(self._history) - 1) / self.rounds
        self._history.append(self._history[-1] + _STEP * remaining * self._nudge() * self._velocity)
        return f"reward against the first weights {rewards[3::4].mean():.3f}"

    def weights(self) -> dict[str, float]:
        return dict(zip(self._names, self._history[-1].round(4).tolist(), strict=True))

    def _nudge(self) -> float:
        return self._first_nudge * (1 - 0.5 * len(self._history) / self.rounds)


def _play(match: Match, trials: list[tuple[list[float], list[float], int]]) -> list[float]:
    return [match(*trial) for trial in trials]
