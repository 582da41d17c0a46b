"""Fits the policy by evolution, and then the value to that policy's games."""

import functools
import random
from collections.abc import Callable, Sequence
from typing import Any

from blindhand.games.evolution import Evolution
from blindhand.games.quartets import selfplay
from blindhand.games.quartets.weights import (
    PLAIN_POLICY,
    POLICY_NAMES,
    VALUE_WIDTH,
    pack,
    value_rows,
    write_value,
)
from blindhand.games.training import Trainer

_POLICY_ROUNDS = 60
_GAMES_A_TRIAL = 1000  # shared out among the players, since larger tables are slower to play
_NUDGE = 0.15

_VALUE_ROUNDS = 10
_GAMES_A_VALUE_ROUND = 70_000  # likewise
_FIRST_RATE = 0.004

# Asks for a likely card, more so with more of its set, and is slow to give secrets away.
_FIRST_WEIGHTS = dict.fromkeys(POLICY_NAMES, 0.0) | {
    f"holding_{held}.{name}": weight
    for held in (1, 2, 3)
    for name, weight in (("always.slope", min(held, 2) + 0.5), ("secrets.base", -0.4))
}


class QuartetsTrainer(Trainer):
    rounds = _POLICY_ROUNDS + _VALUE_ROUNDS

    def __init__(self, players: int, seed: int, effort: float) -> None:
        self._players = players
        self._share = effort / players
        self._round = 0
        self._rng = random.Random(seed)
        match = functools.partial(_match, players, self._games(_GAMES_A_TRIAL))
        self._evolution = Evolution(match, _FIRST_WEIGHTS, _NUDGE, _POLICY_ROUNDS, seed)
        units = value_rows(players) * VALUE_WIDTH
        self._value = pack([1, *(self._rng.uniform(-0.2, 0.25) for _ in range(units))])

    def jobs(self) -> Sequence[Callable[[], Any]]:
        if self._round < _POLICY_ROUNDS:
            return self._evolution.jobs()
        rate = _FIRST_RATE * ((self.rounds - self._round) / _VALUE_ROUNDS) ** 2
        policy = pack(self._evolution.weights().values())
        games, seed = self._games(_GAMES_A_VALUE_ROUND), self._rng.getrandbits(64)
        fit = selfplay.fit_value
        return [functools.partial(fit, self._players, policy, self._value, games, rate, seed)]

    def learn(self, results: Sequence[Any]) -> str:
        self._round += 1
        if self._round <= _POLICY_ROUNDS:
            return self._evolution.learn(results)
        self._value, error = results[0]
        return f"the value's squared error {error:.4f}"

    def weights(self) -> dict[str, Any]:
        return {"policy": self._evolution.weights(), "value": write_value(self._value)}

    def _games(self, at_full_effort: int) -> int:
        return max(1, round(at_full_effort * self._share))


def _match(
    players: int, games: int, hero: Sequence[float], rivals: Sequence[float], seed: int
) -> float:
    """Half the games are against plain rivals, on whom a bluff is wasted."""
    half = (games + 1) // 2
    with_peers = selfplay.match(players, pack(hero), pack(rivals), True, half, seed)
    with_plain = selfplay.match(players, pack(hero), PLAIN_POLICY, False, half, seed + 1)
    return (with_peers + with_plain) / 2
