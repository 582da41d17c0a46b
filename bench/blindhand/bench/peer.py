"""Go Fish beside OpenSpiel: the same work from the same deals, in turns, on one thread.

Each of OpenSpiel's timed calls is one call into its C++, so no Python runs inside it.
"""

import math
import random
from dataclasses import replace

import pyspiel

from blindhand.bench.meter import Meter
from blindhand.bench.rows import Row
from blindhand.games.go_fish.game import deal
from blindhand.games.go_fish.ranks import CARDS, COPIES
from blindhand.openspiel.states import load_game
from blindhand.search.baselines import RandomWorker
from blindhand.search.limits import StopFlag
from blindhand.search.search import Budget, TextbookSearch

_BATCH = 5000  # playouts in one call, and so the size of each tree
_UCT_C = 1.4  # our 0.7, for returns that span 2 instead of 1
_MEMORY_MB = 1000


class Deal:
    """One deal in both systems. Each method runs a batch, and counts its playouts."""

    def __init__(self, players: int, seed: int) -> None:
        cards = [card // COPIES for card in random.Random(seed).sample(range(CARDS), CARDS)]
        self.position = deal(cards, players)
        self.state = load_game(players).new_initial_state()
        while self.state.is_chance_node():
            self.state.apply_action(cards.pop(0))
        self._moves = self.position.legal_moves()
        self._seat_model = self.position.view(0).believe().plain_model
        # With every hand known, the one world that fits is the state that OpenSpiel has.
        self._open_model = replace(self.position, seat=0).believe().plain_model

    def our_playouts(self, seed: int) -> int:
        worker = RandomWorker(self._open_model, self._moves, seed)
        worker.run(_BATCH, math.inf, False, StopFlag())
        return worker.playouts

    def our_search(self, seed: int) -> int:
        search = TextbookSearch(self._seat_model, self._moves, seed, Budget(_BATCH))
        search.run()
        return search.playouts

    def their_playouts(self, seed: int) -> int:
        return mcts(self.state, _UCT_C, seed, simulations=1, rollouts=_BATCH)

    def their_search(self, seed: int) -> int:
        return mcts(self.state, _UCT_C, seed, simulations=_BATCH, rollouts=1)


def mcts(state: pyspiel.State, uct_c: float, seed: int, *, simulations: int, rollouts: int) -> int:
    """Counts OpenSpiel's playouts. Its first simulation does nothing but evaluate the root."""
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, seed)
    game, solves, is_verbose = state.get_game(), False, False
    bot = pyspiel.MCTSBot(game, evaluator, uct_c, simulations, _MEMORY_MB, solves, seed, is_verbose)
    return int(bot.mcts_search(state).explore_count) * rollouts


def compare(players: int, seconds: float) -> list[Row]:
    """Gives each side about `seconds` for each kind of work, a new deal at a time."""
    meters = {kind: (Meter(), Meter()) for kind in ("random_playout", "plain_search")}
    seed = 0
    while not seed or min(theirs.seconds for _, theirs in meters.values()) < seconds:
        dealt = Deal(players, seed := seed + 1)
        batches = (dealt.our_playouts, dealt.their_playouts), (dealt.our_search, dealt.their_search)
        for (ours, theirs), (our_batch, their_batch) in zip(meters.values(), batches, strict=True):
            theirs.time(their_batch, seed)
            while ours.seconds < theirs.seconds:
                ours.time(our_batch, seed + ours.done)
    return [
        Row.beside(
            "go-fish",
            players,
            kind,
            ours.rate(),
            peer="OpenSpiel's C++",
            peer_per_second=theirs.rate(),
        )
        for kind, (ours, theirs) in meters.items()
    ]
