"""The quick, seeded share of fuzzing weights."""

import random

from tests.fuzz import weights


def test_damaged_weights_run_or_are_clearly_refused():
    rng, outcomes = random.Random(0), set()
    for seed in weights.seeds():
        assert weights.try_weights(seed)
        for _ in range(100):
            damaged = bytearray(seed)
            damaged[rng.randrange(1, len(seed))] = rng.randrange(256)
            outcomes.add(weights.try_weights(bytes(damaged)))
    assert outcomes == {True, False}


def test_extreme_weights_play_a_game_and_infinite_ones_are_refused():
    assert weights.try_in_a_game(weights.EXTREMES)
    assert not weights.try_in_a_game(b"\x00\x7c")
