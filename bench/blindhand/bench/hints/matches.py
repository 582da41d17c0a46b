"""Seeded games between our own bots, to study the positions that arise."""

import random
from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from blindhand.arena.bots import OwnBot, RandomBot
from blindhand.arena.specs import Spec
from blindhand.engine.referee import deal
from blindhand.games.game import Game, Position
from blindhand.v1 import referee_pb2

P = TypeVar("P", bound=Position)


class Turn(NamedTuple, Generic[P]):
    """A decision with more than one legal move. The position has all its secrets."""

    position: P
    seat: int
    move: int


class PlayedGame(NamedTuple, Generic[P]):
    turns: list[Turn[P]]
    end: P


def play(game: Game, bots: Sequence[str], seed: str) -> PlayedGame[Position]:
    """`bots` has one for each seat, written as for the arena."""
    start = deal(game, referee_pb2.NewGameRequest(players=len(bots), seed=seed))
    return play_from(game, start, bots, seed)


def play_from(game: Game, position: P, bots: Sequence[str], seed: str) -> PlayedGame[P]:
    players = [
        RandomBot(spec) if spec.target == "random" else OwnBot(spec, game)
        for spec in map(Spec.parse, bots)
    ]
    rng, turns = random.Random(f"{seed} bots"), []
    for _ in range(game.move_cap):
        if (seat := position.to_move) is None:
            break
        move, *others = moves = position.legal_moves()
        if others:
            move = players[seat].answer(position.view(seat), seat, moves, rng.getrandbits(32)).move
            turns.append(Turn(position, seat, move))
        position = position.after(move)
    return PlayedGame(turns, position)
