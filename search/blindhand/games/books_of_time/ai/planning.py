"""Planning a turn with the search, and turning the best plans into candidates for its race."""

from collections.abc import Sequence
from dataclasses import dataclass

from blindhand.games.books_of_time.ai.policy import Policy
from blindhand.games.books_of_time.ai.turn import TurnEvaluator, TurnRules, TurnStart
from blindhand.games.books_of_time.rules.state import State
from blindhand.search.best_lines import BestLines
from blindhand.search.limits import Limit, StopFlag
from blindhand.search.model import Model, SearchSettings
from blindhand.search.search import Budget, Line, Prior, plan, root_prior

POINTS_A_LOGIT = 4.0
EXPLORATION = 12.0  # points

_ENDINGS = 32  # that are looked through for candidates: many share their action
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

    def prior(self, moves: Sequence[int], margin: float, budget: Budget, stop: StopFlag) -> Prior:
        """In points. The candidates are the best turn for each action within `margin` of the best.

        Once the action is chosen there is one candidate, so a plan stays as it is while it is
        followed.
        """
        start = TurnStart(self.view)
        found, limit = plan(self.model(start), moves, budget, stop)
        by_move = found.by_first_move()
        lines: dict[Line, float] = {}
        plans: dict[Line, Line] = {(move,): line for move, (_, line) in by_move.items()}
        reached = set()
        for _, way in found.by_ending(margin, _ENDINGS if start.is_open else 1):
            value, line = found.after(start.deciding_part(way)) or by_move[way[0]]
            length, position, _ = start.certain_part(line)
            if position not in reached and value not in lines.values():
                reached.add(position)
                lines[line[:length]], plans[line[:length]] = value, line

        # The same turn in another order is not raced, nor is a first impression.
        best, raced = max(lines.values()), {line[0] for line in lines}
        logits = {move: value for move, (value, _) in by_move.items()}
        for move, (value, line) in sorted(by_move.items(), key=lambda each: -each[1][0]):
            if move not in raced:
                length, _, _ = start.certain_part(line)
                lines[line[:length]] = min(value, best - margin - _UNPLANNED)
                plans[line[:length]] = line
        if unplanned := [move for move in moves if move not in by_move]:
            impressions = root_prior(self.model(start), unplanned, 0).logits
            ceiling, floor = best - margin - _UNPLANNED, min(logits.values()) - self.margin
            for move, logit in impressions.items():
                logits[move] = max(min(logit * POINTS_A_LOGIT, ceiling), floor - _FAR_BEHIND)
        first = next(iter(lines))[0]
        order = sorted(logits, key=lambda move: (move != first, -logits[move]))
        cut_by = limit if limit in (Limit.TIME, Limit.STOP_FLAG) else Limit.NONE
        return Prior({move: logits[move] for move in order}, lines, plans, cut_by)
