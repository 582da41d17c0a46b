"""The table as it stands, as JSON data. A card or a number that the observer cannot see is null."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

from blindhand.cards.deck import Card
from blindhand.cards.layout import Family, Kind
from blindhand.cards.ruleset import Setup
from blindhand.cards.runtime.table import Table
from blindhand.cards.runtime.world import NONE, TURN
from blindhand.core.errors import InvalidArgumentError
from blindhand.custom.json_data import brief, step_to

REFEREE = -1
"""This observer sees everything."""

Place = int | list[int] | dict[str, int]
"""This is a single pile or slot, one for each seat, or one for each word."""

Places = Mapping[str, Place]


def snapshot(setup: Setup, table: Table, observer: int) -> dict[str, Any]:
    (ids, zones, numbers), counts = _outline(setup), table.counts()

    def number_in(slot: int) -> Any:
        member = setup.numbers[slot]
        is_seen = observer == REFEREE or member.seen_by >> observer & 1
        return value_of(setup, member.family, counts[slot]) if is_seen else None

    return {
        "options": dict(setup.options),
        "start_seat": setup.start_seat,
        "turn": None if counts[TURN] == NONE else counts[TURN],
        "zones": _by_name(zones, table.piles_as_seen(observer, ids).__getitem__),
        "numbers": _by_name(numbers, number_in),
    }


@functools.lru_cache(maxsize=256)
def _outline(setup: Setup) -> tuple[list[str], Places, Places]:
    """Gives the cards' ids, and the places of the zones and the numbers."""

    def places(family: Family) -> Place:
        members = family.members(setup.players)
        if family.declared.each_seat:
            return list(members.values())
        return members if family.keys else members[None]

    layout, untold = setup.layout, ("turn", *setup.layout.options)
    return (
        [card.id for card in layout.deck.by_number],
        {name: places(it) for name, it in layout.zones.items()},
        {name: places(it) for name, it in layout.numbers.items() if name not in untold},
    )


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


def _by_name(families: Places, read: Callable[[int], Any]) -> dict[str, Any]:
    data = {}
    for name, place in families.items():
        if isinstance(place, int):
            data[name] = read(place)
        elif isinstance(place, list):
            data[name] = list(map(read, place))
        else:
            data[name] = {key: read(it) for key, it in place.items()}
    return data
