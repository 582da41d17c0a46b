"""Review: each move against the one that a hint would have given, by what its seat knew."""

import math
import secrets
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from typing import TypeAlias

from blindhand.engine.analysis import (
    Analysis,
    advise,
    lateness,
    usual_playouts,
)
from blindhand.engine.call import Call, check_limits
from blindhand.engine.candidates import write_candidate
from blindhand.engine.catalog import Catalog
from blindhand.engine.comparisons import compare, comparison_fact
from blindhand.engine.losses import Loss
from blindhand.engine.move_ranking import RankedMove, Trial, rank_measured
from blindhand.engine.records import Played, read_script
from blindhand.engine.seat_context import SeatContext
from blindhand.engine.stats import check_capped, count_in, new_stats
from blindhand.engine.turn_review import Graded, review_turn
from blindhand.games.game import Level, Position
from blindhand.games.parts.advice import Contrast
from blindhand.games.parts.logs import LogBelief
from blindhand.games.parts.turns import TurnPosition
from blindhand.games.seat_names import SeatNames, read_seat_names
from blindhand.search.limits import Limit
from blindhand.search.search import Budget, GuidedSearch
from blindhand.v1 import bot_pb2

_POINTS_SPREAD = 5  # about how far apart two playouts' scores lie

# Of a move's time. What is left after the duel is for the write-up.
_SEARCH_TIME = 0.5
_DUEL_TIME = 0.9

_StopReason: TypeAlias = bot_pb2.StopReason.ValueType


def stream_review(
    catalog: Catalog, request: bot_pb2.ReviewRequest, call: Call
) -> Iterator[bot_pb2.ReviewResponse]:
    check_limits(request.limits)
    reviewer = _Reviewer(request, call)
    script = read_script(catalog, request, reviewer.is_late)
    whole = bot_pb2.ReviewResponse(seat=script.seat, total_moves=script.length, final=False)
    total, turn = script.length or 0, list[Graded]()
    for played, following in pairwise(chain(script.moves, [None])):
        if not played or not (
            graded := reviewer.grade(played, script.seat, total - len(whole.moves))
        ):
            break
        step = bot_pb2.ReviewResponse(seat=script.seat, total_moves=total, final=False)
        step.moves.append(graded.verdict)
        if graded.step and request.HasField("record"):
            turn.append(graded)
            if following is None or _turn_name(following.view) != graded.verdict.turn:
                step.turns.append(review_turn(turn))
                turn = []
        whole.moves.extend(step.moves)
        whole.turns.extend(step.turns)
        reviewer.sum_up(step)
        yield step
    if script.length is None:
        reviewer.note_stop("stopped while checking the moves")
    elif len(whole.moves) < total:
        reviewer.note_stop(f"stopped after {len(whole.moves)} of {total} moves")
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
        self._loss, self._choices = Loss(), 0  # over the moves that had an alternative
        self._points_lost = 0.0
        self.is_late = lateness(call.stop, call.answer_by(bot_pb2.Limits()))
        self.warnings: list[str] = []
        self.log_warnings: dict[tuple[int, str], bot_pb2.LogWarning] = {}

    def grade(self, played: Played, seat: int, moves_left: int) -> Graded | None:
        """Grades a move, or returns None if the call is stopped or has no time left."""
        if self.is_late():
            return None
        budget, if_late = self._budget(played.game.playouts[Level.EXPERT], moves_left)
        analysis = self._analysis(played, seat, budget)
        search = analysis.search(budget.with_share_of_time(_SEARCH_TIME))
        hinted = None
        if not search.has_choice:  # its chances are still wanted
            hinted = search.line(search.best_move())
            playouts = usual_playouts(analysis.context, self._request.limits)
            brief = replace(budget, playouts=math.ceil(analysis.unopposed(playouts)))
            search = analysis.search(brief.with_share_of_time(_SEARCH_TIME))
        self._run(search, if_late)
        check_capped(search, played.game)
        adviser = analysis.adviser
        best, move = search.best_move(), adviser.listed(played.move)
        best_turn = analysis.turn(hinted or search.line(best))
        turn = best_turn if move == best else analysis.turn(search.line(move))

        verdict = bot_pb2.MoveReview(
            index=played.number,
            grade=bot_pb2.GRADE_BEST,
            event=played.event,
            turn=_turn_name(played.view),
        )
        is_reordering = turn and best_turn and turn.ending == best_turn.ending
        if is_reordering or adviser.likeness(move) == adviser.likeness(best):
            if analysis.learns:
                search = analysis.survey([best], budget.with_share_of_time(_DUEL_TIME))
                self._run(search, if_late)
            loss, points, ranked = Loss(), Loss(), _ranked(search, best)
        else:
            # The search's own figures favour the move that they picked, so the two meet afresh.
            duel = analysis.survey([best, move], budget.with_share_of_time(_DUEL_TIME))
            self._run(duel, if_late)
            loss = Loss.from_gap(duel.win_gap(best, move))
            points = Loss.from_gap(duel.score_gap(best, move), _POINTS_SPREAD)
            is_for_points = played.game.for_points or not duel.win_chance(best).playouts
            at_stake = duel.reward_gap if is_for_points else duel.win_gap
            verdict.grade = Loss.from_gap(at_stake(best, move)).grade()
            ranked = _ranked(duel, move)._replace(rank=2 if loss.mean > loss.margin else 1)
            if loss.mean > 0 or points.mean > points.margin:
                better = verdict.better
                if turn and best_turn:
                    compare(better.comparison, best_turn, turn, points.mean)
                    verdicts = [
                        comparison_fact(better.comparison, "the move played", is_first=True)
                    ]
                else:
                    verdicts = adviser.contrast(Contrast(best, move, True, points.mean))
                write_candidate(better, analysis, _ranked(duel, best), best_turn, verdicts)
        if self._call.stop.is_set():
            return None
        write_candidate(verdict.played, analysis, ranked._replace(move=played.move), turn)
        verdict.loss, verdict.loss_margin = max(0.0, loss.mean), min(loss.margin, 1.0)
        verdict.points_lost = max(0.0, points.mean)
        self._points_lost += points.mean
        if len(analysis.ratings) > 1:
            self._loss = Loss.total([self._loss, loss])
            self._choices += 1
        step = analysis.turns.step(played.move) if analysis.turns else None
        return Graded(verdict, loss, points, step, best_turn)

    def note_stop(self, warning: str) -> None:
        self.warnings.append(warning)
        self._stats.stop_reason = bot_pb2.STOP_REASON_DEADLINE

    def sum_up(self, response: bot_pb2.ReviewResponse) -> None:
        total, count = self._loss, max(1, self._choices)
        response.mean_loss = total.mean / count
        response.mean_loss_margin = min(total.margin / count, 1.0)
        response.points_lost = self._points_lost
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
        shared = self._call.budget(bot_pb2.Limits(), playouts).with_share_of_time(1 / moves_left)
        if shared.deadline < own.deadline:
            return replace(own, deadline=shared.deadline), bot_pb2.STOP_REASON_DEADLINE
        return own, own_call.stop_reason(Limit.TIME, limits)

    def _note_warnings(self, played: Played, belief: LogBelief, seats: SeatNames) -> None:
        """Later views repeat the log, and so its faults."""
        for text, warning in zip(belief.warnings, belief.log_warnings(seats), strict=True):
            if (key := (warning.event, warning.text)) in self.log_warnings:
                continue
            if self._request.HasField("record"):
                warning.decision = played.number
            self.log_warnings[key] = warning
            self.warnings.append(f"{played.field}: {text}")

    def _analysis(self, played: Played, seat: int, budget: Budget) -> Analysis:
        view, belief = played.view, played.believe(self._request.lenient_log)
        seats = read_seat_names(self._request.seat_names, view.players)
        if isinstance(belief, LogBelief):
            self._note_warnings(played, belief, seats)
        moves = view.legal_moves()
        context = SeatContext(
            played.game, view, seat, Level.EXPERT, belief, moves, self._seed, seats
        )
        adviser = advise(context, self._request.limits, self._call.stop, budget.deadline)
        return Analysis(context, adviser, budget, self._call.stop)

    def _run(self, search: GuidedSearch, if_late: _StopReason) -> None:
        limit = search.run_for_figures(self._call.stop)
        count_in(self._stats, search)
        if limit == Limit.TIME:
            self._stats.stop_reason = if_late
        elif self._stats.stop_reason == bot_pb2.STOP_REASON_NO_SEARCH:
            self._stats.stop_reason = self._call.stop_reason(limit, self._request.limits)


def _turn_name(view: Position) -> str:
    return view.turn_name() if isinstance(view, TurnPosition) else ""


def _ranked(search: GuidedSearch, move: int) -> RankedMove:
    return rank_measured({move: Trial.read(search, move, move)}, move)[0]
