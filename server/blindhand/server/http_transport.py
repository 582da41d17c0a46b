"""HTTP: the Connect protocol (plain JSON for curl) and gRPC-Web, health, metrics and pages."""

import asyncio
import contextlib
import math
import socket
from collections.abc import AsyncIterator, Iterator
from typing import Any, NamedTuple

import uvicorn
from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from prometheus_client import CONTENT_TYPE_LATEST
from protobuf.wkt import Any as PackedDetail
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from blindhand.core.errors import BlindhandError, quote
from blindhand.core.names import suggest
from blindhand.core.status import ServiceError, to_status
from blindhand.engine.methods import METHODS, Method
from blindhand.server.access import is_origin_allowed
from blindhand.server.service import REQUEST_ID_HEADER, Exchange, Service, request_id
from blindhand.server.settings import Settings

Context = RequestContext[Any, Any]

_CALL_PREFIX = "/blindhand."
_PATHS = {method.path: method for method in METHODS.values()}
_UNLABELLED_JSON = ("", "application/x-www-form-urlencoded", "text/plain")  # as from `curl -d`
_SHOWN_HEADERS = (
    *("grpc-status", "grpc-message", "grpc-status-details-bin"),
    *("retry-after", REQUEST_ID_HEADER),
)


class HttpTransport(uvicorn.Server):
    def __init__(self, service: Service, settings: Settings) -> None:
        super().__init__(
            uvicorn.Config(
                _application(service, settings),
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=False,
                timeout_keep_alive=75,  # longer than a proxy's, which must be the one to close
                ssl_certfile=settings.tls_cert,
                ssl_keyfile=settings.tls_key,
            )
        )

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves signals to the code that drains both transports."""
        yield

    async def start(self, listener: socket.socket) -> None:
        self._serving = asyncio.create_task(self.serve([listener]))
        while not self.started and not self._serving.done():
            await asyncio.sleep(0.001)

    async def stop(self, grace: float) -> None:
        self.config.timeout_graceful_shutdown = math.ceil(grace)
        self.should_exit = True
        await self._serving


def _application(service: Service, settings: Settings) -> ASGIApp:
    calls: Any = _Calls(service, settings.max_message_bytes)
    pages = _pages(service, settings)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if not scope["path"].startswith(_CALL_PREFIX):
            await pages(scope, receive, send)
        elif refusal := _refusal(scope, settings):
            await refusal(scope, receive, send)
        else:
            await calls(scope, receive, send)

    if not settings.origins:
        return route
    return CORSMiddleware(
        route,
        allow_origins=settings.origins,
        allow_methods=("GET", "POST"),
        allow_headers=("*",),
        expose_headers=_SHOWN_HEADERS,
        max_age=7200,
    )


def _refusal(scope: Scope, settings: Settings) -> Response | None:
    """Explains the mistakes that the protocol alone would answer with an empty body."""
    headers, path = MutableHeaders(scope=scope), scope["path"]
    if not is_origin_allowed(headers, settings.origins):
        cause = f"pages from {quote(headers['origin'])} may not call; see --allow-origin"
        return _error_page(403, Code.PERMISSION_DENIED, cause)
    if path not in _PATHS:
        namesakes = [known for known in _PATHS if path.endswith(f"/{_PATHS[known].name}")]
        cause = f"no such call{suggest(path, namesakes or _PATHS)}"
        return _error_page(404, Code.UNIMPLEMENTED, cause)
    if scope["method"] != "POST":
        return _error_page(405, Code.UNIMPLEMENTED, "send a POST", {"allow": "POST"})
    if headers.get("content-type", "").partition(";")[0] in _UNLABELLED_JSON:
        headers["content-type"] = "application/json"
    if headers["content-type"].partition("+")[0] == "application/grpc":
        return _error_page(415, Code.UNIMPLEMENTED, "this is the HTTP port; gRPC has its own")
    if _PATHS[path].is_stream and headers["content-type"].startswith("application/json"):
        cause = "a stream needs the framing of application/connect+json, or of gRPC-Web"
        return _error_page(415, Code.UNIMPLEMENTED, cause)
    # The library reads every header as UTF-8, and fails on one that is not.
    scope["headers"] = [(name, value) for name, value in headers.raw if value.isascii()]
    return None


def _error_page(
    status: int, code: Code, message: str, headers: dict[str, str] | None = None
) -> Response:
    return JSONResponse({"code": code.value, "message": message}, status, headers)


def _pages(service: Service, settings: Settings) -> ASGIApp:
    async def health(request: Request) -> Response:
        if service.is_draining:
            return JSONResponse({"status": "NOT_SERVING"}, 503)
        return JSONResponse({"status": "SERVING"})

    async def metrics(request: Request) -> Response:
        try:
            service.tokens.check(request.headers.get("authorization", ""))
        except ServiceError as error:
            return _error_page(401, Code.UNAUTHENTICATED, str(error), _headers_for(error))
        return Response(service.metrics.render(), media_type=CONTENT_TYPE_LATEST)

    routes: list[BaseRoute] = [Route("/healthz", health), Route("/metrics", metrics)]
    if settings.static_folder:
        routes.append(Mount("/", _Files(directory=settings.static_folder, html=True)))
    return Starlette(routes=routes)


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # A browser must ask again, or after an upgrade it would mix old modules with new.
        response.headers.update({"cache-control": "no-cache", "x-content-type-options": "nosniff"})
        return response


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
        )

    @property
    def path(self) -> str:
        return "/"


def _endpoint(service: Service, method: Method) -> Any:
    async def answer(body: _Body, context: Context) -> bytes:
        with _as_connect_error(context):
            return await service.answer(_exchange(method, body, context))

    async def stream(body: _Body, context: Context) -> AsyncIterator[bytes]:
        with _as_connect_error(context):
            exchange = _exchange(method, body, context)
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


def _exchange(method: Method, body: _Body, context: Context) -> Exchange:
    headers, timeout_ms = context.request_headers, context.timeout_ms
    exchange = Exchange(
        method,
        "http",
        body.data,
        is_json=body.is_json,
        seconds_left=None if timeout_ms is None else timeout_ms / 1000,
        authorization=headers.get("authorization", ""),
        id=request_id(headers.get(REQUEST_ID_HEADER, "")),
    )
    context.response_headers[REQUEST_ID_HEADER] = exchange.id
    return exchange


@contextlib.contextmanager
def _as_connect_error(context: Context) -> Iterator[None]:
    try:
        yield
    except BlindhandError as error:
        context.response_headers.update(_headers_for(error))
        status = to_status(error)
        details = [
            PackedDetail(type_url=each.type_url, value=each.value) for each in status.details
        ]
        raise ConnectError(Code[error.code], status.message, details) from None


def _headers_for(error: BlindhandError) -> dict[str, str]:
    if isinstance(error, ServiceError) and error.retry_after is not None:
        return {"retry-after": str(math.ceil(error.retry_after))}
    return {"www-authenticate": "Bearer"} if error.code == "UNAUTHENTICATED" else {}
