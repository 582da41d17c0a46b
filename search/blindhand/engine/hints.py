"""Hint and StreamHint: ChooseMove's search, then a short survey of the moves it passed over."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from blindhand.core.errors import InvalidArgumentError
from blindhand.engine.analysis import (
    Analysis,
    advise,
    lateness,
    usual_playouts,
)
from blindhand.engine.call import Call
from blindhand.engine.candidates import write_candidates
from blindhand.engine.catalog import Catalog
from blindhand.engine.move_ranking import (
    UNTRIED,
    RankedMove,
    Trial,
    overruling,
    rank_measured,
    rank_moves,
)
from blindhand.engine.seat_context import read_context
from blindhand.engine.stats import check_capped, count_in, new_stats, note_untried
from blindhand.games.parts.advice import AdvisingBelief
from blindhand.games.parts.logs import LogBelief
from blindhand.search.limits import Limit, StopFlag
from blindhand.search.search import Budget, GuidedSearch
from blindhand.search.unfitted.replicas import REPLICAS
from blindhand.v1 import bot_pb2

_SURVEY_SHARE = 1 / 32  # of the search's playouts
_FEWEST_ROUNDS = 2
_FAST_FOR_ONE = 1.5  # a fast belief's playouts, in place of each of the search's
_WIDEST_SURVEY = 128  # moves: its memory grows as their square

# Where the seats learn, the survey measures the best moves afresh. It gets a multiple of the
# search's playouts, which is larger where they are short.
_SHARE_IF_SHORT, _SHARE_IF_LONG, _SHARE_AT_A_PAUSE = 3, 1.5, 1 / 4
_SHORT = 50  # moves
_MOST_MEASURED = 32

# Of a time limit. What is left after the survey is for the write-up.
_SEARCH_AND_SURVEY_TIME = 0.85, 0.6
_TIME_WHERE_SEATS_LEARN = 0.4, 0.9
_WRITING_A_MOVE = 50e-6  # seconds, kept back besides
_GRACE = 0.002  # seconds past the limit, by which the write-up should end
_FIGURES_A_MOVE = 25e-6  # seconds, for a move that gets no reasons

# A stream's answers come after a pause that grows from the first of these to the second.
_FIRST_PAUSE, _LONGEST_PAUSE = 0.005, 1.0
_PAUSE_GROWTH = 4


def hint(catalog: Catalog, request: bot_pb2.HintRequest, call: Call) -> bot_pb2.HintResponse:
    return next(stream_hint(catalog, request, call, pause=math.inf))


def stream_hint(
    catalog: Catalog, request: bot_pb2.HintRequest, call: Call, pause: float = _FIRST_PAUSE
) -> Iterator[bot_pb2.HintResponse]:
    if request.HasField("max_candidates") and not request.max_candidates:
        raise InvalidArgumentError("max_candidates", "must be at least 1")
    context = read_context(catalog, request)
    budget = call.budget(request.limits, context.playouts)
    if isinstance(context.belief, AdvisingBelief):
        kept = min(context.belief.seconds_to_explain, (budget.deadline - time.monotonic()) / 4)
        budget = replace(budget, deadline=budget.deadline - max(kept, 0))
    written_by = budget.deadline + _GRACE - _FIGURES_A_MOVE * len(context.moves)
    is_late = lateness(call.stop, written_by)
    adviser = advise(context, request.limits, call.stop, written_by)
    outline = bot_pb2.HintResponse(
        stats=new_stats(context.seed, budget.threads),
        warnings=context.warnings,
        log_warnings=context.log_warnings(),
        belief=adviser.belief(),
        final=True,
        seat=context.seat,
        survey_playouts=0,
    )
    if isinstance(context.belief, LogBelief):
        *hand_sizes, outline.deck_size = context.belief.zone_sizes
        outline.hand_sizes.extend(hand_sizes)
    if not context.moves:
        outline.stats.elapsed_ms = call.elapsed_ms()
        yield outline
        return

    reserve = min(_WRITING_A_MOVE * len(context.moves), (budget.deadline - time.monotonic()) * 0.7)
    budget = replace(budget, deadline=budget.deadline - max(reserve, 0))
    analysis = Analysis(context, adviser, budget, call.stop)
    to_search, to_survey = _TIME_WHERE_SEATS_LEARN if analysis.learns else _SEARCH_AND_SURVEY_TIME
    search = analysis.search(budget.with_share_of_time(to_search))
    limit, reported = Limit.NONE, 0
    while limit == Limit.NONE:
        response = bot_pb2.HintResponse()
        response.CopyFrom(outline)
        if not search.has_choice:
            limit = Limit.PLAYOUTS
            if cut_by := search.prior.cut_by:
                response.stats.stop_reason = call.stop_reason(cut_by, request.limits)
        else:
            limit = search.run_for_figures(call.stop, time.monotonic() + pause)
            check_capped(search, context.game)
            count_in(response.stats, search)
            response.stats.stop_reason = call.stop_reason(limit, request.limits)
        response.final = limit != Limit.NONE
        note_untried(response, search.untried_moves if response.final else 0)

        # A survey as large as the last one at every pause would slow a long search to a crawl.
        earned = search.playouts - (0 if response.final else reported)
        if limit in (Limit.PLAYOUTS, Limit.SETTLED):  # chances are wanted however easy the choice
            earned = max(earned, usual_playouts(context, request.limits))
        survey = _Survey(analysis, search, budget.with_share_of_time(to_survey), call.stop)
        ranking = survey.measure(earned, response.final) if analysis.learns else survey.rank(earned)
        response.survey_playouts = survey.playouts
        most = request.max_candidates or len(ranking)
        write_candidates(response, analysis, search, ranking, most, is_late)
        response.stats.elapsed_ms = call.elapsed_ms()
        yield response
        pause, reported = min(pause * _PAUSE_GROWTH, _LONGEST_PAUSE), search.playouts


class _Survey:
    """Weighs what a search has not."""

    def __init__(
        self, analysis: Analysis, search: GuidedSearch, budget: Budget, stop: StopFlag
    ) -> None:
        self._analysis = analysis
        self._search = search
        self._budget = budget
        self._stop = stop
        self._is_late = lateness(stop, budget.deadline)
        self.playouts = 0

    def rank(self, earned: int) -> list[RankedMove]:
        """Ranks every move, best first. It spends a share of `earned` playouts."""
        analysis, search, best = self._analysis, self._search, self._search.best_move()
        trials = {move: Trial.read(search, move, best) for move in search.candidates}
        has_fast = analysis.turns is not None
        if search.playouts < analysis.unopposed(earned) and not self._is_late():
            rounds = int(analysis.unopposed(earned) * (_FAST_FOR_ONE if has_fast else 1))
            trials[best] = Trial.read(self._run([best], rounds), best, best)

        def tried(move: int) -> int:
            return trials[move].score.playouts if move in trials else -1

        groups = {}  # by the move that stands for each, in the prior's order
        for group in analysis.alike():
            group.sort(key=lambda move: (move != best, -tried(move)))
            groups[group[0]] = group

        rounds = max(_FEWEST_ROUNDS, int(earned * _SURVEY_SHARE / len(groups)))
        neglected = [move for move in groups if tried(move) < rounds][:_WIDEST_SURVEY]
        if neglected and not self._is_late():
            candidates = list(dict.fromkeys([best, *neglected]))
            survey = self._run(candidates, rounds)
            for move in candidates:
                trial = Trial.read(survey, move, best)
                if trial.score.playouts > tried(move):
                    is_fast = has_fast and trial.win_gap.playouts
                    trials[move] = trial.beside(trials[best]) if is_fast else trial

        trials = {move: trials.get(move, UNTRIED) for move in groups}
        ranked = rank_moves(trials, analysis.prior_bonuses(), best)
        return [each._replace(move=move) for each in ranked for move in groups[each.move]]

    def measure(self, earned: int, is_final: bool) -> list[RankedMove]:
        """Ranks every move, best first, and gives figures only for those that it plays afresh."""
        moves = list(
            dict.fromkeys([*(line[0] for line in self._search.lines), *self._analysis.ratings])
        )
        measured, rest = moves[:_MOST_MEASURED], moves[_MOST_MEASURED:]
        share = _SHARE_IF_SHORT if self._search.length(moves[0]).mean <= _SHORT else _SHARE_IF_LONG
        playouts = earned * (share if is_final else _SHARE_AT_A_PAUSE)
        a_round = len(measured) * REPLICAS
        budget = replace(self._budget, playouts=math.ceil(max(playouts, 1) / a_round) * a_round)
        survey = self._analysis.survey(measured, budget)
        survey.run(self._stop)
        self.playouts += survey.playouts
        best = overruling({it: Trial.read(survey, it, moves[0]) for it in measured}, moves[0])
        return rank_measured({it: Trial.read(survey, it, best) for it in measured}, best, rest)

    def _run(self, moves: Sequence[int], rounds: int) -> GuidedSearch:
        """Each thread plays whole rounds."""
        threads = max(1, min(self._budget.threads, rounds // _FEWEST_ROUNDS))
        playouts = (rounds - rounds % threads) * len(moves)
        budget = replace(self._budget, playouts=playouts, nodes=None, threads=threads)
        survey = self._analysis.survey(moves, budget, quick=True)
        survey.run(self._stop)
        self.playouts += survey.playouts
        return survey
