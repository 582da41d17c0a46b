"""The table as it stands, as JSON data. A card or a number that the observer cannot see is null."""

from collections.abc import Callable, Mapping
from typing import Any

from blindhand.cards.deck import Card
from blindhand.cards.layout import Family, Kind
from blindhand.cards.ruleset import Setup
from blindhand.cards.runtime.table import Table
from blindhand.cards.runtime.world import EXACT, NONE, TURN
from blindhand.core.errors import InvalidArgumentError
from blindhand.custom.json_data import brief, step_to

REFEREE = -1
"""This observer sees everything."""


def snapshot(setup: Setup, table: Table, observer: int) -> dict[str, Any]:
    layout, counts = setup.layout, table.counts()

    def cards_in(number: int) -> list[str | None]:
        pile, cards = setup.piles[number], [it & ~EXACT for it in table.listed(number)]
        if observer == REFEREE or pile.seen_by >> observer & 1:
            return [layout.deck.by_number[card].id for card in cards]
        known = [layout.deck[it].id if table.sure_of(it) >> observer & 1 else None for it in cards]
        return known if pile.is_ordered else sorted(known, key=lambda card: card is None)

    def number_in(slot: int) -> Any:
        member = setup.numbers[slot]
        is_seen = observer == REFEREE or member.seen_by >> observer & 1
        return value_of(setup, member.family, counts[slot]) if is_seen else None

    numbers = {
        name: it for name, it in layout.numbers.items() if name not in ("turn", *layout.options)
    }
    return {
        "options": dict(setup.options),
        "start_seat": setup.start_seat,
        "turn": None if counts[TURN] == NONE else counts[TURN],
        "zones": _by_name(layout.zones, setup.players, cards_in),
        "numbers": _by_name(numbers, setup.players, number_in),
    }


def value_of(setup: Setup, family: Family, number: int) -> Any:
    """Gives a Number's value, or a pile's size."""
    value = number if family.kind == Kind.CARDS else setup.layout.unpack(family.kind, number)
    return value.id if isinstance(value, Card) else value


def check_snapshot(given: Mapping[str, Any], made: Mapping[str, Any], source: str) -> None:
    """Only the record is read, so a table that was edited to differ from it must be refused."""
    for name in ("turn", "zones", "numbers"):
        if name in given and given[name] != made[name]:
            _compare(given[name], made[name], name, source)


def _compare(given: Any, made: Any, path: str, source: str) -> None:
    if isinstance(given, dict) and isinstance(made, dict) and given.keys() <= made.keys():
        for key in given:
            _compare(given[key], made[key], step_to(path, key), source)
    elif isinstance(given, list) and isinstance(made, list) and len(given) == len(made):
        if made and all(isinstance(each, list) for each in made):
            for index, each in enumerate(given):
                _compare(each, made[index], step_to(path, index), source)
        elif path.startswith("zones") and None in (*given, *made):
            return  # which of a hidden pile's cards are known is only told, and never read
        elif given != made and not (
            path.startswith("zones") and sorted(map(str, given)) == sorted(made)
        ):
            raise InvalidArgumentError(path, f"is {brief(given)}, but {source} to {brief(made)}")
    elif given != made:
        raise InvalidArgumentError(path, f"is {brief(given)}, but {source} to {brief(made)}")


def _by_name(
    families: Mapping[str, Family], players: int, read: Callable[[int], Any]
) -> dict[str, Any]:
    """What each seat has is a list, and what each word has is an object."""
    data = {}
    for name, family in families.items():
        values = {key: read(place) for key, place in family.members(players).items()}
        data[name] = (
            [*values.values()]
            if family.declared.each_seat
            else values
            if family.keys
            else values[None]
        )
    return data
