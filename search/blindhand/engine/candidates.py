"""Writes ranked moves up as candidates: figures, reasons and plans."""

from collections.abc import Callable, Iterator, Sequence
from itertools import tee
from typing import NamedTuple

from blindhand.engine.analysis import Analysis
from blindhand.engine.comparisons import compare, comparison_fact
from blindhand.engine.move_ranking import RankedMove
from blindhand.games.parts.advice import Contrast, fact
from blindhand.games.parts.turns import Turn
from blindhand.search.search import GuidedSearch
from blindhand.v1 import bot_pb2

_COMPARED = 3  # candidates
_PLAYOUTS_FOR_A_GAP = 16  # with fewer, the value at the turn's end says more


class _Weighed(NamedTuple):
    ranked: RankedMove
    turn: Turn | None = None
    lead: float = 0.0
    """It leads the first candidate by this many points."""

    same_as: Turn | None = None
    """This earlier candidate's turn leads to the same position."""


def write_candidates(
    response: bot_pb2.HintResponse,
    analysis: Analysis,
    search: GuidedSearch,
    ranking: Sequence[RankedMove],
    most: int,
    is_late: Callable[[], bool],
) -> None:
    """Once it is late, those that remain after the first get only their figures."""
    weighed, ahead = tee(_weigh(analysis, search, ranking, is_late))
    first = next(ahead)
    others = (each for each in ahead if not each.same_as)
    runner_up = next(others, None) if first.turn else None
    compared = 0
    for place, each in zip(range(most), weighed, strict=False):
        candidate = response.candidates.add()
        if place and is_late():
            _write_figures(candidate, analysis, each.ranked)
            continue
        rival = first if place else runner_up
        if each.same_as:
            verdicts = [fact("same_turn", f"It ends the same as: {each.same_as.plan.summary}.")]
        elif each.turn and rival and rival.turn and compared < _COMPARED:
            compared += 1
            compare(candidate.comparison, each.turn, rival.turn, each.lead - rival.lead)
            other = (
                "the first choice"
                if place
                else f"the next best (which {rival.turn.contrast(each.turn)})"
            )
            verdicts = [comparison_fact(candidate.comparison, other, is_first=not place)]
        else:
            verdicts = _contrast(analysis, ranking, place)
        write_candidate(candidate, analysis, each.ranked, each.turn, verdicts)


def _contrast(analysis: Analysis, ranking: Sequence[RankedMove], place: int) -> list[bot_pb2.Fact]:
    """The first candidate is set against the next best, and each of the rest against the first."""
    if len(ranking) < 2:
        return []
    one, other = ranking[place], ranking[0 if place else 1]
    points = None if one.score is None or other.score is None else one.score - other.score
    contrast = Contrast(one.move, other.move, not place, points, is_close_look=place < 2)
    return analysis.adviser.contrast(contrast)


def _weigh(
    analysis: Analysis,
    search: GuidedSearch,
    ranking: Sequence[RankedMove],
    is_late: Callable[[], bool],
) -> Iterator[_Weighed]:
    best, *others = ranking
    first = analysis.turn(search.line(best.move))
    yield _Weighed(best, first)
    by_ending = {first.ending: first} if first else {}
    ceiling = 0.0  # so that no figure contradicts the order
    for ranked in others:
        line = search.line(ranked.move)
        turn = analysis.turn(line, quick=True) if first and not is_late() else None
        if first is None or turn is None:
            yield _Weighed(ranked)
            continue
        earlier = by_ending.setdefault(turn.ending, turn)
        lead = turn.value - first.value
        if ranked.move in search.candidates:
            gap = search.score_gap(ranked.move, best.move)
            lead = gap.mean if gap.playouts >= _PLAYOUTS_FOR_A_GAP else lead
        lead = min(lead, ceiling)
        if earlier is turn:
            ceiling = lead
        score = None if best.score is None else best.score + lead
        yield _Weighed(
            ranked._replace(score=score), turn, lead, None if earlier is turn else earlier
        )


def write_candidate(
    candidate: bot_pb2.Candidate,
    analysis: Analysis,
    ranked: RankedMove,
    turn: Turn | None,
    verdicts: Sequence[bot_pb2.Fact] = (),
) -> None:
    _write_figures(candidate, analysis, ranked)
    facts = [*(turn.facts() if turn else analysis.adviser.facts(ranked.move)), *verdicts]
    candidate.facts.extend(facts)
    candidate.reason = " ".join([each.text for each in facts])
    if turn:
        candidate.plan.CopyFrom(turn.plan)
        if ranked.score is not None:
            candidate.expected_score_by_source.update(turn.score_by_source(ranked.score))


def _write_figures(candidate: bot_pb2.Candidate, analysis: Analysis, ranked: RankedMove) -> None:
    candidate.move.CopyFrom(analysis.context.view.write_move(ranked.move, analysis.context.seats))
    if (chance := analysis.adviser.success_chance(ranked.move)) is not None:
        candidate.success_chance = chance
    candidate.rank, candidate.playouts = ranked.rank, ranked.playouts
    candidate.rough = ranked.is_rough
    if ranked.win_chance is not None:
        candidate.win_chance = ranked.win_chance
        candidate.win_chance_low, candidate.win_chance_high = ranked.low, ranked.high
    if ranked.score is not None:
        candidate.expected_score = ranked.score
