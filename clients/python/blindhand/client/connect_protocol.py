"""The Connect protocol's requests and responses, apart from how they travel."""

import base64
import json
import math
import struct
from collections.abc import Iterator, Mapping
from typing import Any

from google.protobuf.message import DecodeError, Message
from google.rpc import code_pb2, status_pb2

from blindhand.client.transport import MAX_RESPONSE_BYTES
from blindhand.core.errors import BlindhandError, InvalidArgumentError, quote
from blindhand.core.status import ServiceError, from_status
from blindhand.engine.methods import Method

_ENVELOPE = struct.Struct(">BI")  # flags, then the length
_END_OF_STREAM = 2
# For an error that is a proxy's, and so has no code of its own.
_HTTP_CODES = {
    400: "INTERNAL",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "UNIMPLEMENTED",
    **dict.fromkeys((429, 502, 503, 504), "UNAVAILABLE"),
}


def write_request(
    method: Method, request: Message, timeout: float | None
) -> tuple[dict[str, str], bytes]:
    """Its headers and body."""
    headers = {"content-type": _content_type(method), "connect-protocol-version": "1"}
    if timeout is not None:
        headers["connect-timeout-ms"] = str(max(1, math.floor(1000 * timeout)))
    body = request.SerializeToString()
    return headers, _ENVELOPE.pack(0, len(body)) + body if method.is_stream else body


def _content_type(method: Method) -> str:
    return "application/connect+proto" if method.is_stream else "application/proto"


class ResponseReader:
    """Takes a response's body in pieces, and gives its messages or raises its error."""

    def __init__(self, method: Method, status: int, headers: Mapping[str, str]) -> None:
        self._method = method
        self._status = status
        self._is_answer = status == 200 and headers.get("content-type") == _content_type(method)
        self._redirect = headers.get("location") if 300 <= status < 400 else None
        self._unread = bytearray()
        self._has_ended = False

    def feed(self, piece: bytes) -> Iterator[Message]:
        unread = self._unread
        unread += piece
        if len(unread) > MAX_RESPONSE_BYTES:
            cause = f"the response is larger than {MAX_RESPONSE_BYTES:,} bytes"
            raise ServiceError("RESOURCE_EXHAUSTED", cause)
        while self._is_answer and self._method.is_stream and len(unread) >= _ENVELOPE.size:
            flags, length = _ENVELOPE.unpack_from(unread)
            if len(unread) < (end := _ENVELOPE.size + length):
                return
            body, unread[:end] = bytes(unread[_ENVELOPE.size : end]), b""
            if not flags & _END_OF_STREAM:
                yield self._message(body)
            elif error := _tree(body).get("error"):
                raise self._error(error)
            else:
                self._has_ended = True

    def finish(self) -> Iterator[Message]:
        if self._redirect:
            cause = f"it redirects to {quote(self._redirect)}; if you trust that address, call it"
            raise InvalidArgumentError("server", cause)
        if not self._is_answer:
            raise self._error(_tree(self._unread))
        if not self._method.is_stream:
            yield self._message(bytes(self._unread))
        elif not self._has_ended:
            raise ServiceError("UNAVAILABLE", "the stream broke off")

    def _message(self, body: bytes) -> Message:
        try:
            return self._method.response_type.FromString(body)
        except DecodeError as error:
            raise ServiceError("INTERNAL", f"the response cannot be read: {error}") from None

    def _error(self, tree: Any) -> BlindhandError:
        try:
            name = "CANCELLED" if tree["code"] == "canceled" else tree["code"].upper()
            status = status_pb2.Status(code=code_pb2.Code.Value(name), message=tree.get("message"))
            for detail in tree.get("details", ()):
                value = base64.b64decode(detail["value"] + "==")
                status.details.add(type_url=f"type.googleapis.com/{detail['type']}", value=value)
        except (LookupError, TypeError, AttributeError, ValueError):
            cause = f"something other than blindhand answered, with HTTP status {self._status}"
            return ServiceError(_HTTP_CODES.get(self._status, "UNKNOWN"), cause)
        return from_status(status)


def _tree(body: bytes | bytearray) -> dict[str, Any]:
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError):
        return {}
