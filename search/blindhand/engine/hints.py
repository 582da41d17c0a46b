"""Hint and StreamHint: ChooseMove's search, then a short survey of the moves it passed over."""

import math
import time
from collections.abc import Iterator, Sequence

from blindhand.engine.call import Call
from blindhand.engine.catalog import Catalog
from blindhand.engine.counsel import (
    UNOPPOSED_SHARE,
    Counsel,
    advise,
    share_of_time,
    usual_playouts,
)
from blindhand.engine.situation import read_situation
from blindhand.engine.standings import Standing, Trial, rank_moves
from blindhand.engine.stats import count_in, new_stats
from blindhand.games.errors import InvalidArgumentError
from blindhand.search.search import Budget, GuidedSearch
from blindhand.search.worker import Limit, StopFlag
from blindhand.v1 import bot_pb2

_SURVEY_SHARE = 1 / 32  # of the search's playouts
_FEWEST_ROUNDS = 4
_FEWEST_GLANCES = 2

# Of a time limit. What is left after the survey is for the write-up.
_SEARCH_TIME = 0.85
_SURVEY_TIME = 0.6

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
    situation = read_situation(catalog, request)
    budget = call.budget(request.limits, situation.game.playouts[situation.level])
    adviser = advise(situation, request.state, request.limits)
    outline = bot_pb2.HintResponse(
        stats=new_stats(situation.seed, budget.threads),
        warnings=situation.belief.warnings,
        belief=adviser.belief(),
        final=True,
        seat=situation.seat,
        survey_playouts=0,
    )
    if not situation.moves:
        outline.stats.elapsed_ms = call.elapsed_ms()
        yield outline
        return

    counsel = Counsel(situation, adviser)
    search = counsel.search(share_of_time(budget, _SEARCH_TIME))
    limit, reported = Limit.NONE, 0
    while limit == Limit.NONE:
        response = bot_pb2.HintResponse()
        response.CopyFrom(outline)
        if len(search.runners) == 1:
            limit = Limit.PLAYOUTS
        else:
            limit = search.run(call.stop, time.monotonic() + pause)
            count_in(response.stats, search)
            response.stats.stop_reason = call.stop_reason(limit, request.limits)
        response.final = limit != Limit.NONE

        # A survey as large as the last one at every pause would slow a long search to a crawl.
        earned = search.playouts - (0 if response.final else reported)
        if limit == Limit.PLAYOUTS:  # the chances are wanted even if there was little to search
            earned = max(earned, usual_playouts(situation, request.limits))
        survey = _Survey(counsel, search, share_of_time(budget, _SURVEY_TIME), call.stop)
        standings = survey.rank(earned)
        response.survey_playouts = survey.playouts
        for place, standing in enumerate(standings[: request.max_candidates or None]):
            line = search.line(standing.move)
            counsel.write(response.candidates.add(), standing, line, quick=place > 0)
        response.stats.elapsed_ms = call.elapsed_ms()
        yield response
        pause, reported = min(pause * _PAUSE_GROWTH, _LONGEST_PAUSE), search.playouts


class _Survey:
    """Weighs what a search has not."""

    def __init__(
        self, counsel: Counsel, search: GuidedSearch, budget: Budget, stop: StopFlag
    ) -> None:
        self._counsel = counsel
        self._search = search
        self._budget = budget
        self._stop = stop
        self.playouts = 0

    def rank(self, earned: int) -> list[Standing]:
        """Every move, best first. It spends a share of `earned` playouts."""
        counsel, search, best = self._counsel, self._search, self._search.best_move()
        trials = {move: Trial.read(search, move, best) for move in search.runners}
        if search.playouts < earned * UNOPPOSED_SHARE:
            trials[best] = Trial.read(self._run([best], int(earned * UNOPPOSED_SHARE)), best, best)

        def tried(move: int) -> int:
            return trials[move].score.playouts if move in trials else -1

        groups = {}  # by the move that stands for each, in the prior's order
        for group in counsel.alike():
            group.sort(key=lambda move: (move != best, -tried(move)))
            groups[group[0]] = group

        has_glance = counsel.situation.belief.fast_belief is not None
        fewest = _FEWEST_GLANCES if has_glance else _FEWEST_ROUNDS
        rounds = max(fewest, int(earned * _SURVEY_SHARE / len(groups)))
        if neglected := [move for move in groups if tried(move) < rounds]:
            runners = list(dict.fromkeys([best, *neglected]))
            survey = self._run(runners, rounds)
            for move in runners:
                trial = Trial.read(survey, move, best)
                if trial.score.playouts > tried(move):
                    is_glance = has_glance and trial.win_gap.playouts
                    trials[move] = trial.beside(trials[best]) if is_glance else trial

        trials = {move: trials[move] for move in groups}
        ranked = rank_moves(trials, counsel.head_starts(), best, 1 / counsel.situation.view.players)
        return [each._replace(move=move) for each in ranked for move in groups[each.move]]

    def _run(self, moves: Sequence[int], rounds: int) -> GuidedSearch:
        """Each thread plays whole rounds."""
        threads = max(1, min(self._budget.threads, rounds // _FEWEST_ROUNDS))
        playouts = (rounds - rounds % threads) * len(moves)
        budget = Budget(playouts, self._budget.deadline, threads=threads)
        survey = self._counsel.survey(moves, budget, quick=True)
        survey.run(self._stop)
        self.playouts += survey.playouts
        return survey
