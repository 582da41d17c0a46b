"""Fits the correction that hints make to the sampled odds. See asking/opponent_model.py."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blindhand.bench.hints.calibration import picked_turns
from blindhand.core.errors import InvalidArgumentError
from blindhand.engine.catalog import Catalog
from blindhand.games.advice import Brief
from blindhand.games.asking.adviser import AskingAdviser
from blindhand.games.asking.opponent_model import OpponentModel
from blindhand.games.game import Game, Position

_SAMPLES = 300
_PULL = 10  # toward no correction; the questions of one game are far from independent


class Case(NamedTuple):
    chances: list[float]
    features: NDArray[np.float32]  # a row for each option
    answer: int


def cases_of(game_id: str, seed: str, number: int, is_like: bool, share: float) -> list[Case]:
    game = Catalog().find(game_id)
    turns, _, _ = picked_turns(game, seed, number, is_like, share)
    return [case for turn in turns for case in _cases(game, turn.position, turn.seat)]


def _cases(game: Game, full: Position, seat: int) -> Iterator[Case]:
    view, players = full.view(seat), getattr(full.encode(), game.field).players
    adviser = view.believe().adviser(Brief(0, _SAMPLES, 0))
    if not isinstance(adviser, AskingAdviser):
        raise InvalidArgumentError("game", f"{game.id} has no asks to read")
    for card, group, options in adviser.questions():
        seats = [option.seat for option in options]
        holders = [each for each in seats if each is not None and card in players[each].hand]
        rows = [adviser.opponents.features(each or 0, group, chance) for chance, each in options]
        features = np.array(rows, np.float32) * np.array([[each is not None] for each in seats])
        answer = seats.index(holders[0] if holders else None)
        yield Case([option.chance for option in options], features, answer)


def fit(cases: Sequence[Case]) -> list[tuple[float, ...]]:
    """A row for each sign, and a column for each trait. Conditional logit, by Newton's method."""
    features = np.concatenate([case.features for case in cases]).astype(float)
    sampled = np.concatenate([case.chances for case in cases])
    sizes = [len(case.chances) for case in cases]
    starts = np.cumsum(sizes) - sizes
    observed = features[starts + [case.answer for case in cases]].sum(0)
    weights = np.zeros(features.shape[1])
    for _ in range(6):
        odds = sampled * np.exp(features @ weights)
        weighted = features * (odds / np.add.reduceat(odds, starts).repeat(sizes))[:, None]
        means = np.add.reduceat(weighted, starts)
        curvature = weighted.T @ features - means.T @ means + _PULL * np.eye(len(weights))
        weights += np.linalg.solve(curvature, observed - means.sum(0) - _PULL * weights)
    rows = weights.round(2).reshape(-1, len(OpponentModel(2, ()).traits(0)))
    return [tuple(row) for row in rows.tolist()]
