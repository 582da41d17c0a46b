"""What can be told of a game's class before any of its methods runs."""

import difflib
import inspect
import re
import warnings
from collections.abc import Callable, Collection, Mapping
from typing import Any

from blindhand.core.errors import InvalidArgumentError
from blindhand.custom.custom_game import METHODS, CustomGame, has_own, overrides, parameters_of
from blindhand.custom.json_data import brief
from blindhand.search.rules import MAX_SEATS

_MOST_MOVES = 1_000_000
_LIKENESS_OF_A_SLIP = 0.85


def _is_count(value: Any, most: int) -> bool:
    return type(value) is int and 1 <= value <= most


def _are_teams(teams: Any) -> bool:
    if not isinstance(teams, list | tuple) or not all(isinstance(t, Collection) for t in teams):
        return False
    seats = [seat for team in teams for seat in team]
    return all(teams) and set(seats) == set(range(len(seats)))


Attributes = Mapping[str, tuple[str, Callable[[Any], object]]]
"""These give what each attribute of a class must be, in words and as a test."""

ATTRIBUTES: Attributes = {
    "id": (
        'a short name of letters, digits and dashes, such as "crazy-eights"',
        lambda it: isinstance(it, str) and re.fullmatch(r"\w[\w.-]{0,63}", it),
    ),
    "player_counts": (
        f"the numbers of seats that it takes, from 1 to {MAX_SEATS}, such as range(2, 5) or [4]",
        lambda it: isinstance(it, Collection) and it and all(_is_count(n, MAX_SEATS) for n in it),
    ),
    "name": ("text", lambda it: isinstance(it, str)),
    "teams": ("lists that hold each seat once, such as [[0, 2], [1, 3]]", _are_teams),
    "move_cap": (f"from 1 to {_MOST_MOVES:,}", lambda it: _is_count(it, _MOST_MOVES)),
    "playouts": (f"from 1 to {_MOST_MOVES:,}", lambda it: _is_count(it, _MOST_MOVES)),
    "horizon": (f"from 1 to {_MOST_MOVES:,}", lambda it: _is_count(it, _MOST_MOVES)),
    "win_weight": ("from 0 to 1", lambda it: isinstance(it, int | float) and 0 <= it <= 1),
}


def check_declaration(game: object) -> CustomGame:
    """Takes a class or an instance, and gives an instance."""
    if inspect.isclass(game) and issubclass(game, CustomGame):
        if missing := [name for name in METHODS if name in game.__abstractmethods__]:
            lacks = ", ".join(f"{name}{_signature(name)}" for name in missing)
            raise InvalidArgumentError(game.__name__, f"needs {lacks}")
        game = game()
    if not isinstance(game, CustomGame):
        raise InvalidArgumentError("", f"{brief(game)} is not a blindhand.custom.CustomGame")
    title = type(game).__name__
    check_attributes(game, title, ATTRIBUTES)
    for name in METHODS:
        if overrides(game, name) and not has_own(game, name):
            cause = f"cannot be called as {name}{_signature(name)}"
            if name in CustomGame.__abstractmethods__:
                raise InvalidArgumentError(f"{title}.{name}", cause)
            # It may be the author's own helper, which only shares a hook's name.
            warnings.warn(f"{title}.{name} {cause}, so the hook is not used", stacklevel=2)
    if has_own(game, "to_json") != has_own(game, "from_json"):
        raise InvalidArgumentError(title, "needs both to_json and from_json, or neither")
    return game


def check_attributes(game: object, title: str, attributes: Attributes) -> None:
    for name, (wanted, fits) in attributes.items():
        if not hasattr(game, name):
            raise InvalidArgumentError(f"{title}.{name}", f"is required: {wanted}")
        if not fits(value := getattr(game, name)):
            raise InvalidArgumentError(f"{title}.{name}", f"must be {wanted}, not {brief(value)}")


def misspelt_members(game: type, base: type) -> list[str]:
    """A note for each name that is very near to a hook or a setting that the game lacks."""
    known = {name for name in vars(base) if name[0] != "_"}
    unused = [name for name in known if getattr(game, name) is getattr(base, name)]
    return [
        f"blindhand does not use {name}. Did you mean {near}?"
        for name in dir(game)
        if name[0] != "_" and name not in known
        for near in difflib.get_close_matches(name, unused, 1, _LIKENESS_OF_A_SLIP)
    ]


def _signature(method: str) -> str:
    return f"({', '.join(parameters_of(method))})"
