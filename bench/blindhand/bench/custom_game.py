"""What the search adds to a Python game's own time: its playouts beside a bare loop's."""

import time
from collections.abc import Iterator
from random import Random
from typing import Any

from blindhand.bench.rows import Row
from blindhand.custom import CustomGame
from blindhand.custom.data import copy_data
from blindhand.custom.game import AdaptedGame
from blindhand.custom.json_data import read_value
from blindhand.engine.referee import deal
from blindhand.games.game import Game
from blindhand.search.search import Budget, root_prior
from blindhand.search.unfitted.halving import new_search
from blindhand.v1 import referee_pb2

_SLICES = 8  # each from another deal
_LOOPS_BETWEEN_CLOCKS = 4


def measure(game: Game, players: int, seconds: float) -> Iterator[Row]:
    """Both sides take turns from the same decisions, and are timed on the thread's CPU clock."""
    if not isinstance(game, AdaptedGame):
        return
    ours, bare = [0.0, 0.0], [0.0, 0.0]  # playouts, seconds
    for number in range(_SLICES):
        position = deal(game, referee_pb2.NewGameRequest(players=players, seed=f"bench {number}"))
        for _ in range(number):  # so that not every search is of an opening
            later = position.after(Random(number).choice(position.legal_moves()))
            position = position if later.to_move is None else later
        seat = position.to_move or 0
        view = position.view(seat)
        began, model = time.thread_time(), view.believe().model
        budget = Budget(deadline=time.monotonic() + seconds / _SLICES)
        search = new_search(model, root_prior(model, view.legal_moves(), number), number, budget)
        search.run()
        ours = [ours[0] + search.playouts, ours[1] + time.thread_time() - began]

        data, began = read_value(view.encode().custom.view, "view"), time.thread_time()
        playouts = _bare_loop(game.rules.game, data, seat, seconds / _SLICES)
        bare = [bare[0] + playouts, bare[1] + time.thread_time() - began]
    yield Row.beside(
        game.id,
        players,
        "search_vs_bare_loop",
        ours[0] / ours[1],
        peer="imagine and random moves in a Python loop",
        peer_per_second=bare[0] / bare[1],
    )


def _bare_loop(game: CustomGame, view: Any, seat: int, seconds: float) -> int:
    """The view is copied, since an imagined state may share lists with it."""
    rng, deadline, playouts = Random(0), time.monotonic() + seconds, 0
    to_move, moves, play, choice = game.to_move, game.moves, game.play, rng.choice
    while playouts % _LOOPS_BETWEEN_CLOCKS or time.monotonic() < deadline:
        state = game.imagine(copy_data(view), seat, rng)
        for _ in range(game.move_cap):
            if to_move(state) is None:
                game.scores(state)
                break
            legal = moves(state)
            play(state, choice(legal if type(legal) is list else list(legal)), rng)
        playouts += 1
    return playouts
