"""Fits the split of an expected score by source in Books of Time, and measures its error."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blindhand.bench.hints.calibration import PLAYER_COUNTS
from blindhand.bench.hints.matches import play_from
from blindhand.games.books_of_time.game import BooksOfTime
from blindhand.games.books_of_time.hints.score_breakdown import (
    Prospect,
    expected_parts,
    prospects_of,
)
from blindhand.v1 import referee_pb2

_EVERY = 5  # decisions


class Case(NamedTuple):
    """One seat at one moment, and at the end."""

    now: list[Prospect]
    end: list[Prospect]
    score: tuple[int, ...]


def cases_of(seed: str, number: int) -> list[Case]:
    players = PLAYER_COUNTS[number % len(PLAYER_COUNTS)]
    game, seed = BooksOfTime(), f"{seed} {number}"
    start = game.deal(referee_pb2.NewGameRequest(players=players), random.Random(seed))
    turns, end = play_from(game, start, ["expert:playouts=1"] * players, seed)
    return [
        Case(
            prospects_of(position.state, seat), prospects_of(end.state, seat), end.state.score(seat)
        )
        for position, seat, _ in turns[number % _EVERY :: _EVERY]
    ]


def fit(cases: Sequence[Case]) -> dict[str, object]:
    """The constants of games/books_of_time/hints/score_breakdown.py."""
    books = [pair for case in cases for pair in zip(case.now, case.end, strict=True)]
    tiles = [
        [(*now.tile_features(depth), _scores(depth, now, end)) for depth in range(len(now.points))]
        for now, end in books
        if now.points
    ]
    tracks = [[(*now.track_features(), not end.steps)] for now, end in books if now.steps]
    topped = [(end.pages - now.pages, now.rounds) for now, end in books if not end.steps]
    pages, rounds = np.sum(topped, axis=0)
    return {
        "TILE_WEIGHTS": _logistic_fit(tiles),
        "TRACK_WEIGHTS": _logistic_fit(tracks),
        "PAGES_A_ROUND": round(float(pages / rounds), 2),
        "LEFTOVERS": round(float(np.mean([case.score[-1] for case in cases])), 2),
    }


def _scores(depth: int, now: Prospect, end: Prospect) -> bool:
    """Whether the tile at this depth is on top at the end, and met."""
    return len(now.points) - depth == len(end.points) and not end.missing[0]


def errors(cases: Sequence[Case]) -> NDArray[np.float64]:
    """For each source: its mean, and the shipped split's mean error and root mean square error."""
    scores = np.array([case.score for case in cases])
    misses = np.array([expected_parts(case.now, sum(case.score)) for case in cases]) - scores
    return np.column_stack([scores.mean(0), misses.mean(0), np.sqrt((misses**2).mean(0))])


def _logistic_fit(groups: Sequence[Sequence[Sequence[float]]]) -> tuple[float, ...]:
    """Newton's method, with a slight pull toward 0.

    A row ends with whether it happened, and at most one of a group's rows does.
    """
    rows = np.array([row for group in groups for row in group], float)
    features, outcomes = rows[:, :-1], rows[:, -1]
    sizes = [len(group) for group in groups]
    starts = np.cumsum([0, *sizes[:-1]])
    weights = np.zeros(features.shape[1])
    for _ in range(30):
        odds = np.exp(features @ weights)
        chances = odds / np.repeat(1 + np.add.reduceat(odds, starts), sizes)
        weighted = features * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = weighted.T @ features - means.T @ means + np.eye(len(weights))
        weights += np.linalg.solve(curvature, features.T @ (outcomes - chances) - weights)
    return tuple(round(float(weight), 2) for weight in weights)
