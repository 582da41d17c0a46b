"""A card game as rows of numbers, for a learner. They are made from what the mover sees."""

from collections.abc import Iterator
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from blindhand.cards.layout import Kind
from blindhand.cards.ruleset import Setup
from blindhand.cards.runtime.table import Table
from blindhand.cards.wire.snapshot import snapshot
from blindhand.core.errors import FailedPreconditionError

MOST_ACTIONS = 256
_LARGEST = 128  # that a column holds


class _Position(Protocol):
    setup: Setup

    @property
    def table(self) -> Table: ...

    @property
    def to_move(self) -> int | None: ...

    @property
    def actions(self) -> dict[int, int]: ...

    def legal_moves(self) -> list[int]: ...

    def after(self, move: int) -> Self: ...


class CardObserver:
    """An action is a place in the list of legal moves. Its row has the table, and then the move.

    Seats are counted to the left from the mover, so `hand[0]` is its own.
    """

    actions = MOST_ACTIONS

    def __init__(self, position: _Position) -> None:
        self._position, self._setup, self._layout = position, position.setup, position.setup.layout
        self.features = list(self._names())
        self._columns = {name: column for column, name in enumerate(self.features)}

    @property
    def to_move(self) -> int | None:
        return self._position.to_move

    def legal_moves(self) -> dict[int, int]:
        if len(moves := self._position.legal_moves()) > MOST_ACTIONS:
            raise FailedPreconditionError(f"there are more than {MOST_ACTIONS} legal moves")
        return dict(enumerate(moves))

    def observe(self, rows: NDArray[np.float32], mask: NDArray[np.int8]) -> None:
        moves, seat = self.legal_moves(), self.to_move or 0
        seen = snapshot(self._setup, self._position.table, seat)
        for name, value in self._of_table(seen, seat):
            rows[: len(moves), self._columns[name]] += value
        for row, move in moves.items():
            for name, value in self._of_action(self._position.actions[move], seat):
                rows[row, self._columns[name]] += value
        np.clip(rows[: len(moves)], -_LARGEST, _LARGEST, out=rows[: len(moves)])
        mask[: len(moves)] = 1

    def play(self, move: int) -> None:
        self._position = self._position.after(move)

    def scores(self) -> list[Any]:
        return list(self._position.table.outcome()[0])

    def leaders(self) -> list[int]:
        return [seat for seat, share in enumerate(self._position.table.outcome()[1]) if share]

    def _names(self) -> Iterator[str]:
        layout = self._layout
        for name, family in layout.families.items():
            for key in family.members(self._setup.players):
                place = name if key is None else f"{name}[{key}]"
                if name in layout.zones:
                    yield f"{place} size"
                if name in layout.zones and family.declared.ordered:
                    yield from self._choices(f"{place} top", Kind.CARD, ())
                if name != "turn" and name not in layout.options:
                    yield from self._choices(place, family.kind, family.words)
        for verb in layout.verbs:
            yield f"move {verb.name}"
            for each in verb.parameters:
                yield from self._choices(
                    f"move {verb.name} {each.name}", each.kind, layout.words[1:]
                )

    def _choices(self, name: str, kind: Kind, words: Any) -> list[str]:
        """A count has one column, and anything else has one for each thing that it may be."""
        if kind in (Kind.INT, Kind.BOOL):
            return [name]
        others = {Kind.WORD: words, Kind.SEAT: range(self._setup.players)}
        return [f"{name}={each}" for each in others.get(kind, self._layout.deck.kinds)]

    def _of_table(self, seen: dict[str, Any], seat: int) -> Iterator[tuple[str, float]]:
        for name, given in (seen["zones"] | seen["numbers"]).items():
            family = self._layout.families[name]
            for key in family.members(self._setup.players):
                value = given if key is None else given[key]
                label = (key - seat) % self._setup.players if isinstance(key, int) else key
                place = name if key is None else f"{name}[{label}]"
                yield from self._of_value(place, family.kind, value, seat)
                if family.kind == Kind.CARDS:
                    yield f"{place} size", len(value)
                    if value and family.declared.ordered:
                        yield from self._of_value(f"{place} top", Kind.CARD, value[-1], seat)

    def _of_action(self, action: int, seat: int) -> Iterator[tuple[str, float]]:
        verb = self._layout.verb_of(action)
        yield f"move {verb.name}", 1
        for each, value in zip(verb.parameters, self._layout.arguments(action), strict=True):
            yield from self._of_value(f"move {verb.name} {each.name}", each.kind, value, seat)

    def _of_value(self, name: str, kind: Kind, value: Any, seat: int) -> list[tuple[str, float]]:
        if value is None:
            return []
        if kind in (Kind.INT, Kind.BOOL):
            return [(name, value)]
        if kind == Kind.SEAT:
            value = (value - seat) % self._setup.players
        values = value if kind == Kind.CARDS else [value]
        return [(f"{name}={each}", 1) for each in values if each is not None]
