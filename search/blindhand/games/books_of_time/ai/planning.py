"""Planning a turn with the search, and turning the best plans into candidates for its race."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from blindhand.games.books_of_time.ai.policy import Policy
from blindhand.games.books_of_time.ai.turn import TurnEvaluator, TurnRules, TurnStart
from blindhand.games.books_of_time.rules.state import State
from blindhand.search.best_lines import BestLines
from blindhand.search.limits import Limit, StopFlag
from blindhand.search.model import Model, SearchSettings
from blindhand.search.search import Budget, Line, Prior, plan

POINTS_A_LOGIT = 4.0
EXPLORATION = 12.0  # points

_ENDINGS_A_CANDIDATE = 10  # that are looked through: many share their action
_SAMENESS = 0.7  # points by which a turn yields its place, for each better one with its action
_ROUNDING = 1e-3  # points
_UNPLANNED = 0.01  # beyond the race's margin
_FAR_BEHIND = 6  # points below all the rest, for a move that was not worth a look


@dataclass(frozen=True)
class Planner:
    view: State
    policy: Policy

    margin: float
    """Lines that look to be within so many points of the best are followed to their end."""

    denial: float = 0
    """What it would give up to cost the rivals a point each."""

    def model(self, start: TurnStart) -> Model:
        settings = SearchSettings(
            prior_weight=POINTS_A_LOGIT,
            exploration=EXPLORATION,
            tree_margin=self.margin / POINTS_A_LOGIT,
        )
        evaluator = TurnEvaluator(self.policy, start, POINTS_A_LOGIT, self.denial)
        return Model(TurnRules(self.view), start, evaluator, settings)

    def best_lines(self, start: TurnStart, moves: Sequence[int], budget: Budget) -> BestLines:
        return plan(self.model(start), moves, budget, StopFlag())[0]

    def completed(self, line: Sequence[int], playouts: int) -> list[int]:
        """Some legal moves, and the best that is found after them."""
        start = TurnStart(self.view, line)
        if not (moves := start.legal_moves()):
            return list(line)
        _, rest = max(self.best_lines(start, moves, Budget(playouts)).by_first_move().values())
        return [*line, *rest]

    def prior(
        self, moves: Sequence[int], margin: float, width: int, budget: Budget, stop: StopFlag
    ) -> Prior:
        """In points. The candidates are up to `width` turns within `margin` of the best."""
        start = TurnStart(self.view)
        found, limit = plan(self.model(start), moves, budget, stop)
        by_move = found.by_first_move()
        lines: dict[Line, float] = {}
        plans: dict[Line, Line] = {(move,): line for move, (_, line) in by_move.items()}
        for value, line, certain in _candidates(start, found, margin, width):
            lines[certain], plans[certain] = value, line

        # The same turn in another order is not raced, nor is a first impression.
        best, raced = max(lines.values()), {line[0] for line in lines}
        logits = {move: value for move, (value, _) in by_move.items()}
        for move, (value, line) in sorted(by_move.items(), key=lambda each: -each[1][0]):
            if move not in raced:
                length, _, _ = start.certain_part(line)
                lines[line[:length]] = min(value, best - margin - _UNPLANNED)
                plans[line[:length]] = line
        ceiling = best - margin - _UNPLANNED
        floor = min(logits.values()) - self.margin - _FAR_BEHIND
        for move, lack in found.first_impressions():
            if move not in logits:
                logits[move] = max(min(best - lack * POINTS_A_LOGIT, ceiling), floor)
        first = next(iter(lines))[0]
        order = sorted(logits, key=lambda move: (move != first, -logits[move]))
        cut_by = limit if limit in (Limit.TIME, Limit.STOP_FLAG) else Limit.NONE
        return Prior({move: logits[move] for move in order}, lines, plans, cut_by)


def _candidates(
    start: TurnStart, found: BestLines, margin: float, width: int
) -> list[tuple[float, Line, Line]]:
    """Gives turns, best first, each with its value and the part of it that is certain.

    The value errs alike on turns that share their action, so a race gains more from varied ones.
    """
    endings = found.by_ending(margin, 1 + _ENDINGS_A_CANDIDATE * (width - 1))
    best = endings[0][0]
    if width > 1:
        endings += [each for each in found.by_first_move().values() if each[0] >= best - margin]
    rated, reached, actions, previous = [], set(), Counter[Line](), math.inf
    for value, line in sorted(endings, key=lambda ending: -ending[0]):
        length, position, _ = start.certain_part(line)
        if position not in reached and value < previous - _ROUNDING:  # or it is the same turn
            reached.add(position)
            action, previous = start.deciding_part(line), value
            rated.append((value - _SAMENESS * actions[action], (value, line, line[:length])))
            actions[action] += 1
    return sorted((turn for _, turn in heapq.nlargest(width, rated)), reverse=True)
