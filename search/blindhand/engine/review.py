"""Review: each move against the one that a hint would have given, by what its seat knew."""

import math
import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from blindhand.engine.analysis import (
    UNOPPOSED_SHARE,
    Analysis,
    advise,
    share_of_time,
    usual_playouts,
)
from blindhand.engine.call import Call, check_limits
from blindhand.engine.catalog import Catalog
from blindhand.engine.move_ranking import Z_95, RankedMove, Trial, rank_moves, squared_deviations
from blindhand.engine.records import Played, read_script
from blindhand.engine.seat_context import SeatContext
from blindhand.engine.stats import count_in, new_stats
from blindhand.games.game import Belief, Level
from blindhand.search.limits import Limit
from blindhand.search.search import Budget, Estimate, GuidedSearch
from blindhand.v1 import bot_pb2

_LEAST_LOSSES = {
    bot_pb2.GRADE_BLUNDER: 0.15,
    bot_pb2.GRADE_MISTAKE: 0.06,
    bot_pb2.GRADE_INACCURACY: 0.02,
}
_ERRORS_FOR_A_LABEL = 3  # more than the margin, because a game has many moves to be unlucky in

# Of a move's time. What is left after the duel is for the write-up.
_SEARCH_TIME = 0.5
_DUEL_TIME = 0.9

_StopReason: TypeAlias = bot_pb2.StopReason.ValueType


class Loss(NamedTuple):
    """The best move's win chance less the played move's. Noise can make it negative."""

    mean: float = 0.0
    error: float = 0.0

    @classmethod
    def from_gap(cls, gap: Estimate) -> "Loss":
        """One playout's worth of doubt is added, so that a few that agree prove nothing."""
        return cls(gap.mean, math.sqrt(squared_deviations(gap) + 1) / max(gap.playouts, 1))

    @property
    def margin(self) -> float:
        return min(1.0, Z_95 * self.error)

    def grade(self) -> bot_pb2.Grade.ValueType:
        if self.mean >= _ERRORS_FOR_A_LABEL * self.error:
            for grade, least in _LEAST_LOSSES.items():
                if self.mean - self.margin >= least:
                    return grade
        return bot_pb2.GRADE_UNSPECIFIED


def stream_review(
    catalog: Catalog, request: bot_pb2.ReviewRequest, call: Call
) -> Iterator[bot_pb2.ReviewResponse]:
    check_limits(request.limits)
    script = read_script(catalog, request)
    reviewer = _Reviewer(request, call)
    whole = bot_pb2.ReviewResponse(seat=script.seat, total_moves=script.length, final=False)
    for played in script.moves:
        verdict = reviewer.grade(played, script.seat, script.length - len(whole.moves))
        if verdict is None:
            reviewer.warnings.append(f"stopped after {len(whole.moves)} of {script.length} moves")
            break
        step = bot_pb2.ReviewResponse(seat=script.seat, total_moves=script.length, final=False)
        step.moves.append(verdict)
        whole.moves.append(verdict)
        reviewer.sum_up(step)
        yield step
    reviewer.sum_up(whole)
    whole.warnings.extend(reviewer.warnings)
    whole.log_warnings.extend(reviewer.log_warnings.values())
    whole.final = True
    yield whole


class _Reviewer:
    def __init__(self, request: bot_pb2.ReviewRequest, call: Call) -> None:
        self._request = request
        self._call = call
        self._seed = request.seed if request.HasField("seed") else secrets.randbits(32)
        self._stats = new_stats(self._seed, request.limits.threads or 1)
        self._losses: list[Loss] = []
        self.warnings: list[str] = []
        self.log_warnings: dict[tuple[int, str], bot_pb2.LogWarning] = {}

    def grade(self, played: Played, seat: int, moves_left: int) -> bot_pb2.MoveReview | None:
        """None if the call is stopped, or has no time left."""
        if self._call.answer_by(bot_pb2.Limits()) <= time.monotonic():
            self._stats.stop_reason = bot_pb2.STOP_REASON_DEADLINE
            return None
        budget, if_late = self._budget(played.game.playouts[Level.EXPERT], moves_left)
        analysis = self._analysis(played, seat, budget)
        search = analysis.search(share_of_time(budget, _SEARCH_TIME))
        if len(search.candidates) == 1:  # nothing to choose, but its chances are still wanted
            playouts = usual_playouts(analysis.context, self._request.limits)
            brief = replace(budget, playouts=math.ceil(playouts * UNOPPOSED_SHARE))
            search = analysis.search(share_of_time(brief, _SEARCH_TIME))
        self._run(search, if_late)
        best, move = search.best_move(), analysis.adviser.listed(played.move)

        verdict = bot_pb2.MoveReview(index=played.number, grade=bot_pb2.GRADE_BEST)
        if analysis.adviser.likeness(move) == analysis.adviser.likeness(best):
            loss, ranked = Loss(), _ranked(search, best, played.view.players)
        else:
            # The search's own figures favour the move that they picked, so the two meet afresh.
            duel = analysis.survey([best, move], share_of_time(budget, _DUEL_TIME))
            self._run(duel, if_late)
            loss = Loss.from_gap(duel.win_gap(best, move))
            verdict.grade = loss.grade()
            ranked = _ranked(duel, move, played.view.players)
            ranked = ranked._replace(rank=2 if loss.mean > loss.margin else 1)
            if loss.mean > 0:
                better = _ranked(duel, best, played.view.players)
                analysis.write(verdict.better, better, search.line(best))
        if self._call.stop.is_set():
            return None
        analysis.write(verdict.played, ranked._replace(move=played.move), search.line(move))
        verdict.loss, verdict.loss_margin = max(0.0, loss.mean), loss.margin
        if len(analysis.ratings) > 1:
            self._losses.append(loss)
        return verdict

    def sum_up(self, response: bot_pb2.ReviewResponse) -> None:
        loss = _average(self._losses)
        response.mean_loss, response.mean_loss_margin = loss.mean, loss.margin
        response.stats.CopyFrom(self._stats)
        response.stats.elapsed_ms = self._call.elapsed_ms()
        if self._call.stop.is_set():
            reason = self._call.stop_reason(Limit.STOP_FLAG, self._request.limits)
            response.stats.stop_reason = reason

    def _budget(self, playouts: int, moves_left: int) -> tuple[Budget, _StopReason]:
        """A time limit starts anew for each move, and the deadline is split among those left.

        Also gives the reason to report if the time runs out.
        """
        now, limits = time.monotonic(), self._request.limits
        own_call = replace(self._call, arrival=now)
        own = own_call.budget(limits, playouts)
        shared = share_of_time(self._call.budget(bot_pb2.Limits(), playouts), 1 / moves_left)
        if shared.deadline < own.deadline:
            return replace(own, deadline=shared.deadline), bot_pb2.STOP_REASON_DEADLINE
        return own, own_call.stop_reason(Limit.TIME, limits)

    def _note_warnings(self, played: Played, belief: Belief) -> None:
        """Later views repeat the log, and so its faults."""
        for text, warning in zip_longest(belief.warnings, belief.log_warnings()):
            if warning is not None:
                if (key := (warning.event, warning.text)) in self.log_warnings:
                    continue
                if self._request.HasField("record"):
                    warning.decision = played.number
                self.log_warnings[key] = warning
            self.warnings.append(f"{played.field}: {text}")

    def _analysis(self, played: Played, seat: int, budget: Budget) -> Analysis:
        view, belief = played.view, played.believe(self._request.lenient_log)
        self._note_warnings(played, belief)
        moves = view.legal_moves()
        context = SeatContext(played.game, view, seat, Level.EXPERT, belief, moves, self._seed)
        state = view.encode() if played.state is None else played.state
        adviser = advise(context, state, self._request.limits)
        return Analysis(context, adviser, budget, self._call.stop)

    def _run(self, search: GuidedSearch, if_late: _StopReason) -> None:
        limit = search.run(self._call.stop)
        count_in(self._stats, search)
        if limit == Limit.TIME:
            self._stats.stop_reason = if_late
        elif self._stats.stop_reason == bot_pb2.STOP_REASON_NO_SEARCH:
            self._stats.stop_reason = self._call.stop_reason(limit, self._request.limits)


def _ranked(search: GuidedSearch, move: int, players: int) -> RankedMove:
    return rank_moves({move: Trial.read(search, move, move)}, {move: 0}, move, 1 / players)[0]


def _average(losses: Sequence[Loss]) -> Loss:
    count = max(1, len(losses))
    error = math.hypot(*(loss.error for loss in losses))
    return Loss(sum(loss.mean for loss in losses) / count, error / count)
