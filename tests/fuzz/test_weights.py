"""The quick, seeded share of fuzzing weights."""

import random

from tests.fuzz import weights


def test_damaged_weights_run_or_are_clearly_refused():
    rng, outcomes = random.Random(0), set()
    for seed in weights.seeds():
        assert weights.try_weights(seed)
        for _ in range(3 if seed[0] == weights.IN_A_GAME else 100):
            damaged = bytearray(seed)
            damaged[rng.randrange(1, len(seed))] = rng.randrange(256)
            outcomes.add(weights.try_weights(bytes(damaged)))
    assert outcomes == {True, False}
