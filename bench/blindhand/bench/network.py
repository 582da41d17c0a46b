"""Rows a second through a policy's network, at the search's own batch size, beside numpy.

Both run in a child process, since a BLAS can be held to one thread only before it is loaded.
"""

import json
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from statistics import fmean

import numpy as np

from blindhand.bench import traffic
from blindhand.bench.rows import Row
from blindhand.games.asking.seat_belief import AskingBelief
from blindhand.games.game import Game
from blindhand.games.parts.fitting import FittedGame
from blindhand.learning.network import FIXED_ONE, Network
from blindhand.search.limits import StopFlag
from blindhand.search.search import Budget

_TARGET = 1.5
_NUMPY_BATCH = 4096
_SLICES = 8
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def measure(game: Game, players: int, seconds: float) -> Iterator[Row]:
    """A batch is the distinct asks of one decision. Other games run no batches."""
    if not isinstance(game, FittedGame) or "policy" not in game.self_play([players]).architectures:
        return
    batches = []
    for turn in traffic.play(game, players, seed=0):
        view = turn.position.view(turn.seat)
        if not isinstance(belief := view.believe(), AskingBelief):
            return
        batches.append(len(belief.prior(view.legal_moves(), 0, Budget(), StopFlag()).lines))
        network = belief.bot.policy.network
    batch = round(fmean(batches))
    answer = subprocess.check_output(
        [sys.executable, "-m", __name__],
        input=pickle.dumps((network, batch, seconds)),
        env=os.environ | _ONE_THREAD,
    )
    ours, numpys = json.loads(answer)
    peer = f"numpy at {_NUMPY_BATCH:,} rows a batch, to our {batch}"
    yield Row.beside(
        game.id, players, "network_rows", ours, peer=peer, peer_per_second=numpys, target=_TARGET
    )


def _rates(network: Network, batch: int, seconds: float) -> list[float]:
    """Ours and numpy's. Neither depends on what the features are."""
    fixed = np.random.default_rng(0).integers(FIXED_ONE, size=(_NUMPY_BATCH, network.inputs))
    rows, floats = fixed.astype(np.int16), (fixed / FIXED_ONE).astype(np.float32)
    layers = network.architecture.layers(network.parameters)
    sums = [np.empty((_NUMPY_BATCH, len(biases)), np.float32) for _, biases in layers]

    def by_numpy() -> None:
        units = floats
        for (weights, biases), out in zip(layers, sums, strict=True):
            units = np.matmul(units, weights, out=out)
            units += biases
            if out is not sums[-1]:
                np.maximum(units, 0, out=units)

    sides: list[Callable[[], object]] = [lambda: network.predict_fixed(rows, batch), by_numpy]
    calls, spent = [0, 0], [0.0, 0.0]
    for done in range(1, _SLICES + 1):
        for side, run in enumerate(sides):
            while spent[side] < seconds * done / _SLICES:
                start = time.process_time()
                run()
                calls[side] += 1
                spent[side] += time.process_time() - start
    return [_NUMPY_BATCH * count / time for count, time in zip(calls, spent, strict=True)]


if __name__ == "__main__":
    print(json.dumps(_rates(*pickle.load(sys.stdin.buffer))))
