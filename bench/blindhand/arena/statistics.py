"""Intervals, the sequential test and ratings.

The games of one deal share their cards and are not independent, so an observation is always a
whole deal: the mean over its games.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

ERROR_RATE = 0.05  # of the sequential test, each way
LLR_BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)

_Z = 1.959964  # 95%
_ELO = 400 / math.log(10)
_RESAMPLES = 1000

# The spread is estimated as if this many more deals had been all or nothing. Otherwise a short
# run of like results would pass for certainty.
_WILD_DEALS = 2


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

    def interval(self) -> Interval:
        """Wilson's 95% interval, for as many coin tosses as the deals are worth."""
        mean, pull = self.mean, _Z**2 * self._dispersion() / self.count
        centre = (mean + pull / 2) / (1 + pull)
        reach = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
        return Interval(mean, min(mean, max(0, centre - reach)), max(mean, min(1, centre + reach)))

    def log_likelihood_ratio(self, lower: float, upper: float) -> float:
        """The evidence that the true share is `upper` and not `lower`. Wald's test bounds it."""
        wins, losses = self.total, self.count - self.total
        as_tosses = wins * math.log(upper / lower) + losses * math.log((1 - upper) / (1 - lower))
        return as_tosses / self._dispersion()

    def _dispersion(self) -> float:
        """A deal's variance, as a fraction of that of a coin with the same mean."""
        coin = self.mean * (1 - self.mean)
        if coin < 1e-12:
            return 1.0
        spread = max(0.0, self.squares - self.total * self.mean) / coin
        return (spread + _WILD_DEALS) / (self.count - 1 + _WILD_DEALS)


def margin_of_error(values: Sequence[float]) -> float | None:
    """Half the width of Student's 95% interval for a mean; None for too few values."""
    freedom = len(values) - 1
    if freedom < 4:
        return None
    # The start of the series for Student's quantile, which is within 1% from here on.
    first, second = (_Z**3 + _Z) / 4, (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    quantile = _Z + first / freedom + second / freedom**2
    return quantile * float(np.std(values, ddof=1)) / math.sqrt(len(values))


def elo(share: float, players: int, games: int) -> float:
    """The hero's lead, if a seat's chance to win is in proportion to 10 ** (rating / 400).

    A clean sweep would be infinite, so it counts as half a game short of one.
    """
    share = min(max(share, 0.5 / games), 1 - 0.5 / games)
    return _ELO * math.log(share * (players - 1) / (1 - share))


def fit_ratings(
    pairings: Sequence[tuple[int, int]], shares: Sequence[Sequence[float]], players: int
) -> list[Interval]:
    """The ratings, averaging 0, that best explain all the pairings' shares, deal by deal.

    The intervals come from weighing the deals at random. Pairings play the same deals, so a deal
    has one weight in all of them.
    """
    rng = np.random.default_rng(0)
    deals = max(map(len, shares))
    played = np.array([np.arange(deals) < len(row) for row in shares], float)
    won = np.array([np.pad(row, (0, deals - len(row))) for row in shares])
    wins, counts = [], []
    for resample in range(1 + _RESAMPLES):
        weights = rng.exponential(size=deals) if resample else np.ones(deals)
        # One more deal, won in part, keeps the ratings of a clean sweep finite and uncertain.
        extra = rng.gamma(0.5 / players, size=(2, len(shares))) if resample else None
        extra_won, extra_lost = (0.5 / players,) * 2 if extra is None else extra + 1e-3
        wins.append(won @ weights + extra_won)
        counts.append(played @ weights + extra_won + extra_lost)
    ratings = _most_likely_ratings(pairings, np.array(wins), np.array(counts), players)
    lows, highs = np.quantile(ratings[1:], [0.025, 0.975], axis=0)
    return [Interval(*map(float, row)) for row in zip(ratings[0], lows, highs, strict=True)]


def _most_likely_ratings(
    pairings: Sequence[tuple[int, int]],
    wins: NDArray[np.float64],
    counts: NDArray[np.float64],
    players: int,
) -> NDArray[np.float64]:
    """Logistic regression by Newton's method, for every row of `wins` and `counts` at once."""
    bots = np.eye(1 + max(map(max, pairings)))
    sides = np.array([bots[hero] - bots[field] for hero, field in pairings])
    ratings = np.zeros((len(wins), len(bots)))
    for _ in range(100):
        chances = 1 / (1 + (players - 1) * np.exp(-ratings @ sides.T))
        slope = (wins - counts * chances) @ sides
        curvature = np.einsum("rp,pi,pj->rij", counts * chances * (1 - chances), sides, sides)
        # Adding 1 throughout pins the mean, which the results say nothing about.
        step = np.linalg.solve(curvature + 1, slope[..., None])[..., 0]
        ratings += step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True))
        if np.abs(step).max() < 1e-6:
            break
    return _ELO * ratings
