"""Filling messages from dicts and lists, or from protobuf's binary form.

Nothing is dropped silently: a field that the message lacks is an error, which names the nearest.
"""

import copy
import functools
import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from google.protobuf import struct_pb2
from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError, Message
from google.protobuf.unknown_fields import UnknownFieldSet

from blindhand.core import free_data
from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.core.names import fold, suggest

M = TypeVar("M", bound=Message)

_MAX_DEPTH = 40
_INTEGER_RANGES = {
    FieldDescriptor.CPPTYPE_INT32: range(-(2**31), 2**31),
    FieldDescriptor.CPPTYPE_UINT32: range(2**32),
    FieldDescriptor.CPPTYPE_INT64: range(-(2**63), 2**63),
    FieldDescriptor.CPPTYPE_UINT64: range(2**64),
}
# Messages that may be written as just the text of one field.
_SHORTHANDS = {"blindhand.v1.QuartetsCard": "name", "blindhand.v1.QuartetsSet": "id"}
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_NULLS = ("", "~", "null", "Null", "NULL")
_JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_FREE_TYPES: dict[object, str] = {
    struct_pb2.Value.DESCRIPTOR: "",
    struct_pb2.Struct.DESCRIPTOR: "struct_value",
    struct_pb2.ListValue.DESCRIPTOR: "list_value",
}
_MAX_FREE_DEPTH = 25  # each level is three messages, and protobuf parses a hundred


class Unquoted(str):
    """A YAML scalar, for the field's type to read: `no`, `010` and `Null` may be names."""

    comment = ""
    """What followed it as a comment and looks like more of it, as in `colour: #ff0000`."""


def read_binary(data: bytes, message_type: type[M]) -> M:
    message = parse_binary(data, message_type)
    refuse_unknown_fields(message)
    return message


def parse_binary(data: bytes, message_type: type[M]) -> M:
    """Keeps unknown fields, for a caller that refuses them later."""
    try:
        return message_type.FromString(data)
    except DecodeError:
        cause = f"not a {message_type.DESCRIPTOR.name} in protobuf's binary form"
        raise InvalidArgumentError("", cause) from None


def from_tree(tree: object, message_type: type[M]) -> M:
    """Fills a message from parsed JSON or YAML. Field names may be in any case style."""
    message = message_type()
    _fill(message, tree, _MAX_DEPTH)
    return message


def to_tree(message: Message) -> dict[str, Any]:
    """Protobuf's JSON form, but with a custom game's keys in order and whole numbers as int."""
    state: Any = getattr(message, "state", None)
    if kind := hasattr(state, "custom") and state.custom.WhichOneof("data"):
        wire = getattr(state.custom, kind).SerializeToString()
        data, is_json = free_data.decode(wire, _MAX_FREE_DEPTH)
        if is_json and isinstance(data, dict | list):  # which MessageToDict is slow to walk
            rest: Any = copy.deepcopy(message)
            getattr(rest.state.custom, kind).null_value = struct_pb2.NULL_VALUE
            tree = to_tree(rest)
            tree["state"]["custom"][kind] = data
            return tree
    tree = MessageToDict(message)
    decisions = [decision.get("view", {}) for decision in tree.get("decisions", ())]
    for holder in (tree, tree.get("state"), tree.get("start"), *tree.get("games", ()), *decisions):
        if isinstance(holder, dict) and "custom" in holder:
            holder["custom"] = {key: _tidy(item) for key, item in holder["custom"].items()}
    return tree


def _tidy(data: object) -> object:
    if isinstance(data, dict):
        return {key: _tidy(data[key]) for key in sorted(data)}
    if isinstance(data, list):
        return [_tidy(item) for item in data]
    if isinstance(data, int | float) and not isinstance(data, bool):
        return int(data) if abs(data) <= 2**53 and data == int(data) else float(data)
    return data


def refuse_unknown_fields(message: Message) -> None:
    """Raises if the binary form held a field that this version does not know."""
    known = type(message)()
    known.CopyFrom(message)
    known.DiscardUnknownFields()
    if known.ByteSize() != message.ByteSize():  # walking every message would cost far more
        _find_unknown_field(message)
        raise InvalidArgumentError("", "an unknown field")


def _find_unknown_field(message: Message) -> None:
    if len(unknown := UnknownFieldSet(message)):
        number = unknown[0].field_number
        cause = f"unknown field number {number}; is the client newer than the server?"
        raise InvalidArgumentError("", cause)
    for field, value in message.ListFields():
        if isinstance(value, Message):
            with within(field.name):
                _find_unknown_field(value)
        elif field.message_type and not _is_map(field):
            for index, item in enumerate(value):
                with within(f"{field.name}[{index}]"):
                    _find_unknown_field(item)


def squash(name: str) -> str:
    """A field's name, whatever its case style."""
    return fold(name).replace("_", "").replace("-", "").replace(" ", "")


@functools.cache
def fields_by_spelling(descriptor: Descriptor) -> dict[str, FieldDescriptor]:
    return {
        spelling: field
        for field in descriptor.fields
        for spelling in (field.name, field.json_name, squash(field.name))
    }


def find_field(descriptor: Any, key: object) -> FieldDescriptor:
    """The field that a key names, in any case style."""
    if (field := fields_by_spelling(descriptor).get(squash(str(key)))) is None:
        names = [known.name for known in descriptor.fields]
        hint = suggest(str(key), names) or f"; the fields are {', '.join(names)}"
        raise InvalidArgumentError("", f"unknown field {quote(str(key))}{hint}")
    return field


def _is_left_out(field: FieldDescriptor, value: Unquoted) -> bool:
    is_text = field.type == FieldDescriptor.TYPE_STRING and not field.is_repeated
    return value in _NULLS and not is_text


def _is_map(field: FieldDescriptor) -> bool:
    return field.message_type is not None and field.message_type.GetOptions().map_entry


def _fill(message: Message, tree: object, depth: int) -> None:
    if type(tree) is type(message):  # a Python caller may mix messages into a tree
        message.CopyFrom(tree)
        return
    descriptor = message.DESCRIPTOR
    if descriptor in _FREE_TYPES:
        fill_free(message, tree)
        return
    if not isinstance(tree, dict | Mapping):
        if isinstance(tree, str | int) and message.DESCRIPTOR.full_name in _SHORTHANDS:
            setattr(message, _SHORTHANDS[message.DESCRIPTOR.full_name], _text(tree))
            return
        raise InvalidArgumentError("", f"expected fields with names, not {_describe(tree)}")
    if depth == 0:
        raise InvalidArgumentError("", "nested too deeply")
    fields = fields_by_spelling(descriptor)
    given: dict[object, str] = {}
    for key, value in tree.items():
        field = fields.get(key) or find_field(descriptor, key)
        if value is None or (type(value) is Unquoted and _is_left_out(field, value)):
            continue
        slot = field.containing_oneof or field
        if slot in given:
            raise InvalidArgumentError(
                "", f"give only one of {quote(given[slot])} and {quote(key)}"
            )
        given[slot] = key
        _set_field(message, field, value, depth - 1)


def _set_field(message: Message, field: FieldDescriptor, value: object, depth: int) -> None:
    path = field.name
    try:
        if not field.is_repeated:
            if field.message_type is None:
                setattr(message, path, _scalar(field, value))
            else:
                getattr(message, path).SetInParent()
                _fill(getattr(message, path), value, depth)
        elif _is_map(field):
            _fill_map(getattr(message, path), field, value, depth)
        elif isinstance(value := _native(value), Sequence) and not isinstance(value, str | bytes):
            items = getattr(message, path)
            for index, item in enumerate(value):
                path = f"{field.name}[{index}]"
                if field.message_type is None:
                    items.append(_scalar(field, item))
                else:
                    _fill(items.add(), item, depth)
        else:
            raise InvalidArgumentError("", f"expected a list, not {_describe(value)}")
    except InvalidArgumentError:
        with within(path):  # entered only on failure, since this is the hot path of HTTP
            raise


def _fill_map(entries: Any, field: FieldDescriptor, tree: object, depth: int) -> None:
    if not isinstance(tree, Mapping) or field.message_type is None:
        raise InvalidArgumentError("", f"expected names with values, not {_describe(tree)}")
    key_field, value_field = field.message_type.fields
    for key, value in tree.items():
        with within(quote(str(key))):
            if value_field.message_type is None:
                entries[_scalar(key_field, key)] = _scalar(value_field, value)
            else:
                _fill(entries[_scalar(key_field, key)], value, depth)


def fill_free(message: Message, tree: object) -> None:
    """Fills a Value, Struct or ListValue: any JSON data, with its keys as they are."""
    wire = free_data.encode(tree, _MAX_FREE_DEPTH, _plain)
    if not (kind := _FREE_TYPES[message.DESCRIPTOR]):
        message.ParseFromString(wire)
        return
    if (value := struct_pb2.Value.FromString(wire)).WhichOneof("kind") != kind:
        wanted = "a list" if kind == "list_value" else "fields with names"
        raise InvalidArgumentError("", f"expected {wanted}, not {_describe(tree)}")
    message.CopyFrom(getattr(value, kind))


def _plain(tree: object) -> object:
    """Checks one level of free data, and gives it as one of the types that JSON is parsed into."""
    tree = _typed(tree) if type(tree) is Unquoted else _native(tree)
    if isinstance(tree, str):
        return str.__str__(_text(tree))
    if tree is None or isinstance(tree, bool):
        return tree
    if isinstance(tree, int | float):
        if isinstance(tree, int) and not _is_a_double(tree):
            raise InvalidArgumentError(
                "", "a whole number past 2**53 loses digits; send it as text"
            )
        return _number(tree)
    if isinstance(tree, list | tuple):
        return list(tree)
    if not isinstance(tree, Mapping):
        raise InvalidArgumentError("", f"expected JSON data, not a {type(tree).__name__}")
    for key in tree:
        if not isinstance(key, str):
            raise InvalidArgumentError("", f"a key must be text, not {_describe(key)}")
    return {str.__str__(_text(key)): item for key, item in tree.items()}


def _is_a_double(whole: int) -> bool:
    """JavaScript writes a double such as 1e18 with no point, padding its digits with zeros."""
    return abs(whole) <= 2**53 or (abs(whole) < 10**21 and Decimal(repr(float(whole))) == whole)


def _typed(text: Unquoted) -> object:
    """Where no field gives a type, what JSON would make of it."""
    if _text(text) in _NULLS:
        return None
    if text in ("true", "True", "TRUE", "false", "False", "FALSE"):
        return _TRUTHS[text.lower()]
    if len(text) < 400 and (number := _JSON_NUMBER.fullmatch(text)):
        return float(text) if number[2] or number[3] else int(text)
    return str(text)


def _native(value: Any) -> object:
    """Python's own value for a scalar or array of numpy's."""
    return value.tolist() if hasattr(value, "tolist") else value


def _scalar(field: FieldDescriptor, value: object) -> object:
    if type(value) is not str and type(value) is not int:
        value = _native(value)
    if field.cpp_type == FieldDescriptor.CPPTYPE_STRING:
        return _text(value)
    if field.cpp_type in _INTEGER_RANGES:
        return _integer(value, _INTEGER_RANGES[field.cpp_type])
    if field.cpp_type == FieldDescriptor.CPPTYPE_BOOL:
        truth = _TRUTHS.get(fold(value)) if isinstance(value, str) else value
        if not isinstance(truth, bool):
            raise InvalidArgumentError("", f"expected true or false, not {_describe(value)}")
        return truth
    if field.enum_type is not None:
        return _enum(field.enum_type, value)
    return _number(value)


def _text(value: object) -> str:
    if type(value) is int:
        return str(value)
    if not isinstance(value, str):
        raise InvalidArgumentError("", f"expected text, not {_describe(value)}")
    if type(value) is Unquoted and value.comment:
        cause = f"YAML reads {quote(value.comment)} as a comment; put the whole value in quotes"
        raise InvalidArgumentError("", f"{cause}, or the comment on a line of its own")
    if not value.isascii() and _SURROGATE.search(value):
        raise InvalidArgumentError("", "the text holds half of a surrogate pair")
    return value


def _number(value: object) -> float:
    try:
        if isinstance(value, int | float | str) and not isinstance(value, bool):
            number = float(value)
            if math.isfinite(number):
                return number
    except (ValueError, OverflowError):
        pass
    raise InvalidArgumentError("", f"expected a number, not {_describe(value)}")


def _integer(value: object, allowed: range) -> int:
    number = value if type(value) is int else _number(value)
    if number != int(number) or int(number) not in allowed:
        cause = f"expected a whole number from {allowed[0]} to {allowed[-1]}"
        raise InvalidArgumentError("", f"{cause}, not {_describe(value)}")
    return int(number)


def _enum(enum: EnumDescriptor, value: object) -> int:
    """Takes a value's number or name, with or without the prefix: LEVEL_HARD, or hard."""
    prefix, text = enum.values[0].name.removesuffix("UNSPECIFIED"), _describe(value)
    if type(value) is int or isinstance(value, str):
        text = str(value).strip()
    if (known := enum.values_by_name.get(text)) is not None:
        return int(known.number)
    for choice in enum.values:
        spellings = (squash(choice.name), squash(choice.name.removeprefix(prefix)))
        if text == str(choice.number) or squash(text) in spellings:
            return int(choice.number)
    names = [choice.name.removeprefix(prefix).lower() for choice in enum.values if choice.number]
    hint = suggest(text.removeprefix(prefix), names) or f"; choose from {', '.join(names)}"
    raise InvalidArgumentError("", f"unknown value {_describe(value)}{hint}")


def _describe(value: object) -> str:
    if isinstance(value, Message):
        return f"a {value.DESCRIPTOR.name}"
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "fields with names"
    return (
        "nothing" if value is None else quote(value) if isinstance(value, str) else f"{value!s:.40}"
    )
