"""Calls over HTTP: the Connect protocol (plain JSON for curl), and gRPC-Web in both its modes."""

import base64
import binascii
import contextlib
import math
import re
from collections.abc import AsyncIterator, Iterator
from typing import Any, NamedTuple

from connectrpc.code import Code
from connectrpc.compression.gzip import GzipCompression
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from protobuf.wkt import Any as PackedDetail
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from blindhand.core.errors import BlindhandError
from blindhand.core.status import ServiceError, to_status
from blindhand.engine.methods import METHODS, Method
from blindhand.server.bodies import GZIP_MAGIC
from blindhand.server.service import REQUEST_ID_HEADER, Exchange, Service, request_id

Context = RequestContext[Any, Any]

_BINARY_MODE, _TEXT_MODE = "application/grpc-web", "application/grpc-web-text"
_PADDED_PIECE = re.compile(rb"[^=]+=*")


def application(service: Service, max_message_bytes: int) -> ASGIApp:
    calls: Any = _Calls(service, max_message_bytes)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        headers = MutableHeaders(scope=scope)
        if headers["content-type"].startswith(_TEXT_MODE):
            headers["content-type"] = headers["content-type"].replace(_TEXT_MODE, _BINARY_MODE)
            text = _TextMode(receive, send)
            receive, send = text.receive, text.send
        await calls(scope, receive, send)

    return serve


class _TextMode:
    """gRPC-Web in base64, which is the default of Google's browser client."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._rest = b""

    async def receive(self) -> Message:
        message = await self._receive()
        if text := self._rest + message.get("body", b""):
            whole = len(text) - len(text) % 4 if message.get("more_body") else len(text)
            self._rest = text[whole:]
            try:
                pieces = _PADDED_PIECE.findall(text[:whole])
                message["body"] = b"".join(map(binascii.a2b_base64, pieces))
            except binascii.Error as error:
                raise ConnectError(Code.INVALID_ARGUMENT, f"not valid base64: {error}") from None
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            form = headers.get("content-type", "")
            headers["content-type"] = form.replace(_BINARY_MODE, _TEXT_MODE)
        else:
            message["body"] = base64.b64encode(message.get("body", b""))
        await self._send(message)


class _Gzip(GzipCompression):
    """Leaves inflating to the workers: a small body can take long."""

    def decompress(
        self, data: bytes | bytearray | memoryview, read_max_bytes: int | None = None
    ) -> bytes:
        if data and data[:2] != GZIP_MAGIC:
            raise ConnectError(Code.INVALID_ARGUMENT, "the body is labelled gzip, but is not")
        return bytes(data)


class _TokenCheck(NamedTuple):
    """An interceptor that runs before the body is read."""

    service: Service

    async def on_start(self, context: Context) -> None:
        with _as_connect_error(context):
            try:
                self.service.tokens.check(context.request_headers.get("authorization", ""))
            except BlindhandError as error:
                self.service.turn_away(_exchange(METHODS[context.method.name], context), error)
                raise

    async def on_end(self, token: None, context: Context, error: Exception | None, /) -> None:
        pass


class _Body(NamedTuple):
    data: bytes
    is_json: bool


class _Unread(NamedTuple):
    """A codec that leaves reading and writing to the service, which does them on its workers."""

    form: str

    def name(self) -> str:
        return self.form

    def encode(self, message: bytes) -> bytes:
        return message

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> _Body:
        return _Body(bytes(data), self.form == "json")


class _Calls(ConnectASGIApplication[Service]):
    def __init__(self, service: Service, max_message_bytes: int) -> None:
        endpoints = {method.path: _endpoint(service, method) for method in METHODS.values()}
        super().__init__(
            service=service,
            endpoints=lambda _: endpoints,
            read_max_bytes=max_message_bytes,
            codecs=[_Unread("json"), _Unread("proto")],
            compressions=[_Gzip(level=1)],
            interceptors=[_TokenCheck(service)],
        )

    @property
    def path(self) -> str:
        return "/"


def _endpoint(service: Service, method: Method) -> Any:
    def with_body(body: _Body, context: Context) -> Exchange:
        exchange, callers, headers = (
            _exchange(method, context),
            service.callers,
            context.request_headers,
        )
        exchange.body, exchange.is_json = body
        if callers.are_counted:
            named = [value for key, value in headers.allitems() if key == callers.header]
            address = (context.client_address or "").rpartition(":")[0].removeprefix("::ffff:")
            exchange.caller = callers.name(named, headers.get("authorization", ""), address)
        return exchange

    async def answer(body: _Body, context: Context) -> bytes:
        with _as_connect_error(context):
            return await service.answer(with_body(body, context))

    async def stream(body: _Body, context: Context) -> AsyncIterator[bytes]:
        with _as_connect_error(context):
            exchange = with_body(body, context)
            async with contextlib.aclosing(service.stream(exchange)) as responses:
                async for response in responses:
                    yield response

    info = MethodInfo(
        name=method.name,
        service_name=method.service,
        input=_Body,
        output=bytes,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if method.is_stream else StreamType.UNARY,
    )
    if method.is_stream:
        return Endpoint.server_stream(method=info, function=stream)
    return Endpoint.unary(method=info, function=answer)


def _exchange(method: Method, context: Context) -> Exchange:
    exchange = Exchange(
        method, "http", request_id(context.request_headers.get(REQUEST_ID_HEADER, ""))
    )
    if (timeout_ms := context.timeout_ms) is not None:
        exchange.seconds_left = timeout_ms / 1000
    context.response_headers[REQUEST_ID_HEADER] = exchange.id
    return exchange


@contextlib.contextmanager
def _as_connect_error(context: Context) -> Iterator[None]:
    try:
        yield
    except BlindhandError as error:
        context.response_headers.update(headers_for(error))
        status = to_status(error)
        details = [
            PackedDetail(type_url=each.type_url, value=each.value) for each in status.details
        ]
        raise ConnectError(Code[error.code], status.message, details) from None


def headers_for(error: BlindhandError) -> dict[str, str]:
    if isinstance(error, ServiceError) and error.retry_after is not None:
        return {"retry-after": str(math.ceil(error.retry_after))}
    return {"www-authenticate": "Bearer"} if error.code == "UNAUTHENTICATED" else {}
