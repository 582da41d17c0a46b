"""Some moves of one turn, from its seat's view: as a plan, with reasons, and beside another."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Self

from blindhand.games.books_of_time.ai.policy import Policy
from blindhand.games.books_of_time.components import terms, wording
from blindhand.games.books_of_time.hints import score_breakdown
from blindhand.games.books_of_time.hints.attribution import ending_of, play_line, value_of
from blindhand.games.books_of_time.hints.differences import differences
from blindhand.games.books_of_time.hints.facts import net_of, turn_facts
from blindhand.games.books_of_time.rules.state import State
from blindhand.games.books_of_time.rules.world import STEP_OPTIONS, MoveKind, split
from blindhand.games.books_of_time.wire.labels import label, write_move
from blindhand.games.books_of_time.wire.moves import Moves, members
from blindhand.games.parts.turns import Turn
from blindhand.v1 import bot_pb2, game_pb2

_VERBS = {
    MoveKind.START: "write",
    MoveKind.KEEP: "keep",
    MoveKind.WRITE: "write",
    MoveKind.DRAW: "draw",
    MoveKind.DISCARD: "discard",
}


@dataclass(frozen=True)
class BooksOfTimeTurn(Turn):
    policy: Policy
    steps: Sequence[tuple[Moves, int]]
    """Each move, with the blind state that it is made in."""

    end: State
    certain: int
    """How many of the moves can be made whatever turns up."""

    ends_turn: bool

    @classmethod
    def of_line(cls, policy: Policy, view: State, line: Sequence[int]) -> Self:
        (*states, end), certain, ends_turn = play_line(view, line)
        return cls(
            policy, list(zip(map(Moves, states), line, strict=True)), end, certain, ends_turn
        )

    @property
    def ending(self) -> int:
        return ending_of(self.end)

    @cached_property
    def value(self) -> float:
        return value_of(self.policy, self.end)

    def then(self, rest: Self) -> Self:
        steps = [*self.steps, *rest.steps]
        return replace(rest, steps=steps, certain=len(self.steps) + rest.certain)

    @cached_property
    def plan(self) -> game_pb2.Plan:
        return game_pb2.Plan(
            moves=[write_move(*step) for step in self.steps[: self.certain]],
            ends_turn=self.ends_turn,
            then=[label(*step) for step in self.steps[self.certain :]],
            net=self._net,
            summary=wording.sentence(_phrase(self._deeds)) or label(*self.steps[0]),
        )

    def facts(self) -> list[bot_pb2.Fact]:
        return turn_facts(self.steps[0][0].state, self.end, self._net, is_certain=self.ends_turn)

    def differences(self, other: Self, points: float) -> list[bot_pb2.Difference]:
        return differences(self.policy, self.end, other.end, points)

    def score_by_source(self, expected_score: float) -> Mapping[str, float]:
        return score_breakdown.by_source(self.end, expected_score)

    @cached_property
    def _net(self) -> dict[str, int]:
        return net_of(self.steps[0][0].state, self.end, [move for _, move in self.steps])

    def contrast(self, other: Self) -> str:
        ours, theirs = self._deeds, other._deeds
        own, left_out = (
            _phrase(list((Counter(one) - Counter(another)).elements()))
            for one, another in ((ours, theirs), (theirs, ours))
        )
        if own:
            return f"would {own} instead" if left_out else f"would also {own}"
        if left_out:
            return f"would not {left_out.replace('; ', ' or ')}"
        return "makes another choice on the way" if ours == theirs else "goes in another order"

    @cached_property
    def _deeds(self) -> list[tuple[str, str]]:
        deeds = list(filter(None, (_deed(*step) for step in self.steps)))
        for title in terms.TITLES:
            left, right = (("use", f"{title}'s {side} page") for side in terms.SIDES)
            if left in deeds and right in deeds:
                first, second = sorted(map(deeds.index, (left, right)))
                deeds[first] = ("use", f"both {title} pages")
                del deeds[second]
        return deeds


def _phrase(deeds: Sequence[tuple[str, str]]) -> str:
    return "; ".join(
        f"{verb} {wording.join(_tallied([what for _, what in group]))}"
        for verb, group in groupby(deeds, key=lambda deed: deed[0])
    )


def _deed(moves: Moves, move: int) -> tuple[str, str] | None:
    """A verb and its object, or nothing for a move that only declines or orders."""
    kind, argument = split(move)
    match kind:
        case MoveKind.CHRONICLE:
            return "use", f"the chronicle's {terms.SIDES[argument]} page"
        case MoveKind.ACTIVATE:
            return "use", f"{terms.TITLES[argument // 2]}'s {terms.SIDES[argument % 2]} page"
        case MoveKind.CLOSE:
            return "close", terms.TITLES[argument]
        case MoveKind.TURN:
            return "turn", wording.join(terms.TITLES[colour] for colour in members(argument))
        case MoveKind.ADVANCE:
            colour, option = divmod(argument, STEP_OPTIONS)
            return "advance in", terms.TITLES[colour] + " (discarding its objective)" * bool(option)
        case MoveKind.REFRESH:
            return "refresh", "the offer"
        case MoveKind.DRAW_TOP:
            return "draw", "the top page"
        case _ if kind in _VERBS:
            return _VERBS[kind], moves.components.page_name(moves.zone(kind)[0][argument])
    return None


def _tallied(things: Sequence[str]) -> list[str]:
    runs = [(thing, len(list(run))) for thing, run in groupby(things)]
    return [thing + {1: "", 2: " twice"}.get(times, f" {times} times") for thing, times in runs]
