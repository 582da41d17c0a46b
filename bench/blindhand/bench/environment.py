"""Steps a second of the PettingZoo environment, beside the referee's calls in this process.

On both sides a step is one seat's view, its legal moves, and a random one of them played.
"""

import random
import time
from collections.abc import Iterator

from blindhand.bench.meter import Meter
from blindhand.bench.rows import Row
from blindhand.engine.engine import Engine
from blindhand.games.game import Game
from blindhand.reference.registry import TWINS
from blindhand.v1 import referee_pb2


def measure(game: Game, players: int, seconds: float) -> Iterator[Row]:
    """Whole games in turns, by the thread's CPU clock."""
    if game.id not in TWINS:  # a custom game has no features
        return
    from blindhand.pettingzoo import env

    environment, engine, rng = env(game.id, players), Engine(), random.Random(0)

    def in_the_environment() -> int:
        environment.reset(rng.getrandbits(32))
        for steps, _ in enumerate(environment.agent_iter()):
            seen, _, is_over, is_capped, _ = environment.last()
            if seen is None or is_over or is_capped:
                return steps
            environment.step(rng.choice(seen["action_mask"].nonzero()[0].tolist()))
        raise AssertionError("a game ends before its agents leave")

    def by_the_referee() -> int:
        request = referee_pb2.NewGameRequest(game=game.id, players=players, seed=str(rng.random()))
        table: referee_pb2.NewGameResponse | referee_pb2.ApplyMoveResponse
        table, steps = engine.new_game(request), 0
        while not table.over and steps < game.move_cap:
            view = engine.view(referee_pb2.ViewRequest(state=table.state, seat=table.to_move))
            moves = engine.list_moves(referee_pb2.ListMovesRequest(state=view.state)).moves
            played = referee_pb2.ApplyMoveRequest(state=table.state, move=rng.choice(moves))
            table, steps = engine.apply_move(played), steps + 1
        return steps

    ours, theirs = Meter(), Meter()
    while min(ours.seconds, theirs.seconds) < seconds:
        is_ours = ours.seconds <= theirs.seconds
        meter, play = (ours, in_the_environment) if is_ours else (theirs, by_the_referee)
        began = time.thread_time()
        meter.add(play(), time.thread_time() - began)
    yield Row.beside(
        game.id,
        players,
        "environment_step",
        ours.rate(),
        peer="the referee's calls",
        peer_per_second=theirs.rate(),
    )
