"""The bytes of requests and responses. Only `glance` is cheap enough for the event loop."""

import gzip
import io
import json
import zlib
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from blindhand.core.documents import read_json, read_tree
from blindhand.core.errors import InvalidArgumentError
from blindhand.core.messages import from_tree, parse_binary, squash, to_tree
from blindhand.core.status import ServiceError
from blindhand.engine.methods import Method
from blindhand.v1 import bot_pb2

GZIP_MAGIC = b"\x1f\x8b"  # neither JSON nor protobuf can start so

_BYTES_A_PART = 12  # a request may have one message, list or text for this many of the size limit
_LARGE_BINARY, _LARGE_JSON = 2**16, 2**17
_REST_OF_A_REQUEST = 4096  # bytes beside its state, for a move, limits and the seats' names
_VARINT, _SIZED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}  # by wire type


def glance(body: bytes, method: Method, is_json: bool) -> bot_pb2.Limits | None:
    """The limits of a request, or None if it is large. Its mistakes are left to its worker."""
    large = _LARGE_JSON if is_json else _LARGE_BINARY
    if len(body) > large:
        return None
    try:
        if body.startswith(GZIP_MAGIC):
            inflater = zlib.decompressobj(16 + zlib.MAX_WBITS)
            body = inflater.decompress(body, large)
            if not inflater.eof or inflater.unused_data:
                return None
        return limits_in(body, method, is_json) if method.searches else bot_pb2.Limits()
    except (InvalidArgumentError, zlib.error):
        return bot_pb2.Limits()


def limits_in(body: bytes, method: Method, is_json: bool) -> bot_pb2.Limits:
    if not is_json:
        wanted = method.request_type.DESCRIPTOR.fields_by_name["limits"].number, _SIZED
        fields: Any = UnknownFieldSet(parse_binary(body, Empty))  # so the state is left unparsed
        parts = [each.data for each in fields if (each.field_number, each.wire_type) == wanted]
        return parse_binary(b"".join(parts), bot_pb2.Limits)
    tree = read_tree(body or b"{}", json_only=True)
    # More keys than this are not all fields, and the request will be refused.
    if isinstance(tree, dict) and len(tree) <= 2 * len(method.request_type.DESCRIPTOR.fields):
        for key, value in tree.items():
            if value is not None and squash(key) == "limits":
                return from_tree({key: value}, bot_pb2.ChooseMoveRequest).limits
    return bot_pb2.Limits()


def unpack(body: bytes, method: Method, is_json: bool, most_bytes: int) -> bytes:
    """The body, inflated, once it is known to be small enough to parse."""
    if body.startswith(GZIP_MAGIC):
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(most_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InvalidArgumentError("", f"not valid gzip: {error}") from None
        if len(body) > most_bytes:
            cause = f"once inflated, the message is larger than {most_bytes:,} bytes"
            raise ServiceError("RESOURCE_EXHAUSTED", cause)
    check_parts(body, method.request_type, is_json, most_bytes // _BYTES_A_PART)
    return body


def decode(body: bytes, method: Method, is_json: bool) -> Message:
    return (read_json if is_json else parse_binary)(body, method.request_type)


def encode(response: Message, is_json: bool) -> bytes:
    if is_json:
        tree = to_tree(response)
        return json.dumps(tree, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
    return response.SerializeToString()


def check_returnable(state: Message, answer_bytes: int, is_json: bool, most_bytes: int) -> None:
    """Raises if a request that held this state, from an answer of that size, would be refused."""
    room = most_bytes - _REST_OF_A_REQUEST
    if answer_bytes <= (most_parts := room // _BYTES_A_PART):
        return
    body = encode(state, is_json)
    if len(body) > room or _parts(body, type(state), is_json, most_parts) > most_parts:
        cause = (
            f"the game's state is too large to be sent back to this server, which takes {room:,} "
            f"bytes of state in {most_parts:,} parts; raise its --max-message-bytes"
        )
        raise ServiceError("RESOURCE_EXHAUSTED", cause)


def check_parts(body: bytes, kind: type[Message], is_json: bool, most: int) -> None:
    """Two bytes can stand for a message that takes 130 once parsed, so count before parsing."""
    if len(body) > most and _parts(body, kind, is_json, most) > most:
        raise InvalidArgumentError("", f"the request has more than {most:,} parts")


def _parts(body: bytes, kind: type[Message], is_json: bool, most: int) -> int:
    return body.count(b"{") + body.count(b"[") if is_json else _count(body, kind, most)


def _count(body: bytes, kind: type[Message], most: int) -> int:
    """The messages and texts in protobuf's binary form, until there are more than `most`."""
    count, unread = 0, [(kind.DESCRIPTOR, 0, len(body))]
    try:
        while unread:
            descriptor, at, end = unread.pop()
            while at < end and count <= most:
                tag, at = _varint(body, at)
                if tag & 7 == _VARINT:
                    _, at = _varint(body, at)
                elif tag & 7 == _SIZED:
                    size, start = _varint(body, at)
                    count, at = count + 1, start + size
                    field = descriptor.fields_by_number.get(tag >> 3)
                    if size and field and field.message_type:
                        unread.append((field.message_type, start, at))
                else:
                    at += _FIXED_SIZES[tag & 7]
            if at > end:
                raise IndexError(at)
    except (LookupError, OverflowError):
        raise InvalidArgumentError("", "not in protobuf's binary form") from None
    return count


def _varint(body: bytes, at: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    if body[at] < 128:
        return body[at], at + 1
    value = 0
    for index, byte in enumerate(body[at : at + 10]):
        value |= (byte & 127) << 7 * index
        if byte < 128:
            return value, at + index + 1
    raise IndexError(at)
