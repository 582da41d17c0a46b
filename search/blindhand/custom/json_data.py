"""States and views as JSON data: one canonical form, the way to and from the wire, and diffs."""

import json
import math
import numbers
from typing import Any

from google.protobuf import struct_pb2

from blindhand.core import free_data
from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.v1 import game_pb2

_DEEPEST = 24  # protobuf parsers stop at 100 levels, and an object takes three
_LARGEST_WHOLE = 2**53  # the wire holds doubles


def step_to(path: str, key: str | int) -> str:
    if isinstance(key, int):
        return f"{path}[{key}]"
    return f"{path}.{key}" if key.isidentifier() and len(key) < 60 else f"{path}[{quote(key)}]"


def as_json(data: Any, path: str, depth: int = _DEEPEST) -> Any:
    """A copy as it would come off the wire: lists for tuples, sorted keys, whole numbers as int."""
    kind = type(data)
    if data is None or kind is bool or (kind is str and data.isascii()):
        return data
    if depth < 0:
        raise InvalidArgumentError(path, f"is nested more than {_DEEPEST} deep")
    if isinstance(data, list | tuple):
        return [
            item
            if type(item) is str and item.isascii()
            else as_json(item, f"{path}[{i}]", depth - 1)
            for i, item in enumerate(data)
        ]
    if isinstance(data, dict):
        for key in data:
            if not isinstance(key, str):
                cause = f"has the key {brief(key)}, but JSON keys are strings; use a list, or str()"
                raise InvalidArgumentError(path, cause)
        return {
            _text(key, path): as_json(data[key], step_to(path, key), depth - 1)
            for key in sorted(data)
        }
    if isinstance(data, str):
        return _text(data, path)
    if isinstance(data, int | float | numbers.Real):
        return _number(data, path)
    advice = "; use a list" if isinstance(data, set | frozenset) else ""
    raise InvalidArgumentError(path, f"is of type {kind.__name__}, which is not JSON{advice}")


def _text(text: str, path: str) -> str:
    try:
        return text.encode().decode()
    except UnicodeError:
        raise InvalidArgumentError(path, "holds half of a surrogate pair") from None


def _number(number: Any, path: str) -> float:
    if isinstance(number, int | numbers.Integral):
        if abs(int(number)) > _LARGEST_WHOLE:
            raise InvalidArgumentError(path, "is beyond 2**53, where JSON loses digits; use str()")
        return int(number)
    if not math.isfinite(number := float(number)):
        raise InvalidArgumentError(path, f"is {number}, which is not JSON")
    return int(number) if number.is_integer() and abs(number) <= _LARGEST_WHOLE else float(number)


def read_value(value: struct_pb2.Value | struct_pb2.Struct, path: str) -> Any:
    is_struct = isinstance(value, struct_pb2.Struct)
    data, is_json = free_data.decode(value.SerializeToString(), _DEEPEST, is_struct)
    return data if is_json else as_json(data, path)  # which names the fault


def read_data(state: game_pb2.GameState) -> Any:
    """The view or the full state in a custom game's message, as the game's methods get it."""
    for field in ("view", "state"):
        if state.custom.HasField(field):
            return read_value(getattr(state.custom, field), f"custom.{field}")
    raise InvalidArgumentError("state", "holds no view or state of a custom game")


def kind_of(data: Any) -> str:
    kinds = {dict: "an object", list: "a list", str: "text", bool: "true or false"}
    return "null" if data is None else kinds.get(type(data), "a number")


def brief(data: object) -> str:
    """Anything at all, short enough for a message."""
    text = repr(data)
    return text if len(text) <= 60 else f"{text[:57]}..."


def difference(first: Any, second: Any, path: str, *, loosely: bool = False) -> str | None:
    """Where two canonical pieces of data first differ, and how, or None if they do not.

    `loosely` lets a list be in another order, and the first lack keys that the second has.
    """
    if isinstance(first, dict) and isinstance(second, dict):
        for key in first if loosely else first | second:
            if key not in first or key not in second:
                has, lacks = ("second", "first") if key in second else ("first", "second")
                return f"{step_to(path, key)} is in the {has}, and not in the {lacks}"
            if found := difference(first[key], second[key], step_to(path, key), loosely=loosely):
                return found
        return None
    if first == second:
        return None
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        if loosely and sorted(map(json.dumps, first)) == sorted(map(json.dumps, second)):
            return None
        pairs = enumerate(zip(first, second, strict=True))
        parts = (difference(a, b, step_to(path, index), loosely=loosely) for index, (a, b) in pairs)
        return next(filter(None, parts), None)
    return f"{path} is {brief(first)} in the first, and {brief(second)} in the second"
