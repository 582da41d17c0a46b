"""Seeded games of any kind, for tests to look at."""

import random

from blindhand.engine.engine import Engine
from blindhand.engine.referee import deal
from blindhand.v1 import bot_pb2, referee_pb2

ENGINE = Engine()
# The library's games share all their code but their rules, so slower tests let two stand for them.
ONE_OF_EACH_KIND = [
    game for game in ENGINE.catalog if game.field != "custom" or game.id in ("hearts", "euchre")
]


def seats_for(game, wanted):
    """The table size nearest to `wanted` that the game takes."""
    return min(game.player_counts, key=lambda players: abs(players - wanted))


def new_game(game, players, seed, **options):
    request = referee_pb2.NewGameRequest(players=players, seed=f"test {seed}", **options)
    return deal(game, request)


def random_game(game, players, seed, **options):
    """Every position of a game among random players, the last one included."""
    rng = random.Random(seed)
    positions = [new_game(game, players, seed, **options)]
    while positions[-1].to_move is not None and len(positions) <= game.move_cap:
        positions.append(positions[-1].after(rng.choice(positions[-1].legal_moves())))
    return positions


def spread_over(positions, count):
    """About `count` of the positions before the end, from the first to the last."""
    playable = positions[:-1]
    return [*playable[: -1 : max(1, len(playable) // count)], playable[-1]]


def choose(state, **fields):
    return ENGINE.choose_move(bot_pb2.ChooseMoveRequest(state=state, **fields))
