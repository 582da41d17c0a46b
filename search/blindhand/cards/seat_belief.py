"""What one seat makes of its history: the worlds that fit it, and the search over them."""

import functools
from collections.abc import Callable, Iterable
from typing import NamedTuple

from blindhand.cards.advice import CardAdviser
from blindhand.cards.belief.history import History
from blindhand.cards.belief.sampler import CardSampler, Walk
from blindhand.cards.ruleset import Setup
from blindhand.cards.runtime.table import Table
from blindhand.games.game import Level, Position
from blindhand.games.parts.advice import AdviceOptions, Adviser, AdvisingBelief
from blindhand.search.evaluator import Evaluator
from blindhand.search.model import Model, SearchSettings
from blindhand.search.rollouts import learning_model


class Knowledge(NamedTuple):
    """Knowledge is all that a belief is made from. None of it rests on a secret."""

    setup: Setup
    history: History
    witness: Table
    spectators_history: Callable[[], History]
    play_out: Callable[[Iterable[tuple[int | None, list[int]]], str], Position]


class CardBelief(AdvisingBelief):
    def __init__(self, knowledge: Knowledge, level: Level) -> None:
        self._knowledge, self._setup, self._level = knowledge, knowledge.setup, level
        self._sampler = CardSampler(knowledge.history)
        self.salt = knowledge.witness.knowledge(knowledge.history.seat) % 2**22

    @functools.cached_property
    def model(self) -> Model:  # type: ignore[override]
        game = self._setup.rules.game
        return learning_model(
            self._setup.machine,
            self._sampler,
            CardSampler(self._knowledge.spectators_history()),
            win_weight=0 if game.for_points else 1,
            horizon=game.move_cap,
        )

    @property
    def plain_model(self) -> Model:
        return Model(self._setup.machine, self._sampler, Evaluator(), SearchSettings())

    def imagine(self, seed: int) -> Position:
        return self._knowledge.play_out(Walk(self._sampler, seed % 2**64).game(), str(seed))

    def adviser(self, options: AdviceOptions) -> Adviser:
        return CardAdviser(self._setup, self._sampler, self._knowledge.witness, options)
