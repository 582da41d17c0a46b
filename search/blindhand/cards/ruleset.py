"""A game's class, checked and compiled, and its Machine for each table."""

import functools
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from blindhand.cards.card_game import CardGame
from blindhand.cards.compiler.program import Program, RulesError
from blindhand.cards.compiler.translate import translate
from blindhand.cards.declarations import Audience, Option
from blindhand.cards.layout import Family, Kind, Layout
from blindhand.cards.runtime.interpreter import Interpreter
from blindhand.cards.runtime.machine import ArgumentKind, Machine
from blindhand.cards.runtime.table import Table
from blindhand.cards.runtime.world import TURN
from blindhand.cards.wire.notation import Notation
from blindhand.core.errors import InvalidArgumentError

_TRIAL_DEALS, _TRIAL_GAMES = 8, 200
_ARGUMENT_KINDS = {
    Kind.INT: ArgumentKind.NUMBER_ARGUMENT,
    Kind.SEAT: ArgumentKind.SEAT_ARGUMENT,
    Kind.WORD: ArgumentKind.WORD_ARGUMENT,
    Kind.CARD: ArgumentKind.CARD_ARGUMENT,
    Kind.CARDS: ArgumentKind.CARDS_ARGUMENT,
}


class Member(NamedTuple):
    """A Member is one pile of a Zone, or one slot of a Number or an Option."""

    family: Family
    key: Any
    seen_by: int

    @property
    def name(self) -> str:
        name: str = self.family.declared.name
        return name if self.key is None else f"{name}[{self.key}]"

    @property
    def is_ordered(self) -> bool:
        return bool(self.family.declared.ordered)

    @property
    def shows_top(self) -> bool:
        return bool(self.family.declared.seen_by == Audience.TOP_ONLY)


class TablePlan(NamedTuple):
    """A TablePlan is all that a Machine is told."""

    players: int
    kinds: Sequence[int]
    piles: Sequence[tuple[int, bool, bool]]
    numbers: Sequence[tuple[int, int]]
    verbs: Sequence[tuple[bool, Sequence[tuple[int, int, int]]]]
    move_cap: int
    has_own_wins: bool
    suits: Sequence[int]
    suit_words: Sequence[int]
    role_slots: Sequence[int]


class Ruleset:
    """BLINDHAND_UNCOMPILED=1 runs every game's rules as the Python that they are."""

    def __init__(
        self,
        game: type[CardGame],
        *,
        is_compiled: bool | None = None,
        read_weights: Callable[[], bytes | None] = lambda: None,
    ) -> None:
        self.read_weights = read_weights
        self.game, self.id, self.layout = game, game.id, Layout(game)
        self.defines_a_win = game.wins is not CardGame.wins
        if is_compiled is None:
            is_compiled = os.environ.get("BLINDHAND_UNCOMPILED", "0") in ("", "0")
        self.is_compiled = is_compiled
        self._setups = functools.lru_cache(maxsize=64)(self._new_setup)

    @functools.cached_property
    def notation(self) -> Notation:
        return Notation(self.layout)

    @functools.cached_property
    def program(self) -> Program:
        try:
            return translate(self.layout)
        except RulesError as error:
            raise _worded(error) from None

    @functools.cached_property
    def entry_point(self) -> int:
        if not self.is_compiled:
            return 0
        from blindhand.cards.compiler.cache import entry_point  # LLVM is slow to load

        try:
            return entry_point(self.program)
        except RulesError as error:
            raise _worded(error) from None

    def setup(
        self, players: int, options: Mapping[str, Any] | None = None, start_seat: int = 0
    ) -> "Setup":
        """The options have been checked. Those that are left out have their defaults."""
        given = options or {}
        values = (given.get(name, each.default) for name, each in self.layout.options.items())
        return self._setups(players, tuple(values), start_seat)

    def _new_setup(self, players: int, values: tuple[Any, ...], start_seat: int) -> "Setup":
        return Setup(self, players, dict(zip(self.layout.options, values, strict=True)), start_seat)


class Setup:
    """A Setup is a game at one size of table, with one choice of options."""

    def __init__(
        self, rules: Ruleset, players: int, options: Mapping[str, Any], start_seat: int
    ) -> None:
        self.start_seat = start_seat
        self.rules, self.layout, self.players, self.options = rules, rules.layout, players, options
        self.piles = self._members(self.layout.zones)
        self.numbers = self._members(self.layout.numbers)
        self.everyone = (2 << players) - 1

    @functools.cached_property
    def machine(self) -> Machine:
        layout, game, suits = self.layout, self.rules.game, self.layout.suits
        plan = TablePlan(
            self.players,
            [card._kind for card in layout.deck],
            [(it.seen_by, it.is_ordered, it.shows_top) for it in self.piles],
            [
                (it.seen_by, self._first_value(slot, it.family))
                for slot, it in enumerate(self.numbers)
            ],
            [
                (
                    verb.secret,
                    [(_ARGUMENT_KINDS[it.kind], it.shift, it.bits) for it in verb.parameters],
                )
                for verb in layout.verbs
            ],
            game.move_cap,
            self.rules.defines_a_win,
            [suits.index(getattr(card, layout.suit_name)) for card in layout.deck if suits],
            [layout.word_numbers[suit] or -1 for suit in suits],
            layout.roles,
        )
        address = self.rules.entry_point
        interpreter = Interpreter(
            layout, [str(it) for it in self.rules.program.loops] if address else []
        )
        interpreter.machine = Machine(plan, address, interpreter)
        return interpreter.machine

    @functools.cached_property
    def first_movers(self) -> set[int]:
        """These seats were the first to move in a few trial deals."""
        deals = (Table(self.machine).after(None, seed)[0] for seed in range(_TRIAL_DEALS))
        return {table.number(TURN) for table in deals}

    @functools.cached_property
    def has_winner(self) -> bool:
        """Without `wins`, a game has none if its seats always score alike in random games."""
        ends = (Table(self.machine).random_game(seed)[0] for seed in range(_TRIAL_GAMES))
        return self.rules.defines_a_win or any(len(set(scores)) > 1 for scores in ends)

    @property
    def teams(self) -> Sequence[Sequence[int]]:
        teams = self.rules.game.teams
        return (
            teams if sum(map(len, teams)) == self.players else [[it] for it in range(self.players)]
        )

    @property
    def hands(self) -> list[int]:
        """These are the piles of the first zone that each seat has and not everyone sees."""
        for zone in self.layout.zones.values():
            if zone.declared.each_seat and zone.declared.seen_by != Audience.ALL:
                return list(zone.members(self.players).values())
        return []

    def _members(self, families: Mapping[str, Family]) -> list[Member]:
        """A seat that this table lacks has its pile or slot all the same, and it stays empty."""
        return [
            Member(family, key, self.layout.seats_that_see(family, key, self.players))
            for family in families.values()
            for key in family.members(self.layout.most_players)
        ]

    def _first_value(self, slot: int, family: Family) -> int:
        if isinstance(family.declared, Option):
            return self.layout.pack(family.kind, self.options[family.declared.name])
        if slot == TURN:
            return self.start_seat
        return 0 if family.kind in (Kind.INT, Kind.BOOL) else self.layout.pack(family.kind, None)


def _worded(error: RulesError) -> InvalidArgumentError:
    place, advice = error.args
    return InvalidArgumentError(
        str(place), f"{advice} (in `{place.text}`)" if place.text else advice
    )
