"""One seat's search of a custom game, and the reasons that its hints give."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from blindhand.custom.data import copy_data, hash_data
from blindhand.custom.faults import returned
from blindhand.custom.rulebook import Rulebook
from blindhand.custom.rules import CustomHeuristics, CustomRules, CustomSampler, TableSampler
from blindhand.games.game import Position
from blindhand.games.parts.advice import AdviceOptions, Adviser, AdvisingBelief, fact
from blindhand.search.model import Model
from blindhand.search.unfitted.rollouts import learning_model
from blindhand.v1 import bot_pb2


@dataclass(frozen=True)
class SeatView:
    """What a seat knows, and one state that fits."""

    rules: Rulebook
    view: Any
    seat: int
    players: int
    moves: Sequence[str]
    """By their numbers. None are listed off turn."""

    sample: Callable[[Random], Any]
    example: Any


class CustomBelief(AdvisingBelief):
    """Levels differ only in their budgets."""

    def __init__(self, known: SeatView, as_position: Callable[[Any, int], Position]) -> None:
        self._known, self._as_position = known, as_position
        self.salt = hash_data(known.view) % 2**22

    @functools.cached_property
    def model(self) -> Model:  # type: ignore[override]
        known, book = self._known, self._known.rules
        is_careless = book.view_changes(known.example, known.seat)
        rules = CustomRules(book.calls, known.players, known.moves, is_careless)
        sampler = CustomSampler(rules, known.sample, known.seat)
        horizon = book.game.move_cap
        return learning_model(
            rules,
            sampler,
            TableSampler(sampler, book.imaginer),
            CustomHeuristics(rules),
            win_weight=book.game.win_weight,
            horizon=min(horizon, book.game.horizon) if "value" in book.calls else horizon,
        )

    def adviser(self, options: AdviceOptions) -> Adviser:
        known = self._known
        if "reasons" not in known.rules.calls:
            return Adviser()
        return Reasons(known.rules, known.view, dict(enumerate(known.moves)))

    def imagine(self, seed: int) -> Position:
        return self._as_position(self._known.sample(Random(seed)), seed)


class Reasons(Adviser):
    def __init__(self, rules: Rulebook, view: Any, notations: Mapping[int, str]) -> None:
        self._rules, self._view, self._notations = rules, view, notations

    def facts(self, move: int) -> list[bot_pb2.Fact]:
        rules = self._rules
        result = rules.calls["reasons"](copy_data(self._view), self._notations[move])
        texts = [result] if isinstance(result, str) else result or []
        if not isinstance(texts, list | tuple):
            raise returned(rules.id, "reasons", result, "a list of sentences")
        return [fact("custom", rules.text("reasons", text)) for text in texts if text]
