"""The library's games beside OpenSpiel's: the same work from the same positions, on one thread.

Each of OpenSpiel's timed calls is one call into its C++, so no Python runs inside it.
"""

import math
from random import Random

import pyspiel

from blindhand.bench.meter import Meter
from blindhand.bench.peer import mcts
from blindhand.bench.rows import Row
from blindhand.bench.workloads import Decision
from blindhand.cards.position import FullPosition
from blindhand.openspiel.native_opponent import SETTINGS
from blindhand.openspiel.twins import TWINS, Twin
from blindhand.search.limits import StopFlag
from blindhand.search.search import Budget

# OpenSpiel's resampler crashes in a pass, and it never counts spades as broken.
_OPTIONS = {"hearts": {"passing": "none"}, "spades": {"lead_spades": "last"}}
_BATCH = 1000  # playouts in one call, and so the size of each tree
_GIN_RUMMY_BATCH = 50  # OpenSpiel takes milliseconds for each
_OUR_BATCHES = 4  # for each of theirs, so that ours too last long enough to time
_UCT_C = 50.0  # for Spades, in points


class Moment:
    """A Moment is one position in both systems. Each method runs a batch, and counts playouts."""

    def __init__(self, twin: Twin, position: FullPosition) -> None:
        self.decision, self._state = Decision(twin.game, position), twin.to_openspiel(position)
        self._id = twin.id
        self._batch = _GIN_RUMMY_BATCH if twin.id == "gin-rummy" else _BATCH

    def our_playouts(self, seed: int) -> int:
        worker = self.decision.random_worker(seed)
        worker.run(self._batch, math.inf, False, StopFlag())
        return worker.playouts

    def our_search(self, seed: int) -> int:
        search = self.decision.textbook(Budget(self._batch), seed)
        search.run()
        return search.playouts

    def their_playouts(self, seed: int) -> int:
        return mcts(self._state, _UCT_C, seed, simulations=1, rollouts=self._batch)

    def their_search(self, seed: int) -> int:
        """Spades has no resampler, so there it searches the true state and samples nothing."""
        if self._id not in SETTINGS:
            return mcts(self._state, _UCT_C, seed, simulations=self._batch, rollouts=1)
        rollouts, (uct_c, _) = pyspiel.RandomRolloutEvaluator(1, seed), SETTINGS[self._id]
        pyspiel.ISMCTSBot(seed, rollouts, uct_c, self._batch).get_policy(self._state)
        return self._batch


def moments(twin: Twin, players: int, seed: int) -> tuple[Moment, Moment]:
    """Gives the first choice of a random game, and the one halfway through its choices."""
    setup, rng = twin.game.setup(players, _OPTIONS.get(twin.id, {})), Random(seed)
    position, choices = FullPosition.dealt(setup, f"bench {seed}"), []
    while moves := position.legal_moves():
        choices += [position] * (len(moves) > 1)
        position = position.after(rng.choice(moves))
    return Moment(twin, choices[0]), Moment(twin, choices[len(choices) // 2])


def compare(game: str, players: int, seconds: float) -> list[Row]:
    """Takes new deals until OpenSpiel has had `seconds` in all."""
    kinds = "random_playout", "plain_search", "late_plain_search"
    meters, served = {kind: (Meter(), Meter()) for kind in kinds}, Meter()
    fingerprint, seed = moments(TWINS[game], players, 0)[0].decision.fingerprint(), 0
    while not seed or sum(theirs.seconds for _, theirs in meters.values()) < seconds:
        early, late = moments(TWINS[game], players, seed := seed + 1)
        batches = (
            (early.our_playouts, early.their_playouts),
            (early.our_search, early.their_search),
            (late.our_search, late.their_search),
        )
        for (ours, theirs), (our_batch, their_batch) in zip(meters.values(), batches, strict=True):
            theirs.time(their_batch, seed)
            for number in range(_OUR_BATCHES):
                ours.time(our_batch, _OUR_BATCHES * seed + number)
        served.time(early.decision.served_search, meters["plain_search"][1].seconds / seed)
    meters["search"] = served, meters["plain_search"][1]
    search = "IS-MCTS" if game in SETTINGS else "MCTS"
    rows = [
        Row.beside(
            game,
            players,
            kind,
            ours.rate(),
            peer="OpenSpiel's C++" + f" {search}" * (kind != "random_playout"),
            peer_per_second=theirs.rate(),
        )
        for kind, (ours, theirs) in meters.items()
    ]
    rows[-1].fingerprint = fingerprint
    return rows
