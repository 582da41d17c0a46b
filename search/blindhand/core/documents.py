"""Reading JSON, YAML and protobuf into messages, as people and programs write them.

Nothing is dropped silently: a field that the message lacks is an error, which names the nearest.
"""

import codecs
import contextlib
import functools
import json
import math
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import yaml
from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.unknown_fields import UnknownFieldSet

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
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def read_document(data: bytes, message_type: type[M]) -> M:
    """Reads a file that holds JSON, YAML or protobuf's binary form."""
    if _is_binary(data):
        return read_binary(data, message_type)
    return from_tree(read_tree(data), message_type)


def read_request(data: bytes, request_type: type[M], *parts: str) -> M:
    """Reads a file that holds a whole request, or only one of its `parts`, such as "state"."""
    fields = request_type.DESCRIPTOR.fields_by_name
    if _is_binary(data):
        return _read_binary_request(data, request_type, parts)
    tree = read_tree(data)
    keys = {_squash(key) for key in tree} if isinstance(tree, dict) else set()
    if keys.intersection(parts):
        return from_tree(tree, request_type)

    def likeness(part: str) -> int:
        return len(keys.intersection(_fields_by_spelling(fields[part].message_type)))

    part = max(parts, key=likeness)
    own = _fields_by_spelling(request_type.DESCRIPTOR)
    if not likeness(part) and any(key in own or suggest(key, parts) for key in keys):
        return from_tree(tree, request_type)  # for its error, which is then the more telling
    request = request_type()
    _fill(getattr(request, part), tree, _MAX_DEPTH)
    return request


def _read_binary_request(data: bytes, request_type: type[M], parts: Sequence[str]) -> M:
    for part in parts:
        request = request_type()
        with contextlib.suppress(InvalidArgumentError):
            getattr(request, part).CopyFrom(read_binary(data, type(getattr(request, part))))
            return request
    return read_binary(data, request_type)


def read_tree(data: bytes) -> object:
    """Parses JSON or YAML into dicts, lists and scalars."""
    text = _decode_text(data)
    if not text.strip():
        raise InvalidArgumentError("", "it is empty")
    try:
        return _parse_json(text)
    except InvalidArgumentError as not_json:
        try:
            return _parse_yaml(text.replace("\N{NO-BREAK SPACE}", " "))  # as copied from a page
        except InvalidArgumentError:
            if text.lstrip().startswith(("{", "//", "/*")):
                raise not_json from None
            raise


def read_json(data: bytes, message_type: type[M]) -> M:
    """No text at all stands for an empty message, as no bytes do in the binary form."""
    return from_tree(_parse_json(_decode_text(data) or "{}"), message_type)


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


def _is_binary(data: bytes) -> bool:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    return bool(data.translate(None, bytes(range(32, 256)) + b"\t\n\r\f\x1a"))


def _decode_text(data: bytes) -> str:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not valid text; save the file as UTF-8"
        raise InvalidArgumentError("", cause) from None


def _unique_keys(pairs: Iterable[tuple[Any, Any]], where: str = "") -> dict[Any, Any]:
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise InvalidArgumentError("", f"{quote(str(key))} is given twice{where}")
        mapping[key] = value
    return mapping


def _parse_json(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_unique_keys)
    except ValueError as error:
        raise InvalidArgumentError("", f"not valid JSON: {error}") from None
    except RecursionError:
        raise InvalidArgumentError("", "nested too deeply") from None


def _parse_yaml(text: str) -> object:
    """Leaves every scalar as text, for the field's type to read: `no` and `010` may be names."""
    try:
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, _YAML_LOADER)):
            raise InvalidArgumentError("", "YAML aliases (*name) are not supported")
        return _from_yaml(yaml.compose(text, _YAML_LOADER))
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        problem = ", ".join(filter(None, (error.context, error.problem)))
        raise InvalidArgumentError("", f"not valid YAML{where}: {problem:.200}") from None
    except yaml.YAMLError as error:
        raise InvalidArgumentError("", f"not valid YAML: {' '.join(str(error).split())}") from None
    except RecursionError:
        raise InvalidArgumentError("", "nested too deeply") from None


# The C loader is faster, but overflows the C stack on deep nesting.
_YAML_LOADER = yaml.SafeLoader


def _from_yaml(node: yaml.Node | None) -> object:
    if isinstance(node, yaml.MappingNode):
        pairs = ((str(_from_yaml(key)), _from_yaml(item)) for key, item in node.value)
        return _unique_keys(pairs, f" in the entry at line {node.start_mark.line + 1}")
    if isinstance(node, yaml.SequenceNode):
        return [_from_yaml(item) for item in node.value]
    return None if node is None or node.tag.endswith(":null") else node.value


def _squash(name: str) -> str:
    return fold(name).replace("_", "").replace("-", "").replace(" ", "")


@functools.cache
def _fields_by_spelling(descriptor: Descriptor) -> dict[str, FieldDescriptor]:
    return {
        spelling: field
        for field in descriptor.fields
        for spelling in (field.name, field.json_name, _squash(field.name))
    }


def _is_map(field: FieldDescriptor) -> bool:
    return field.message_type is not None and field.message_type.GetOptions().map_entry


def _fill(message: Message, tree: object, depth: int) -> None:
    if not isinstance(tree, dict):
        if type(tree) is type(message):  # a Python caller may mix messages into a tree
            message.CopyFrom(tree)
            return
        raise InvalidArgumentError("", f"expected fields with names, not {_describe(tree)}")
    if depth == 0:
        raise InvalidArgumentError("", "nested too deeply")
    fields = _fields_by_spelling(message.DESCRIPTOR)
    given: dict[object, str] = {}
    for key, value in tree.items():
        field = fields.get(key) or fields.get(_squash(key))
        if field is None:
            names = [known.name for known in message.DESCRIPTOR.fields]
            hint = suggest(key, names) or f"; the fields are {', '.join(names)}"
            raise InvalidArgumentError("", f"unknown field {quote(key)}{hint}")
        if value is None:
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
        elif isinstance(value, Sequence) and not isinstance(value, str | bytes):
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
    if not isinstance(tree, dict) or field.message_type is None:
        raise InvalidArgumentError("", f"expected names with values, not {_describe(tree)}")
    key_field, value_field = field.message_type.fields
    for key, value in tree.items():
        with within(quote(key)):
            if value_field.message_type is None:
                entries[_scalar(key_field, key)] = _scalar(value_field, value)
            else:
                _fill(entries[_scalar(key_field, key)], value, depth)


def _scalar(field: FieldDescriptor, value: object) -> object:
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
    if not value.isascii() and any("\ud800" <= letter <= "\udfff" for letter in value):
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
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    for choice in enum.values:
        spellings = (_squash(choice.name), _squash(choice.name.removeprefix(prefix)))
        if _squash(str(value)) in (*spellings, str(choice.number)):
            return int(choice.number)
    names = [choice.name.removeprefix(prefix).lower() for choice in enum.values if choice.number]
    hint = suggest(str(value).removeprefix(prefix), names) or f"; choose from {', '.join(names)}"
    raise InvalidArgumentError("", f"unknown value {_describe(value)}{hint}")


def _describe(value: object) -> str:
    if isinstance(value, Message):
        return f"a {value.DESCRIPTOR.name}"
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "fields with names"
    return (
        "nothing" if value is None else quote(value) if isinstance(value, str) else f"{value!s:.40}"
    )
