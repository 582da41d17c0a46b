"""OpenSpiel's IS-MCTS as an opponent, given the resampler that its Go Fish lacks.

Only its Python version accepts a resampler. So that this costs it as little as can be, the
rollouts run in OpenSpiel's C++, and time spent in our code is not counted against it.
"""

import math
import random
import time
from collections.abc import Sequence

import numpy as np
import pyspiel
from open_spiel.python.algorithms.ismcts import ISMCTSBot

from blindhand.games.go_fish.game import GoFish
from blindhand.games.go_fish.position import GoFishPosition
from blindhand.openspiel.native_opponent import DEFAULT_SIMULATIONS, FEWEST_SIMULATIONS, choose_move
from blindhand.openspiel.states import Retelling, load_game, without_drawn_ranks
from blindhand.v1 import bot_pb2

_UCT_C = 2.0
_ENDLESS = 2**31


class _OutOfTimeError(Exception):
    pass


class _Rollouts:
    """An evaluator that plays one random game to the end."""

    def __init__(self, players: int, rng: random.Random) -> None:
        self._rng = rng
        self._bots = [
            pyspiel.make_uniform_random_bot(seat, rng.getrandbits(31)) for seat in range(players)
        ]

    def evaluate(self, state: pyspiel.State) -> Sequence[float]:
        returns: list[float] = pyspiel.evaluate_bots(state, self._bots, self._rng.getrandbits(31))
        return returns

    def prior(self, state: pyspiel.State) -> list[tuple[int, float]]:
        actions = state.legal_actions()
        return [(action, 1 / len(actions)) for action in actions]


class _Search(ISMCTSBot):  # type: ignore[misc]
    """Adds a time limit, on a clock that stands still while our code runs."""

    def __init__(
        self, view: GoFishPosition, rng: random.Random, simulations: int, uct_c: float
    ) -> None:
        super().__init__(
            load_game(view.players),
            _Rollouts(view.players, rng),
            uct_c,
            simulations,
            random_state=np.random.RandomState(rng.getrandbits(31)),
        )
        belief = view.believe()
        self.retelling = Retelling(view, belief.reading)
        self.simulations = 0
        self._shuffles = belief.by_rules.deals(rng.getrandbits(64))
        self._deadline = math.inf
        self.set_resampler(self._resample)

    def run(self, seconds: float) -> list[tuple[int, float]]:
        """The chance with which to play each action."""
        root = self.retelling.state(next(self._shuffles))
        self._deadline = time.monotonic() + seconds
        try:
            return list(self.run_search(root))
        except _OutOfTimeError:
            return list(self.get_final_policy(root, self.lookup_node(root)))

    def get_state_key(self, state: pyspiel.State) -> str:
        text = state.information_state_string()
        began = time.monotonic()
        key = without_drawn_ranks(text)
        self._deadline += time.monotonic() - began
        return key

    def _resample(self, state: pyspiel.State, player: int) -> pyspiel.State:
        began = time.monotonic()
        if began >= self._deadline and self.simulations >= FEWEST_SIMULATIONS:
            raise _OutOfTimeError
        sampled = self.retelling.state(next(self._shuffles))
        self.simulations += 1
        self._deadline += time.monotonic() - began
        return sampled


def ismcts(
    request: bot_pb2.ChooseMoveRequest, uct_c: float | None = None
) -> bot_pb2.ChooseMoveResponse:
    """This is the arena bot `py:blindhand.openspiel:ismcts`. In Go Fish it needs the whole log."""
    if not request.state.HasField("go_fish"):
        return choose_move(request, uct_c)
    position = GoFish().decode(request.state)
    if position.to_move is None:
        raise ValueError("the game is over")
    view = position.view(position.to_move)
    limits, rng = request.limits, random.Random(request.seed)
    simulations = limits.playouts or (_ENDLESS if limits.time_ms else DEFAULT_SIMULATIONS)
    uct_c = _UCT_C if uct_c is None else uct_c
    search = _Search(view, rng, max(simulations, FEWEST_SIMULATIONS), uct_c)
    actions, chances = zip(*search.run(limits.time_ms / 1000 or math.inf), strict=True)
    moves = {search.retelling.action(move): move for move in view.legal_moves()}
    return bot_pb2.ChooseMoveResponse(
        move=view.write_move(moves[rng.choices(actions, chances)[0]]),
        stats=bot_pb2.SearchStats(playouts=search.simulations),
    )
