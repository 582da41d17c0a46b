"""A game's fitted networks, and the file beside its rules in which they lie."""

import functools
import statistics
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from blindhand.cards.ai.features import Features
from blindhand.cards.ai.player import Player
from blindhand.cards.ai.reader import Reader
from blindhand.cards.ai.vocabulary import Vocabulary
from blindhand.cards.ruleset import Ruleset, Setup
from blindhand.core.errors import InvalidArgumentError
from blindhand.learning.self_play import Networks
from blindhand.learning.weights_file import read_weights_file, unpack

WEIGHTS_SUFFIX = ".weights.json"


class UnusedWeightsWarning(UserWarning):
    """A game has a weights file, but plays without it."""


class Scale(NamedTuple):
    """The value's outputs are in these units, which are those of random play."""

    mean_margin: float
    margin_unit: float
    mean_score: float
    score_unit: float

    @classmethod
    def of_games(cls, games: Sequence[Sequence[float]], teams: Sequence[Sequence[int]]) -> "Scale":
        scores, margins = [], []
        for game in games:
            for team in teams:
                theirs = [score for seat, score in enumerate(game) if seat not in team]
                scores.append(game[team[0]])
                margins.append(game[team[0]] - statistics.fmean(theirs or [0]))
        parts = ((statistics.fmean(it), statistics.pstdev(it) or 1) for it in (margins, scores))
        return cls(*(float(f"{number:.4g}") for part in parts for number in part))


class Aims(NamedTuple):
    win_weight: float
    teams: Sequence[Sequence[int]]
    scale: Scale


@functools.lru_cache(maxsize=32)
def vocabulary_of(rules: Ruleset) -> Vocabulary:
    return Vocabulary(rules.layout)


@functools.lru_cache(maxsize=256)
def features_of(setup: Setup) -> Features:
    return Features(setup.machine, vocabulary_of(setup.rules))


def player_at(setup: Setup, networks: Networks, scale: Scale, win_weight: float = 1) -> Player:
    aims = Aims(0 if setup.rules.game.for_points else win_weight, setup.teams, scale)
    return Player(features_of(setup), networks, aims)


def weights_name(game_id: str) -> str:
    return f"{game_id}{WEIGHTS_SUFFIX}"


class Weights:
    """Weights give each table a Player and a Reader. They raise if fitted to other rules."""

    def __init__(self, rules: Ruleset, content: bytes) -> None:
        self._file, architectures = read_weights_file(content), vocabulary_of(rules).architectures()
        if self._file.game != rules.id:
            raise InvalidArgumentError("", f"it holds weights for {self._file.game}")
        if any(fit.rules != rules.program.rules_digest for fit in self._file.fits):
            raise InvalidArgumentError("", "the rules have changed since it was fitted")
        self._networks = {
            fit.players[0]: unpack(fit.weights, architectures) for fit in self._file.fits
        }
        self.player = functools.lru_cache(maxsize=64)(self._player)
        self._file.fit_for(0)

    def _player(self, setup: Setup) -> Player:
        fit = self._file.fit_for(setup.players)
        return player_at(setup, self._networks[fit.players[0]], Scale(**fit.constants))

    def reader(self, setup: Setup) -> Reader:
        fit = self._file.fit_for(setup.players)
        return Reader(features_of(setup), self._networks[fit.players[0]])


@functools.lru_cache(maxsize=32)
def weights_of(rules: Ruleset) -> Weights | None:
    """Gives None for a game that has none, and warns as well if it has some that cannot be used."""
    try:
        content = rules.read_weights()
        return None if content is None else Weights(rules, content)
    except (InvalidArgumentError, OSError, TypeError, IndexError) as error:
        cause = f"{weights_name(rules.id)} is not used: {error}"
        advice = "`blindhand tune` fits the game again"
        warnings.warn(f"{cause}. {advice}", UnusedWeightsWarning, stacklevel=2)
        return None
