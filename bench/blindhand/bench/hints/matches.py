"""Seeded games between our own bots, to study the positions that arise."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from blindhand.arena.bots import OwnBot, RandomBot
from blindhand.arena.specs import Spec
from blindhand.engine.referee import deal
from blindhand.games.game import Game, Position
from blindhand.v1 import referee_pb2


class Turn(NamedTuple):
    """A decision with more than one legal move. The position has all its secrets."""

    position: Position
    seat: int
    move: int


class Match(NamedTuple):
    turns: list[Turn]
    end: Position


def play(game: Game, bots: Sequence[str], seed: str) -> Match:
    """`bots` has one for each seat, written as for the arena."""
    players = [
        RandomBot(spec) if spec.target == "random" else OwnBot(spec, game)
        for spec in map(Spec.parse, bots)
    ]
    position = deal(game, referee_pb2.NewGameRequest(players=len(bots), seed=seed))
    rng, turns = random.Random(f"{seed} bots"), []
    for _ in range(game.move_cap):
        if (seat := position.to_move) is None:
            break
        move, *others = moves = position.legal_moves()
        if others:
            move = players[seat].answer(position.view(seat), seat, moves, rng.getrandbits(32)).move
            turns.append(Turn(position, seat, move))
        position = position.after(move)
    return Match(turns, position)
