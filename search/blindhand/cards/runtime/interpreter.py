"""Runs a game's rules uncompiled, on the same record and with the same acts as compiled code."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

from blindhand.cards.card_game import CardGame
from blindhand.cards.deck import Card, Cards
from blindhand.cards.declarations import Declared, Number, Zone
from blindhand.cards.layout import LARGEST_ARGUMENT, Family, Kind, Layout, MoveType
from blindhand.cards.runtime import machine
from blindhand.cards.runtime.table import ActError, Table, read_cards, write_result
from blindhand.cards.runtime.world import EXACT, MAX_MOVES, NONE, READ_ALL, READ_TOP, Fault
from blindhand.custom.faults import fault, raised
from blindhand.custom.watchdog import WATCHDOG, HungError

_METHODS = {
    machine.LIST_MOVES: "moves",
    machine.START: "start",
    machine.SCORE: "score",
    machine.WINS: "wins",
}
_FAULTS = {
    Fault.NO_SUCH_CARD: "the zone does not hold that card",
    Fault.TOO_FEW_CARDS: "the zone has too few cards",
    Fault.BAD_DIE: "a die has from 1 to 255 sides",
    Fault.TOO_MANY_MOVES: f"at most {MAX_MOVES:,} moves may be on offer at once",
    Fault.NO_MOVES: "offered no move, though the game has not ended",
    Fault.BAD_TURN: "left `turn` as something that is no seat; pass_turn() goes round the table",
    Fault.READ_ONLY: "only `start` and the moves may change the game",
    Fault.TOO_MANY_LISTS: "made more lists than one call has room for",
    Fault.TOO_LONG: "moved more cards than one move has room for",
    Fault.RAISED: "failed only when it was compiled; `blindhand check` looks for such differences",
}


class Interpreter:
    """`loops` has the file and the line of each loop of the compiled rules."""

    machine: machine.Machine

    def __init__(self, layout: Layout, loops: Sequence[str]) -> None:
        self._layout, self._loops = layout, loops
        game = layout.game
        WATCHDOG.watch(game.id, game, [*_METHODS.values(), *(verb.name for verb in layout.verbs)])

    def fails(self, world: int, code: int, data: int) -> bool:
        try:
            self._run(world, code, data)
        except HungError as error:
            raise raised(self._layout.game.id, self._method(code), error) from error
        except Exception:
            return True
        return False

    def explain(self, world: int, code: int, data: int, kind: int, loop: int) -> NoReturn:
        """Raises the error for a call that failed."""
        game, method = self._layout.game.id, self._method(code)
        if kind == Fault.ENDLESS:
            raise fault(game, method, f"did not return ({self._loops[loop]})")
        try:
            self._run(world, code, data)
        except BaseException as error:
            raise raised(game, method, error) from error
        raise fault(game, method, _FAULTS[Fault(kind)])

    def blame_hidden_cards(self) -> NoReturn:
        problem = "offers other moves in two states that the seat to move cannot tell apart"
        raise fault(self._layout.game.id, "moves", problem)

    def _method(self, code: int) -> str:
        return _METHODS.get(code) or self._layout.verb_of(code).name

    def _run(self, world: int, code: int, data: int) -> None:
        WATCHDOG.start()  # Python has no fuel to run out of
        layout = self._layout
        game: CardGame = object.__new__(layout.game)
        table = _Bound(layout, Table(self.machine, world))
        vars(game).update(players=self.machine.players, _table=table)
        if code in (machine.SCORE, machine.WINS):
            for seat in game.seats:
                write_result(data, seat, getattr(game, _METHODS[code])(seat))
        elif code < 0:
            getattr(game, _METHODS[code])()
        else:
            verb = layout.verb_of(code)
            cards = read_cards(data) if any(it.kind == Kind.CARDS for it in verb.parameters) else 0
            getattr(game, verb.name)(*layout.arguments(code | cards << 32))


class _Bound:
    """This is what a game's declarations and its `offer` and `roll` reach while it runs."""

    def __init__(self, layout: Layout, table: Table) -> None:
        self.layout, self.table, self.players = layout, table, table.machine.players

    def read(self, declared: Declared) -> Any:
        family = self.layout.families[declared.name]
        if family.keys:
            return (Piles if isinstance(declared, Zone) else _Numbers)(self, family)
        return self.member(family, None)

    def member(self, family: Family, key: Any) -> Any:
        place = self.place(family, key)
        if family.kind == Kind.CARDS:
            return Pile(self, place)
        hidden_from = ~self.layout.seats_that_see(family, key, self.players) & 0xFFFF
        return self.layout.unpack(family.kind, self.table.number(place, hidden_from))

    def write(self, declared: Declared, value: Any, key: Any = None) -> None:
        family = self.layout.families[declared.name]
        if not isinstance(declared, Number) or (family.keys and key is None):
            raise TypeError(f"self.{declared.name} cannot be assigned to")
        if self.table.is_read_only:
            raise RuntimeError(_FAULTS[Fault.READ_ONLY])
        if family.words and value is not None and value not in family.words:
            raise ValueError(f"{declared.name} is one of {', '.join(family.words)}, not {value!r}")
        self.table.set_number(self.place(family, key), self.layout.pack(family.kind, value))

    def place(self, family: Family, key: Any) -> int:
        members = family.members(self.players)
        if key not in members:
            raise IndexError(f"there is no {family.declared.name}[{key!r}]")
        return members[key]

    def act(self, act: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return act(*arguments)
        except ActError as error:
            is_misuse = error.args[0] == Fault.RAISED
            cause = "that cannot be done here" if is_misuse else _FAULTS[Fault(error.args[0])]
            raise ValueError(cause) from None

    def roll(self, sides: int) -> Any:
        return self.act(self.table.roll, sides)

    def offer(self, method: Any, arguments: Sequence[Any]) -> None:
        verb = next((it for it in self.layout.verbs if it.name == method.__name__), None)
        if verb is None or len(arguments) != len(verb.parameters):
            raise TypeError("offer takes a method marked with @move, and then its arguments")
        kinds = [parameter.kind for parameter in verb.parameters]
        for chosen in itertools.product(*map(self._choices, kinds, arguments)):
            self._offer_one(verb, chosen)

    def _choices(self, kind: Kind, given: Any) -> list[Any]:
        if kind == Kind.CARD and not isinstance(given, Card):
            return list(self.layout.deck & given)
        if kind == Kind.CARDS and isinstance(given, Cards):
            return [given]
        return [given] if given is None or isinstance(given, int | str | Card) else list(given)

    def _offer_one(self, verb: MoveType, arguments: Sequence[Any]) -> None:
        code, cards = verb.code, None
        for parameter, argument in zip(verb.parameters, arguments, strict=True):
            if parameter.kind == Kind.CARDS:
                cards = argument._bits
                continue
            number = self.layout.pack(parameter.kind, argument)
            most = {Kind.SEAT: self.players - 1, Kind.INT: LARGEST_ARGUMENT}.get(parameter.kind)
            if argument is None or not 0 <= number <= (number if most is None else most):
                raise ValueError(f"{verb.name}'s {parameter.name} cannot be {argument!r}")
            code |= number << parameter.shift
        self.act(self.table.offer, code, cards)


class _Members:
    def __init__(self, bound: _Bound, family: Family) -> None:
        self._bound, self._family = bound, family
        self.keys = list(family.members(bound.players))

    def __getitem__(self, key: Any) -> Any:
        return self._bound.member(self._family, key)

    def __iter__(self) -> Iterator[Any]:
        return (self[key] for key in self.keys)

    def __len__(self) -> int:
        return len(self.keys)


class Piles(_Members):
    """Piles are a Zone with one place for each seat or word."""

    @property
    def cards(self) -> Cards:
        cards = Cards()
        for key in self.keys:
            cards = cards | self[key]
        return cards

    def holder(self, card: Card | str) -> Any:
        """Gives the seat or the word whose pile holds a card, or None."""
        for key in self.keys:
            if card in self[key]:
                return key
        return None

    def give_all(self, to: "Pile", *, under: bool = False) -> None:
        for key in self.keys:
            self[key].give_all(to, under=under)


class _Numbers(_Members):
    def __setitem__(self, key: Any, value: Any) -> None:
        self._bound.write(self._family.declared, value, key)


class Pile(Cards):
    """A Pile is one of a Zone's places. It reads as the Cards that it holds just now."""

    def __init__(self, bound: _Bound, number: int) -> None:
        self._bound, self._table, self._number = bound, bound.table, number
        self._deck = bound.layout.deck

    def give(self, cards: Any, to: "Pile", *, under: bool = False) -> None:
        """Moves a card, given by itself or by its id, or some cards."""
        act = self._table.give if isinstance(cards, Card | str | None) else self._table.give_all
        self._bound.act(act, self._number, to._number, self._packed(cards), under)

    def give_all(self, to: "Pile", *, under: bool = False) -> None:
        self._bound.act(self._table.give_all, self._number, to._number, None, under)

    def deal(self, count: int, to: "Pile", *, under: bool = False) -> None:
        """Moves cards one at a time: from the top if there is an order, or else at random."""
        self._bound.act(self._table.deal, self._number, to._number, count, under)

    def swap(self, other: "Pile") -> None:
        self._bound.act(self._table.swap, self._number, other._number)

    def shuffle(self) -> None:
        self._bound.act(self._table.shuffle, self._number)

    def show(self, cards: Any, to: int | None = None) -> None:
        """Shows a card or some cards to one seat, or to all."""
        act = self._table.show if isinstance(cards, Card | str | None) else self._table.show_all
        self._bound.act(act, self._number, self._packed(cards), NONE if to is None else to)

    def show_all(self, to: int | None = None) -> None:
        self._bound.act(self._table.show_all, self._number, None, NONE if to is None else to)

    @property
    def top(self) -> Any:
        cards = self._listed(READ_TOP)
        return cards[-1] if cards else None

    @property
    def _bits(self) -> int:  # type: ignore[override]
        return self._table.bits(self._number)

    def __len__(self) -> int:
        return self._table.size(self._number)

    def __iter__(self) -> Iterator[Card]:
        return iter(self._listed(READ_ALL))

    def _listed(self, read: int) -> list[Card]:
        deck = self._bound.layout.deck
        numbers = self._table.listed(self._number, read)
        return [deck.exact[it - EXACT] if it & EXACT else deck.by_number[it] for it in numbers]

    def _packed(self, cards: Any) -> int:
        if isinstance(cards, str):
            cards = self._bound.layout.deck[cards]
        if isinstance(cards, Card):
            return cards._number + EXACT * cards._is_exact
        return -1 if cards is None else self._read(cards)
