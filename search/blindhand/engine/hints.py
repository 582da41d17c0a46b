"""Hint and StreamHint: ChooseMove's search, then a short survey of the moves it passed over."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

from blindhand.engine.call import Call
from blindhand.engine.catalog import Catalog
from blindhand.engine.counsel import (
    SURVEY_SHARE,
    Counsel,
    advise,
    count_in,
    new_stats,
    share_of_time,
)
from blindhand.engine.situation import read_situation
from blindhand.engine.standings import Trial, rank_moves
from blindhand.games.errors import InvalidArgumentError
from blindhand.search.search import Budget, GuidedSearch
from blindhand.search.worker import Limit, StopFlag
from blindhand.v1 import bot_pb2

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
    most = request.max_candidates
    if len(search.runners) == 1:
        # There is nothing to search, but the chances are still wanted.
        playouts = request.limits.playouts or situation.game.playouts[situation.level]
        survey = _survey_budget(budget, playouts)
        _add_candidates(outline, counsel, search, survey, call.stop, most)
        outline.stats.elapsed_ms = call.elapsed_ms()
        yield outline
        return

    limit, reported = Limit.NONE, 0
    while limit == Limit.NONE:
        limit = search.run(call.stop, time.monotonic() + pause)
        pause = min(pause * _PAUSE_GROWTH, _LONGEST_PAUSE)
        response = bot_pb2.HintResponse()
        response.CopyFrom(outline)
        response.final = limit != Limit.NONE
        # A survey as large as the last one at every pause would slow a long search to a crawl.
        survey = _survey_budget(budget, search.playouts - (0 if response.final else reported))
        reported = search.playouts
        _add_candidates(response, counsel, search, survey, call.stop, most)
        count_in(response.stats, search)
        response.stats.stop_reason = call.stop_reason(limit, request.limits)
        response.stats.elapsed_ms = call.elapsed_ms()
        yield response


def _survey_budget(budget: Budget, playouts: int) -> Budget:
    return replace(share_of_time(budget, _SURVEY_TIME), playouts=int(playouts * SURVEY_SHARE))


def _add_candidates(
    response: bot_pb2.HintResponse,
    counsel: Counsel,
    search: GuidedSearch,
    budget: Budget,
    stop: StopFlag,
    most: int,
) -> None:
    best = search.best_move()
    raced = {move: search.win_chance(move).playouts for move in search.runners}
    groups = {}  # by the move that stands for each
    for group in counsel.alike():
        group.sort(key=lambda move: (move != best, -raced.get(move, 0)))
        groups[group[0]] = group

    has_glance = counsel.adviser.glance is not None
    rounds = max(_FEWEST_GLANCES if has_glance else _FEWEST_ROUNDS, budget.playouts // len(groups))
    trials = {move: Trial.read(search, move, best) for move in groups if move in raced}
    if neglected := [move for move in groups if raced.get(move, 0) < rounds]:
        runners = list(dict.fromkeys([best, *neglected]))
        survey = counsel.survey(runners, _whole_rounds(budget, rounds, len(runners)), quick=True)
        survey.run(stop)
        response.survey_playouts = survey.playouts
        for move in sorted(neglected, key=lambda move: move != best):
            if survey.win_chance(move).playouts >= raced.get(move, 0):
                trial = Trial.read(survey, move, best)
                is_glance = has_glance and trial.win_gap.playouts
                trials[move] = trial.beside(trials[best]) if is_glance else trial

    trials = {move: trials[move] for move in groups}  # in the prior's order, which breaks ties
    standings = rank_moves(trials, counsel.head_starts(), best, 1 / counsel.situation.view.players)
    listed = [each._replace(move=move) for each in standings for move in groups[each.move]]
    for standing in listed[: most or None]:
        line = search.line(standing.move)
        counsel.write(response.candidates.add(), standing, line, quick=standing.move != best)


def _whole_rounds(budget: Budget, rounds: int, runners: int) -> Budget:
    threads = max(1, min(budget.threads, rounds // _FEWEST_ROUNDS))
    return Budget((rounds - rounds % threads) * runners, budget.deadline, threads=threads)
