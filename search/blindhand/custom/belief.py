"""One seat's search of a custom game, and the reasons that its hints give."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any

from blindhand.custom.data import copy_data, hash_data
from blindhand.custom.faults import returned
from blindhand.custom.rulebook import Rulebook
from blindhand.custom.rules import CustomHeuristics, CustomRules, CustomSampler
from blindhand.games.game import Position
from blindhand.games.parts.advice import AdviceOptions, Adviser, AdvisingBelief, fact
from blindhand.search.limits import StopFlag
from blindhand.search.model import Model, SearchSettings
from blindhand.search.rollouts import learning_model
from blindhand.search.search import Budget, Prior
from blindhand.v1 import bot_pb2

SETTINGS = SearchSettings(
    root_width=128, prior_weight=0.1, exploration=0.5, rivals_have_nodes=True, max_depth=32
)
LEARNING_RATE = 0.3

_POLICYS_WEIGHT, _POLICYS_MARGIN = 0.4, 7
_FEWEST_ROUNDS = 2
_MOVES_TRIED_FOR_SECRETS = 16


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
        is_careless = "observation" not in book.calls and book.view_changes(
            known.example, known.seat
        )
        has_policy = "prior" in book.calls or "playout_move" in book.calls
        settings = SETTINGS._replace(rivals_have_nodes=not (has_policy or self._has_secret_move()))
        if has_policy:
            settings = settings._replace(prior_weight=_POLICYS_WEIGHT, root_margin=_POLICYS_MARGIN)
        horizon = book.game.move_cap
        if "value" in book.calls:
            horizon = min(horizon, book.game.horizon)
            settings = settings._replace(max_depth=min(settings.max_depth, book.game.horizon - 1))
        rules = CustomRules(
            book.calls, known.players, known.moves, is_careless, settings.rivals_have_nodes
        )
        return learning_model(
            rules,
            CustomSampler(rules, known.sample, known.seat),
            settings,
            CustomHeuristics(rules),
            horizon=horizon,
            win_weight=book.game.win_weight,
            learning_rate=LEARNING_RATE,
        )

    def prior(self, moves: Sequence[int], seed: int, budget: Budget, stop: StopFlag) -> Prior:
        """A budget too small to try every move is spent on a few."""
        prior = super().prior(moves, seed, budget, stop)
        width = max(2, budget.playouts // _FEWEST_ROUNDS)
        return Prior(prior.logits, dict(islice(prior.lines.items(), width)))

    def adviser(self, options: AdviceOptions) -> Adviser:
        known = self._known
        if "reasons" not in known.rules.calls:
            return Adviser()
        return Reasons(known.rules, known.view, dict(enumerate(known.moves)))

    def imagine(self, seed: int) -> Position:
        return self._as_position(self._known.sample(Random(seed)), seed)

    def _has_secret_move(self) -> bool:
        """Whether two moves look alike to another seat, whose nodes would then give them away."""
        known, rules = self._known, self._known.rules
        method = "observation" if "observation" in rules.calls else "view"
        others = [seat for seat in range(known.players) if seat != known.seat]
        moves = known.moves[:_MOVES_TRIED_FOR_SECRETS]
        seen = set()
        for move in moves:
            state = rules.after(known.example, move, Random(0))
            if rules.to_move(state, known.players) is None:
                continue
            for seat in others:
                glimpse = seat, rules.hash_of_view(method, state, seat)
                if glimpse in seen:
                    return True
                seen.add(glimpse)
        return False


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
