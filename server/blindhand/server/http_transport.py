"""The HTTP port: who may call, health, metrics and pages."""

import asyncio
import contextlib
import re
import socket
from collections.abc import Iterator

import uvicorn
from connectrpc.code import Code
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from blindhand.core.errors import quote
from blindhand.core.names import suggest
from blindhand.core.status import ServiceError
from blindhand.engine.methods import METHODS
from blindhand.server import http_calls
from blindhand.server.access import is_origin_allowed
from blindhand.server.service import REQUEST_ID_HEADER, Service
from blindhand.server.settings import Settings

_CALL_PREFIX = "/blindhand."
_PATHS = {method.path: method for method in METHODS.values()}
_UNLABELLED_JSON = ("", "application/x-www-form-urlencoded", "text/plain")  # as from `curl -d`
_UNARY_TYPES = ("application/json", "application/proto")
_STREAM_TYPES = ("application/connect+json", "application/connect+proto")
_GRPC_WEB_TYPE = re.compile(r"application/grpc-web(-text)?(\+(proto|json))?")
_SHOWN_HEADERS = (
    *("grpc-status", "grpc-message", "grpc-status-details-bin"),
    *("retry-after", REQUEST_ID_HEADER),
)


class HttpTransport(uvicorn.Server):
    def __init__(self, service: Service, settings: Settings, is_local: bool) -> None:
        """`is_local` is whether it will listen on loopback alone."""
        super().__init__(
            uvicorn.Config(
                _application(service, settings, is_local),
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

    async def stop(self) -> None:
        """Takes no more calls, and returns when those in flight have ended."""
        self.should_exit = True
        await self._serving

    def hang_up(self) -> None:
        self.force_exit = True
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def _application(service: Service, settings: Settings, is_local: bool) -> ASGIApp:
    calls = http_calls.application(service, settings.max_message_bytes)
    pages = _pages(service, settings)

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        if not scope["path"].startswith(_CALL_PREFIX):
            await pages(scope, receive, send)
        elif refusal := _refusal(scope, settings, is_local):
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


def _refusal(scope: Scope, settings: Settings, is_local: bool) -> Response | None:
    """Explains the mistakes that the protocol alone would answer with an empty body."""
    headers, path = MutableHeaders(scope=scope), scope["path"]
    if not is_origin_allowed(headers, settings.origins, is_local):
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
    given = headers["content-type"].partition(";")[0].strip().lower()
    taken = _STREAM_TYPES if _PATHS[path].is_stream else _UNARY_TYPES
    if given not in taken and not _GRPC_WEB_TYPE.fullmatch(given):
        cause = f"this call takes {', '.join(taken)} or gRPC-Web, not {quote(given)}"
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
            return _error_page(401, Code.UNAUTHENTICATED, str(error), http_calls.headers_for(error))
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
