"""Where a seat's final score will come from, going by how far it is from each goal.

Whole games played out would cost more than the search, and a few say little. The weights here are
from `python -m blindhand.bench.hints sources`. They know no card, so they serve any component set.
"""

import functools
import math
from collections.abc import Iterable, Sequence
from operator import mul
from typing import NamedTuple

from blindhand.games.books_of_time.components.component_tables import MAX_LEAVES
from blindhand.games.books_of_time.rules.scoring import POINTS_A_LEAF
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.wire.encoding import SCORE_SOURCES

TILE_WEIGHTS = (5.07, -0.84, -0.3, -3.56, -0.64, -3.47, 2.65, 0.99, -0.51, 0.36)
TRACK_WEIGHTS = (-0.99, 1.48, -0.67, 0.23, 0.4)
PAGES_A_ROUND = 0.4  # in a book whose track is topped in the end
LEFTOVERS = 0.11

_SURE = 50  # as a logarithm of the odds


class Prospect(NamedTuple):
    """How one book stands."""

    rounds: int  # left to play, this one included
    points: tuple[int, ...]  # of each tile that is left, from the top
    missing: tuple[int, ...]  # the pages that each still needs
    steps: int  # to the top of the track
    pages: int
    unwritten: int = MAX_LEAVES  # pages of its colour that are in no book

    def tile_features(self, depth: int) -> tuple[float, ...]:
        """For the chance that this is the tile which scores."""
        missing, haste = self.missing[depth], 1 / self.rounds
        is_next_met = depth + 1 < len(self.missing) and not self.missing[depth + 1]
        is_ready = depth == missing == 0
        return (
            *(1, math.log(self.rounds), depth == len(self.missing) - 1, is_next_met),
            *(missing, missing * haste, depth, depth * haste, is_ready, is_ready * haste),
        )

    def track_features(self) -> tuple[float, ...]:
        """For the chance that the track is topped."""
        return 1, math.log(self.rounds), self.steps, self.steps / self.rounds, self.pages


def by_source(end: State, expected_score: float) -> dict[str, float]:
    """For the seat whose turn has come to `end`."""
    seat = end.to_move or 0
    if end.turns_left:
        parts = expected_parts(prospects_of(end, seat), expected_score)
    else:
        parts = _with_points(end.score(seat)[1:], expected_score)
    return dict(zip(SCORE_SOURCES, parts, strict=True))


def prospects_of(state: State, seat: int) -> list[Prospect]:
    prospects, rounds = [], max(1, state.turns_left + 1)
    player = state.mover if seat == state.to_move else state.snapshot.players[seat]
    for colour, book in enumerate(player.books):
        tiles = state.components.tiles[colour][book.stack]
        left = range(book.tiles_gone, len(tiles))
        points = tuple(tiles[index].points for index in left)
        missing = tuple(state.pages_missing(seat, colour, index) for index in left)
        steps, unwritten = state.steps_to_top(seat, colour), state.unwritten(colour)
        prospects.append(Prospect(rounds, points, missing, steps, len(book.leaves), unwritten))
    return prospects


def expected_parts(prospects: Sequence[Prospect], expected_score: float) -> list[float]:
    """In the order of SCORE_SOURCES."""
    parts = [*map(sum, zip(*map(_objective_and_track, prospects), strict=True)), LEFTOVERS]
    return _with_points(parts, expected_score)


def _with_points(parts: Sequence[float], expected_score: float) -> list[float]:
    """The score track gets what the other sources leave."""
    scale = min(1.0, max(0.0, expected_score) / (sum(parts) or 1))
    return [
        max(expected_score - sum(parts), min(expected_score, 0)),
        *(scale * part for part in parts),
    ]


@functools.lru_cache(maxsize=256)  # most moves leave most books as they are
def _objective_and_track(book: Prospect) -> tuple[float, float]:
    chances = _chances(TILE_WEIGHTS, map(book.tile_features, range(len(book.points))))
    if book.missing == (0,):  # the last tile is fulfilled, and there is no reason to discard it
        chances = [1.0]
    tiles = zip(chances, book.points, book.missing, strict=True)
    objective = sum(c * points for c, points, missing in tiles if missing <= book.unwritten)
    (topped,) = _chances(TRACK_WEIGHTS, [book.track_features()]) if book.steps else [1.0]
    return objective, topped * POINTS_A_LEAF * (
        book.pages + min(PAGES_A_ROUND * book.rounds, book.unwritten)
    )


def _chances(weights: Sequence[float], outcomes: Iterable[Sequence[float]]) -> list[float]:
    """Of outcomes that exclude each other. What is left is the chance of none."""
    odds = [math.exp(min(sum(map(mul, weights, features)), _SURE)) for features in outcomes]
    return [each / (1 + sum(odds)) for each in odds]
