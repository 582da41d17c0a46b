"""What one seat makes of its history: the worlds that fit it, and the search over them."""

import functools
import math
import random
import statistics
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from blindhand.cards.ai.evaluator import FittedEvaluator
from blindhand.cards.ai.fitted import weights_of
from blindhand.cards.belief.history import History
from blindhand.cards.belief.sampler import CardSampler, Walk
from blindhand.cards.hints.adviser import CardAdviser
from blindhand.cards.ruleset import Setup
from blindhand.cards.runtime.table import Table
from blindhand.games.game import Level, Position
from blindhand.games.parts.advice import AdviceOptions, Adviser, AdvisingBelief
from blindhand.search.evaluator import Evaluator
from blindhand.search.limits import StopFlag
from blindhand.search.model import Model, SearchSettings
from blindhand.search.search import Budget, Prior
from blindhand.search.unfitted.rollouts import learning_model

SETTINGS = SearchSettings(
    root_width=4, root_margin=6, prior_weight=0.5, exploration=0.3, tree_margin=4, max_depth=8
)
NEAREST_HORIZON, HORIZONS_A_GAME = 6, 8
PLAYOUT_TEMPERATURE = 0.5

# Only the expert searches.
_TEMPERATURES = {Level.BEGINNER: 5.5, Level.EASY: 3.7, Level.MEDIUM: 2.4, Level.HARD: 1.3}
_UNSEARCHED = SETTINGS._replace(root_width=1)


class Knowledge(NamedTuple):
    """Knowledge is all that a belief is made from. None of it rests on a secret."""

    setup: Setup
    history: History
    witness: Table
    spectators_history: Callable[[], History]
    play_out: Callable[[Iterable[tuple[int | None, list[int]]], str], Position]


@functools.lru_cache(maxsize=256)
def _horizon(setup: Setup) -> int:
    """The value ends a search's first playouts after so many choices of all the seats together.

    In a long game it takes longer for a move to show what it is worth.
    """
    moves = statistics.fmean(Table(setup.machine).random_game(seed)[1] for seed in range(8))
    return max(NEAREST_HORIZON, int(moves / HORIZONS_A_GAME))


class CardBelief(AdvisingBelief):
    seconds_to_explain = 0.004

    def __init__(self, knowledge: Knowledge, level: Level) -> None:
        self._knowledge, self._setup, self._level = knowledge, knowledge.setup, level
        self._sampler = CardSampler(knowledge.history)
        self._settings = _UNSEARCHED if level in _TEMPERATURES else SETTINGS
        self._weights = weights_of(self._setup.rules)
        self._player = self._weights and self._weights.player(self._setup)
        self.salt = knowledge.witness.knowledge(knowledge.history.seat) % 2**22

    @functools.cached_property
    def model(self) -> Model:  # type: ignore[override]
        game, seat = self._setup.rules.game, self._sampler.seat
        if self._player:
            horizon = _horizon(self._setup)
            evaluator = FittedEvaluator(self._player, seat, horizon, PLAYOUT_TEMPERATURE)
            return Model(self._setup.machine, self._read_worlds, evaluator, self._settings)
        return learning_model(
            self._setup.machine,
            self._sampler,
            CardSampler(self._knowledge.spectators_history()),
            win_weight=0 if game.for_points else 1,
            horizon=game.move_cap,
        )

    def prior(self, moves: Sequence[int], seed: int, budget: Budget, stop: StopFlag) -> Prior:
        """A low level draws from a blurred policy, so it errs most where the call is close."""
        if not self._player:
            return super().prior(moves, seed, budget, stop)
        logits = dict(zip(moves, self._player.logits(self._knowledge.witness, moves), strict=True))
        if temperature := _TEMPERATURES.get(self._level):
            rng = random.Random(seed)
            logits = {it: logits[it] - temperature * math.log(rng.expovariate(1)) for it in moves}
        return Prior.of_moves(dict(sorted(logits.items(), key=lambda pair: -pair[1])))

    def policy_move(self, moves: Sequence[int], seed: int) -> int:
        if not self._player:
            return random.Random(seed).choice(moves)
        logits = self._player.logits(self._knowledge.witness, moves)
        return moves[logits.index(max(logits))]

    def _whole_games(self) -> Model:
        if not self._player:
            return self.model
        endless, seat = self._setup.rules.game.move_cap, self._sampler.seat
        evaluator = FittedEvaluator(self._player, seat, endless, PLAYOUT_TEMPERATURE)
        return self.model._replace(evaluator=evaluator)

    @functools.cached_property
    def _read_worlds(self) -> CardSampler:
        if not self._weights:
            return self._sampler
        history, trust = self._knowledge.history, self._settings.reading
        reader = self._weights.reader(self._setup)
        reading = reader.read(self._knowledge.witness, history.seat, trust) if trust else None
        return CardSampler(history, reading, is_coupled=True)

    def adjust(self, **settings: Any) -> None:
        self._settings = self._settings._replace(**settings)  # before the model's worlds are read
        super().adjust(**settings)

    @property
    def plain_model(self) -> Model:
        return Model(self._setup.machine, self._sampler, Evaluator(), SearchSettings())

    def imagine(self, seed: int) -> Position:
        return self._knowledge.play_out(Walk(self._sampler, seed % 2**64).game(), str(seed))

    def adviser(self, options: AdviceOptions) -> Adviser:
        return CardAdviser(
            self._setup,
            self._knowledge.witness,
            self._sampler,
            self._read_worlds,
            self._whole_games,
            options,
        )
