"""The verdict on a turn of several decisions, from the verdicts on those."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from blindhand.engine.comparisons import explain
from blindhand.engine.losses import POINTS, Loss
from blindhand.games.parts.turns import Turn
from blindhand.v1 import bot_pb2

_WORTH_SHOWING = 0.5  # points, in a turn
_A_WRONG_TURNING = 0.25  # points, in one move


class Graded(NamedTuple):
    verdict: bot_pb2.MoveReview
    wins: Loss
    points: Loss
    step: Turn | None
    """The move alone."""

    best: Turn | None
    """The bot's turn from the same position."""


def review_turn(moves: Sequence[Graded]) -> bot_pb2.TurnReview:
    """Each move is measured against the best play from where it was made, so the losses add up,
    and no page that turned up between two moves counts for or against the player."""
    steps = [move.step for move in moves if move.step]
    played = _joined(steps)
    wins, points = Loss.total(m.wins for m in moves), Loss.total(m.points for m in moves)
    is_best = all(move.verdict.grade == bot_pb2.GRADE_BEST for move in moves)
    review = bot_pb2.TurnReview(
        name=moves[0].verdict.turn,
        first_index=moves[0].verdict.index,
        last_index=moves[-1].verdict.index,
        played=played.plan,
        points_lost=max(0.0, points.mean),
        points_margin=points.margin,
        loss=min(max(0.0, wins.mean), 1.0),
        loss_margin=min(wins.margin, 1.0),
        grade=bot_pb2.GRADE_BEST if is_best else max(wins.grade(), points.grade(POINTS)),
    )
    if points.mean >= _WORTH_SHOWING or review.grade > bot_pb2.GRADE_BEST:
        enough = min(_A_WRONG_TURNING, max(move.points.mean for move in moves))
        first = next(i for i, move in enumerate(moves) if move.points.mean >= enough)
        better = _joined([*steps[:first], moves[first].best or steps[first]])
        review.better.CopyFrom(better.plan)
        review.differences.extend(better.differences(played, review.points_lost))
        gain = f"About {review.points_lost:.1f} points better"
        reasons = explain(review.differences, is_ahead=True)
        review.reason = f"{gain}: {reasons}." if reasons else f"{gain}."
    return review


def _joined(parts: Sequence[Turn]) -> Turn:
    return reduce(lambda turn, rest: turn.then(rest), parts)
