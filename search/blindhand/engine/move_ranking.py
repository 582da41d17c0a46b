"""From the noisy results of playouts to an order of moves, with ranks and chances."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from blindhand.search.search import Estimate, GuidedSearch

Z_95 = 1.96

# Rewards run from 0 to 1. Two moves usually differ by about this much, and two playouts by this.
_USUAL_GAP = 0.02
_USUAL_SPREAD = 0.25
_WINS_A_REWARD = 2  # roughly: a reward is mostly points, which move less than the win does
_FAST_ERROR = 0.01  # what it misjudges, however often it is repeated
_ERRORS_BEYOND_DOUBT = 3
_ENOUGH_PLAYOUTS = 20

_NO_GAP = Estimate(0.0, 0.0, 0)


@dataclass(frozen=True)
class Trial:
    """How a move did, alone and against the best move on the same worlds."""

    win: Estimate
    score: Estimate
    win_gap: Estimate = _NO_GAP
    reward_gap: Estimate = _NO_GAP
    score_gap: float = 0.0
    is_fast: bool = False

    @classmethod
    def read(cls, search: GuidedSearch, move: int, best: int) -> "Trial":
        win, score = search.win_chance(move), search.score(move)
        if move == best:
            return cls(win, score)
        score_gap = score.mean - search.score(best).mean
        return cls(win, score, search.win_gap(move, best), search.reward_gap(move, best), score_gap)

    def beside(self, best: "Trial") -> "Trial":
        """A fast belief gives only the gap, and cannot overrule the search that it comes after."""
        gap = min(0.0, self.win_gap.mean)
        win = best.win._replace(mean=max(0.0, best.win.mean + gap))
        return replace(
            self,
            win=win,
            win_gap=self.win_gap._replace(mean=gap),
            reward_gap=self.reward_gap._replace(mean=min(0.0, self.reward_gap.mean)),
            score_gap=min(0.0, self.score_gap),
            is_fast=True,
        )


UNTRIED = Trial(_NO_GAP, _NO_GAP)


class RankedMove(NamedTuple):
    move: int
    rank: int
    win_chance: float | None
    """There is none for a move that was not tried, or in a game that defines no win."""

    low: float
    high: float
    score: float | None
    playouts: int
    is_rough: bool
    """Whether the chance is too weak, or too far out of order, to show as a plain figure."""


class _Merit(NamedTuple):
    """A move's reward less the best move's, going by the prior and the playouts together."""

    mean: float
    error: float
    trust: float  # the playouts' share in it
    presumed: float = 0.0  # the prior's part of the mean


def squared_deviations(estimate: Estimate) -> float:
    count = estimate.playouts
    return estimate.error**2 * count * (count - 1) if count > 1 else 0.0


def interval(win: Estimate) -> tuple[float, float]:
    """Returns a 95% interval. Two wins and two losses are added, as Agresti and Coull do."""
    if not win.playouts:
        return 0.0, 1.0
    count = win.playouts + 4
    squares = squared_deviations(win) + win.playouts * win.mean**2 + 2
    centre = (win.playouts * win.mean + 2) / count
    margin = Z_95 * math.sqrt(max(0.0, squares / count - centre**2) / count)
    return max(0.0, min(centre - margin, win.mean)), min(1.0, max(centre + margin, win.mean))


def overruling(trials: dict[int, Trial], chosen: int) -> int:
    """Gives the search's choice, unless fresh playouts show that a better one surely wins more."""
    _, most = interval(trials[chosen].win)
    weighed = [it for it in trials if trials[it].win.playouts >= _ENOUGH_PLAYOUTS]
    better = [it for it in weighed if interval(trials[it].win)[0] > most]
    return max([chosen, *better], key=lambda move: trials[move].reward_gap.mean)


def rank_measured(
    trials: dict[int, Trial], best: int, rest: Sequence[int] = ()
) -> list[RankedMove]:
    """Ranks moves that were all played equally often, by their own figures. The rest come last."""
    merits = {move: _merit(trial, 0) for move, trial in trials.items()}
    order = sorted(trials, key=lambda move: (move != best, -merits[move].mean))
    ranking, chances = [], _in_order({move: trials[move].win for move in order})
    for move, rank in zip(order, _ranks([merits[move] for move in order]), strict=True):
        win, score = trials[move].win, trials[move].score
        ranking.append(
            RankedMove(
                move,
                rank,
                chances.get(move),
                *interval(win),
                score.mean if score.playouts else None,
                score.playouts,
                is_rough=win.playouts < _ENOUGH_PLAYOUTS or chances[move] > chances.get(best, 1),
            )
        )
    return ranking + [
        RankedMove(move, ranking[-1].rank, None, 0, 1, None, 0, True) for move in rest
    ]


def _in_order(wins: dict[int, Estimate]) -> dict[int, float]:
    """Gives the chances that can be stated. They fall with the order, if their intervals allow."""
    stated = {move: win for move, win in wins.items() if win.playouts}
    pooled = _never_rising([it.mean for it in stated.values()], [1] * len(stated))
    spans, chances = [interval(it) for it in stated.values()], {}
    for place, (move, chance) in enumerate(zip(stated, pooled, strict=True)):
        floor, ceiling = max(spans[place:])[0], min(high for _, high in spans[: place + 1])
        if floor <= ceiling:
            chances[move] = min(max(chance, floor), ceiling)
        else:  # the moves go by points, and one that scores less wins more
            chances[move] = stated[move].mean
    return chances


def rank_moves(
    trials: dict[int, Trial], prior_bonuses: dict[int, float], best: int
) -> list[RankedMove]:
    """Ranks the moves, best first. `prior_bonuses` are the prior, in units of total reward."""
    merits = {
        move: _merit(trial, prior_bonuses[move] - prior_bonuses[best])
        for move, trial in trials.items()
    }
    order = sorted(trials, key=lambda move: (move != best, -merits[move].mean))
    top = trials[best]
    chances = _never_rising(
        [top.win.mean + _win_gap(merits[move], trials[move]) for move in order],
        [1 + trials[move].score.playouts for move in order],
    )
    ranks = _ranks([merits[move] for move in order])
    ranking, ceiling = list[RankedMove](), 1.0
    spread = math.sqrt(squared_deviations(top.score) / max(top.score.playouts, 1))
    points_a_reward = spread / _USUAL_SPREAD
    for move, rank, chance in zip(order, ranks, chances, strict=True):
        trial = trials[move]
        low, high = interval(trial.win)
        chance, is_thin = min(max(chance, low), high), trial.score.playouts < _ENOUGH_PLAYOUTS
        if is_thin:
            chance, low = min(chance, ceiling), min(low, ceiling)
        score = top.score.mean + merits[move].trust * trial.score_gap
        score += min(merits[move].presumed, 0) * points_a_reward
        if min(top.score.mean, trial.score.mean) >= 0:  # as far as is known, no score is negative
            score = max(score, 0)
        ranking.append(
            RankedMove(
                move=move,
                rank=rank,
                win_chance=chance if trial.win.playouts and top.win.playouts else None,
                low=low,
                high=high,
                score=score if top.score.playouts else None,
                playouts=trial.score.playouts,
                is_rough=is_thin or chance > ceiling,
            )
        )
        ceiling = chance if move == best else ceiling
    return ranking


def _merit(trial: Trial, prior_bonus: float) -> _Merit:
    gap, count = trial.reward_gap, trial.reward_gap.playouts
    if trial.is_fast:
        return _Merit(gap.mean, math.sqrt(squared_deviations(gap) / count**2 + _FAST_ERROR**2), 1)
    variance = (squared_deviations(gap) + _USUAL_SPREAD**2) / max(count, 1)
    # A gap far beyond the noise is no usual one, and is taken at its face value.
    beyond_doubt = gap.mean**2 - _ERRORS_BEYOND_DOUBT**2 * variance / max(count, 1)
    weight = count + variance / max(_USUAL_GAP**2, beyond_doubt)
    prior, trust = prior_bonus * (_USUAL_GAP / _USUAL_SPREAD) ** 2, count / weight
    presumed, error = (1 - trust) * prior, math.sqrt(variance * count) / weight
    return _Merit(presumed + trust * gap.mean, error, trust, presumed)


def _win_gap(merit: _Merit, trial: Trial) -> float:
    return merit.trust * trial.win_gap.mean + _WINS_A_REWARD * merit.presumed


def _ranks(merits: Sequence[_Merit]) -> list[int]:
    """A move starts a new rank if it is clearly behind the one that started the last."""
    ranks, rank, first = [], 1, merits[0]
    for merit in merits:
        if first.mean - merit.mean > Z_95 * math.hypot(first.error, merit.error):
            rank, first = rank + 1, merit
        ranks.append(rank)
    return ranks


def _never_rising(values: Sequence[float], weights: Sequence[int]) -> list[float]:
    """The nearest falling sequence: neighbours that are out of order share their mean."""
    pools: list[tuple[float, int, int]] = []
    for value, weight in zip(values, weights, strict=True):
        size = 1
        while pools and pools[-1][0] < value:
            other, other_weight, other_size = pools.pop()
            value = (value * weight + other * other_weight) / (weight + other_weight)
            weight, size = weight + other_weight, size + other_size
        pools.append((value, weight, size))
    return [value for value, _, size in pools for _ in range(size)]
