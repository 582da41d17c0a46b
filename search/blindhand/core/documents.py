"""Reading files of JSON, YAML or protobuf's binary form, as people and programs write them."""

import codecs
import contextlib
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import yaml
from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.messages import Unquoted, fields_by_spelling, from_tree, read_binary, squash
from blindhand.core.names import suggest

M = TypeVar("M", bound=Message)

_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0b\x0e-\x19\x1b-\x1f]")
# Comments that are more likely a value, as in `colour: #ff0000`, or the end of one: `Card #1`.
_LOST_VALUE = re.compile(r"[ \t]+(#[^\s#]+)(?=[ \t]*(?:[,}\]#\r\n\0]))")
_LOST_END = re.compile(r"[ \t]+(#[0-9]+)\b")


def read_document(data: bytes, message_type: type[M]) -> M:
    """Reads a file that holds JSON, YAML or protobuf's binary form."""
    if _is_binary(data):
        return read_binary(data, message_type)
    return from_tree(read_tree(data), message_type)


def read_shipped(data: bytes, message_type: type[M]) -> M:
    """Reads YAML of our own. Every process does, so it takes the C parser where PyYAML has one."""
    loader = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
    root = yaml.compose(data, loader)
    return from_tree(root and _from_yaml(root), message_type)


def read_request(data: bytes, request_type: type[M], *parts: str) -> M:
    """Reads a file that holds a whole request, or only one of its `parts`, such as "state"."""
    fields = request_type.DESCRIPTOR.fields_by_name
    if _is_binary(data):
        return _read_binary_request(data, request_type, parts)
    tree = read_tree(data)
    keys = {squash(key) for key in tree} if isinstance(tree, dict) else set()
    if keys.intersection(parts):
        return from_tree(tree, request_type)

    def likeness(part: str) -> int:
        return len(keys.intersection(fields_by_spelling(fields[part].message_type)))

    part = max(parts, key=likeness)
    own = fields_by_spelling(request_type.DESCRIPTOR)
    if not likeness(part) and any(key in own or suggest(key, parts) for key in keys):
        return from_tree(tree, request_type)  # for its error, which is then the more telling
    request = request_type()
    getattr(request, part).CopyFrom(from_tree(tree, type(getattr(request, part))))
    return request


def _read_binary_request(data: bytes, request_type: type[M], parts: Sequence[str]) -> M:
    for part in parts:
        request = request_type()
        with contextlib.suppress(InvalidArgumentError):
            getattr(request, part).CopyFrom(read_binary(data, type(getattr(request, part))))
            return request
    return read_binary(data, request_type)


def read_json(data: bytes, message_type: type[M]) -> M:
    """No text at all stands for an empty message, as no bytes do in the binary form."""
    return from_tree(read_tree(data or b"{}", json_only=True), message_type)


def read_tree(data: bytes, *, json_only: bool = False) -> object:
    """Parses JSON or YAML into dicts, lists and scalars. Both parsers know BOMs and UTF-16."""
    try:
        try:
            return json.loads(data, object_pairs_hook=_unique_keys)
        except json.JSONDecodeError as not_json:
            if json_only:
                raise
            return _read_yaml(data, not_json)
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not valid text; save the file as UTF-8"
    except json.JSONDecodeError as error:
        is_comment = error.doc.startswith(("//", "/*", "#"), error.pos)
        where = f"line {error.lineno}, column {error.colno}"
        cause = f"not valid JSON at {where}: {'it allows no comments' if is_comment else error.msg}"
    except ValueError:
        cause = "a number has too many digits"
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        cause = f"not valid YAML{where}: {_yaml_problem(error):.200}"
    except yaml.YAMLError as error:
        cause = f"not valid YAML: {' '.join(str(error).split())}"
    except RecursionError:
        cause = "nested too deeply"
    raise InvalidArgumentError("", cause)


def _is_binary(data: bytes) -> bool:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return not is_utf16 and _CONTROL_BYTE.search(data) is not None


def _unique_keys(pairs: Iterable[tuple[Any, Any]], where: str = "") -> dict[Any, Any]:
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise InvalidArgumentError("", f"{quote(str(key))} is given twice{where}")
        mapping[key] = value
    return mapping


class _Loader(yaml.SafeLoader):
    """The C loader is faster, but overflows the C stack on deep nesting."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.buffer = self.buffer.replace("\N{NO-BREAK SPACE}", " ")  # as copied from a page

    def fetch_alias(self) -> None:
        raise InvalidArgumentError("", "YAML aliases (*name) are not supported")


def _read_yaml(data: bytes, not_json: json.JSONDecodeError) -> object:
    try:
        root = _Loader(data).get_single_node()
    except yaml.YAMLError:
        if not_json.doc.lstrip().startswith(("{", "//", "/*")):
            raise not_json from None
        raise
    if root is None:
        raise InvalidArgumentError("", "it is empty")
    return _from_yaml(root)


def _yaml_problem(error: yaml.MarkedYAMLError) -> str:
    mark = error.problem_mark
    text, at = (mark.buffer or "", mark.pointer) if mark else ("", 0)
    if text.startswith("\t", at):
        return "it has a tab here, and YAML allows only spaces"
    if fence := re.search(r"(?m)^\ufeff?[ \t]*(```|~~~)", text):
        return f"it is inside a code fence; delete the lines that start with {fence[1]}"
    return ", ".join(filter(None, (error.context, error.problem)))


def _from_yaml(node: yaml.Node) -> object:
    if isinstance(node, yaml.MappingNode):
        pairs = ((_key(key), _from_yaml(item)) for key, item in node.value)
        return _unique_keys(pairs, f" in the entry at line {node.start_mark.line + 1}")
    if isinstance(node, yaml.SequenceNode):
        return [_from_yaml(item) for item in node.value]
    if not isinstance(node, yaml.ScalarNode) or node.style:
        return node.value
    text = Unquoted(node.value)
    source, lost = node.end_mark.buffer, None  # the C parser keeps no source
    if source and (
        lost := (_LOST_END if text else _LOST_VALUE).match(source, node.end_mark.pointer)
    ):
        text.comment = lost[1]
    return None if text in ("", "~", "null") and not lost else text


def _key(node: yaml.Node) -> str:
    return str(node.value if isinstance(node, yaml.ScalarNode) else _from_yaml(node))
