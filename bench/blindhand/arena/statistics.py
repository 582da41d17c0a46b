"""Intervals, the sequential test and ratings.

The games of one deal share their cards and are not independent, so an observation is always a
whole deal: the mean over its games.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

ERROR_RATE = 0.05  # of the sequential test, each way
LLR_BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)
FALSE_FLAGS = 0.01  # the share of runs in which chance alone makes a card, or a seat, stand out

_Z = 1.959964  # 95%
_ELO = 400 / math.log(10)
_NEWTON_STEPS = 60

# The spread is estimated as if this many more deals had been all or nothing. Otherwise a short
# run of like results would pass for certainty. The test looks after every deal, so it needs more:
# with 2, it erred in 6.6% of simulated matches whose deals were mostly settled by the cards.
_PSEUDO_DEALS = 2
_PSEUDO_DEALS_IN_A_TEST = 6


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


@dataclass
class Shares:
    """A running tally of win shares, one a deal."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, shares: Iterable[float]) -> Self:
        tally = cls()
        for share in shares:
            tally.add(share)
        return tally

    def add(self, share: float) -> None:
        self.count += 1
        self.total += share
        self.squares += share * share

    @property
    def mean(self) -> float:
        return self.total / self.count

    def interval(self, z: float = _Z) -> Interval:
        """Wilson's interval, 95% by default, for as many coin tosses as the deals are worth."""
        mean, pull = self.mean, z**2 * self._dispersion(_PSEUDO_DEALS) / self.count
        centre = (mean + pull / 2) / (1 + pull)
        reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
        return Interval(mean, min(mean, max(0, centre - reach)), max(mean, min(1, centre + reach)))

    def log_likelihood_ratio(self, lower: float, upper: float) -> float:
        """The evidence that the true share is `upper` and not `lower`. Wald's test bounds it."""
        wins, losses = self.total, self.count - self.total
        as_tosses = wins * math.log(upper / lower) + losses * math.log((1 - upper) / (1 - lower))
        return as_tosses / self._dispersion(_PSEUDO_DEALS_IN_A_TEST)

    def _dispersion(self, pseudo_deals: int) -> float:
        """A deal's variance, as a fraction of that of a coin with the same mean."""
        coin = self.mean * (1 - self.mean)
        if coin < 1e-12:
            return 1.0
        spread = max(0.0, self.squares - self.total * self.mean) / coin
        return (spread + pseudo_deals) / (self.count - 1 + pseudo_deals)


def margin_of_error(values: Sequence[float]) -> float | None:
    """Half the width of Student's 95% interval for a mean; None for too few values."""
    freedom = len(values) - 1
    if freedom < 4:
        return None
    return _students_quantile(freedom) * float(np.std(values, ddof=1)) / math.sqrt(len(values))


def paired_interval(differences: Sequence[float], games_a_deal: int) -> Interval:
    """The 95% interval for a mean difference in win share between two bots on the same deals.

    Similar bots differ on few deals, and in a short run on none. So the spread is estimated as if
    each had won one more game that the other lost, much as Bonett and Price do for paired tosses.
    """
    mean = float(np.mean(differences))
    padded = [*differences, 1 / games_a_deal, -1 / games_a_deal]
    error = float(np.std(padded, ddof=1)) / math.sqrt(len(differences))
    reach = _students_quantile(len(differences) - 1) * error if len(differences) > 1 else math.inf
    return Interval(mean, max(-1, mean - reach), min(1, mean + reach))


def z_for_flags(count: int) -> float:
    """Gives the normal quantile at which so many intervals hold all together, by Bonferroni."""
    return NormalDist().inv_cdf(1 - FALSE_FLAGS / 2 / count)


def effects(held: NDArray[np.bool_], results: NDArray[np.float64]) -> list[Interval]:
    """Estimates how much better a seat does with each card than the same seat does without it.

    `held` is by card, deal and seat, and `results` by deal and seat. The variance is the larger of
    that seen between deals and that which a shuffle of the results would give, since the first
    is too small for a rare card that had a run of like results.
    """
    surprises, z = results - results.mean(0), z_for_flags(len(held))
    found = []
    for card in held:
        luck = card - card.mean(0)
        by_deal, weight = (luck * surprises).sum(1), (luck**2).sum()
        shuffled = ((luck.T @ luck) * (surprises.T @ surprises)).sum() / (len(results) - 1)
        mean = float(by_deal.sum() / weight)
        reach = z * math.sqrt(max(shuffled, (by_deal**2).sum())) / float(weight)
        found.append(Interval(mean, mean - reach, mean + reach))
    return found


def _students_quantile(freedom: int) -> float:
    """The start of its series, which is within 1% from 4 degrees of freedom on."""
    first, second = (_Z**3 + _Z) / 4, (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    return _Z + first / freedom + second / freedom**2


def elo(share: float, players: int) -> float:
    """The hero's lead, if a seat's chance to win is in proportion to 10 ** (rating / 400)."""
    return _ELO * math.log(share * (players - 1) / (1 - share))


def fit_ratings(
    pairings: Sequence[tuple[int, ...]], shares: Sequence[Sequence[float]], players: int
) -> list[Interval]:
    """The ratings, averaging 0, that best explain each pairing's shares, which are by deal.

    This is a logistic regression. Its errors are sandwich estimates, clustered by deal across the
    pairings, since all of them play the same deals.
    """
    bots = np.eye(1 + max(map(max, pairings)))
    sides = np.array([bots[hero] - bots[field] for hero, field in pairings])
    half_a_game = 0.5 / players  # added each way, to keep the rating of a clean sweep finite
    wins = np.array([sum(row) for row in shares]) + half_a_game
    counts = np.array([len(row) for row in shares]) + 2 * half_a_game

    ratings = np.zeros(len(bots))
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + (players - 1) * np.exp(-sides @ ratings))
        coins = chances * (1 - chances)
        # Adding 1 throughout pins the mean, about which the results say nothing.
        bread = np.linalg.inv((sides.T * counts * coins) @ sides + 1)
        step = bread @ sides.T @ (wins - counts * chances)
        ratings += step / max(1, np.abs(step).max())

    surprises = np.zeros((len(shares), max(map(len, shares))))
    for pairing, row in enumerate(shares):
        surprises[pairing, : len(row)] = np.subtract(row, chances[pairing])
    meat = surprises @ surprises.T + np.diag(_PSEUDO_DEALS * coins + half_a_game / players)
    margins = _Z * np.sqrt(np.diag(bread @ sides.T @ meat @ sides @ bread))
    rows = _ELO * np.stack([ratings, ratings - margins, ratings + margins], axis=1)
    return [Interval(*row) for row in rows.tolist()]
