"""Whether review puts the games of three levels in the right order."""

import math
import random
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from blindhand.bench.hints.matches import play
from blindhand.engine.engine import Engine
from blindhand.engine.move_ranking import Z_95
from blindhand.v1 import bot_pb2

LEVELS = ("beginner", "medium", "expert")


class Graded(NamedTuple):
    moves: int
    loss: float  # in all, with noise left to cancel
    errors: int


class Report(NamedTuple):
    mean_loss: float
    margin: float
    moves: int
    errors: int


def grade(
    game_id: str, level: str, players: int, rivals: str, seed: str, playouts: int, share: float
) -> Graded:
    """Reviews about `share` of the moves of seat 0. Rivals that are "alike" play at its level."""
    engine, rng = Engine(), random.Random(f"{seed} review")
    hero = f"expert:playouts={playouts}" if level == "expert" else level
    bots = [hero] + [hero if rivals == "alike" else rivals] * (players - 1)
    turns = play(engine.catalog.find(game_id), bots, seed).turns
    # The review's seed is not the player's, or the expert would agree with it by design.
    request = bot_pb2.ReviewRequest(
        limits=bot_pb2.Limits(playouts=playouts), seed=rng.getrandbits(32)
    )
    for position, seat, move in turns:
        if seat == 0 and rng.random() < share:
            view = position.view(seat)
            request.record.decisions.add(view=view.encode(), move=view.write_move(move))
    if not request.record.decisions:
        return Graded(0, 0.0, 0)
    review = engine.review(request)
    errors = sum(verdict.grade > bot_pb2.GRADE_BEST for verdict in review.moves)
    return Graded(len(review.moves), review.mean_loss * len(review.moves), errors)


def sum_up(games: Sequence[Graded]) -> Report:
    """The interval takes each game as one cluster."""
    moves = sum(game.moves for game in games)
    mean = sum(game.loss for game in games) / moves
    spread = statistics.stdev(game.loss - mean * game.moves for game in games)
    margin = Z_95 * spread * math.sqrt(len(games)) / moves
    return Report(mean, margin, moves, sum(game.errors for game in games))
