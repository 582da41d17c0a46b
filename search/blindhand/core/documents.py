"""Reading files of JSON, YAML or protobuf's binary form, as people and programs write them."""

import codecs
import contextlib
import json
import re
from collections.abc import Sequence
from typing import TypeVar

import yaml
from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError
from blindhand.core.messages import fields_by_spelling, from_tree, read_binary, squash, to_tree
from blindhand.core.names import suggest
from blindhand.core.yaml_trees import InvalidYamlError, read_yaml, unique_keys

M = TypeVar("M", bound=Message)

_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0b\x0e-\x19\x1b-\x1f]")


def read_document(data: bytes, message_type: type[M]) -> M:
    """Reads a file that holds JSON, YAML or protobuf's binary form."""
    if is_binary(data):
        return read_binary(data, message_type)
    return from_tree(read_tree(data), message_type)


def write_like(message: Message, model: bytes) -> bytes:
    """Writes a message in the form of the file `model`. YAML keeps its lines of comment on top."""
    if is_binary(model):
        return message.SerializeToString()
    text, tree = model.decode(json.detect_encoding(model)), to_tree(message)
    if text.lstrip().startswith("{"):
        return json.dumps(tree, indent=1 if "\n" in text.strip() else None).encode()
    comments = "".join(f"{line}\n" for line in re.findall(r"(?m)^[ \t]*(#[^\r\n]*)", text))
    body = yaml.safe_dump(tree, sort_keys=False, allow_unicode=True, default_flow_style=None)
    return (comments + body).encode()


def read_request(data: bytes, request_type: type[M], *parts: str) -> M:
    """Reads a file that holds a whole request, or only one of its `parts`, such as "state"."""
    fields = request_type.DESCRIPTOR.fields_by_name
    if is_binary(data):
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
            return json.loads(data, object_pairs_hook=unique_keys)
        except json.JSONDecodeError as not_json:
            if json_only:
                raise
            return _read_yaml(not_json)
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not valid text; save the file as UTF-8"
    except json.JSONDecodeError as error:
        is_comment = error.doc.startswith(("//", "/*", "#"), error.pos)
        where = f"line {error.lineno}, column {error.colno}"
        cause = f"not valid JSON at {where}: {'it allows no comments' if is_comment else error.msg}"
    except ValueError:
        cause = "a number has too many digits"
    except RecursionError:
        cause = "nested too deeply"
    raise InvalidArgumentError("", cause)


def is_binary(data: bytes) -> bool:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return not is_utf16 and _CONTROL_BYTE.search(data) is not None


def _read_yaml(not_json: json.JSONDecodeError) -> object:
    text = not_json.doc
    seems_json = text.lstrip().startswith(("{", "//", "/*"))
    try:
        return read_yaml(text)
    except InvalidYamlError:
        if seems_json:
            raise not_json from None
        raise
