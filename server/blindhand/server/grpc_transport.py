"""gRPC, with the standard health and reflection services."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Any, NoReturn
from urllib.parse import unquote

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2

from blindhand.core.errors import BlindhandError
from blindhand.core.status import to_status
from blindhand.engine.methods import METHODS, SERVICES, Method
from blindhand.server.service import REQUEST_ID_HEADER, Exchange, Service, request_id
from blindhand.server.settings import Settings, StartupError

Context = grpc.aio.ServicerContext[bytes, bytes]


class GrpcTransport:
    def __init__(self, service: Service, settings: Settings) -> None:
        self._settings = settings
        self._health = _Health()
        self._server = grpc.aio.server(
            options=[
                ("grpc.so_reuseport", 0),  # or a second server would share the port silently
                ("grpc.max_receive_message_length", settings.max_message_bytes),
                ("grpc.keepalive_time_ms", 60_000),  # finds callers that vanished mid-search
                # Callers may do the same as often as they like.
                ("grpc.keepalive_permit_without_calls", 1),
                ("grpc.http2.max_ping_strikes", 0),
            ]
        )
        self._server.add_generic_rpc_handlers([_Calls(service)])
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        names = [*SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME]
        self._server.add_generic_rpc_handlers(_reflection(names))

    async def start(self, address: str) -> int:
        """Listens on host:port, and says which port that is."""
        cert, key = self._settings.tls_cert, self._settings.tls_key
        try:
            if cert and key:
                credentials = grpc.ssl_server_credentials([(key.read_bytes(), cert.read_bytes())])
                port = self._server.add_secure_port(address, credentials)
            else:
                port = self._server.add_insecure_port(address)
        except RuntimeError:
            raise StartupError(f"cannot serve gRPC on {address}") from None
        for name in SERVICES:
            await self._health.set(name, health_pb2.HealthCheckResponse.SERVING)
        await self._server.start()
        return port

    async def report_draining(self) -> None:
        await self._health.enter_graceful_shutdown()

    async def stop(self, grace: float) -> None:
        self._health.is_closing.set()
        await self._server.stop(grace)


def _reflection(names: list[str]) -> list[grpc.GenericRpcHandler]:
    """grpcio has only `v1alpha`, whose messages `v1` took over unchanged."""
    method: grpc.RpcMethodHandler[Any, Any] = grpc.stream_stream_rpc_method_handler(
        reflection.aio.ReflectionServicer(names).ServerReflectionInfo,
        reflection_pb2.ServerReflectionRequest.FromString,
        reflection_pb2.ServerReflectionResponse.SerializeToString,
    )
    services = (reflection.SERVICE_NAME, "grpc.reflection.v1.ServerReflection")
    return [
        grpc.method_handlers_generic_handler(each, {"ServerReflectionInfo": method})
        for each in services
    ]


class _Health(health.aio.HealthServicer):  # type: ignore[misc]
    """Ends its watches, which a stop would otherwise wait for."""

    def __init__(self) -> None:
        super().__init__()
        self.is_closing = asyncio.Event()

    async def Watch(self, request: Any, context: Any) -> None:  # noqa: N802
        watching = asyncio.create_task(super().Watch(request, context))
        try:
            await self.is_closing.wait()
            await asyncio.wait([watching], timeout=0.05)  # for it to say NOT_SERVING
        finally:
            watching.cancel()


class _Calls(grpc.GenericRpcHandler):
    """Checks a call's token as its headers arrive, before its message is read or inflated."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._methods = {each.path: (each, _handler(service, each)) for each in METHODS.values()}

    def service(self, details: grpc.HandlerCallDetails) -> "grpc.RpcMethodHandler[Any, Any] | None":
        if details.method not in self._methods:
            return None
        method, handler = self._methods[details.method]
        if not self._service.tokens.are_needed:
            return handler
        headers = dict(details.invocation_metadata or ())
        try:
            self._service.tokens.check(str(headers.get("authorization", "")))
        except BlindhandError as error:
            exchange = Exchange(method, "grpc", request_id(str(headers.get(REQUEST_ID_HEADER, ""))))
            self._service.turn_away(exchange, error)
            return _refusing(exchange, error)
        return handler


def _refusing(exchange: Exchange, error: BlindhandError) -> "grpc.RpcMethodHandler[Any, Any]":
    async def refuse(unread: object, context: Context) -> None:
        await _abort(context, exchange, error)

    return grpc.stream_unary_rpc_method_handler(refuse)


def _handler(service: Service, method: Method) -> "grpc.RpcMethodHandler[bytes, bytes]":
    async def answer(body: bytes, context: Context) -> bytes:
        exchange = _exchange(service, method, body, context)
        try:
            return await service.answer(exchange)
        except BlindhandError as error:
            await _abort(context, exchange, error)

    async def stream(body: bytes, context: Context) -> AsyncIterator[bytes]:
        exchange = _exchange(service, method, body, context)
        context.add_done_callback(lambda _: exchange.stop())  # type: ignore[arg-type]
        try:
            async with contextlib.aclosing(service.stream(exchange)) as responses:
                async for response in responses:
                    yield response
        except BlindhandError as error:
            await _abort(context, exchange, error)

    if method.is_stream:
        return grpc.unary_stream_rpc_method_handler(stream)
    return grpc.unary_unary_rpc_method_handler(answer)


def _exchange(service: Service, method: Method, body: bytes, context: Context) -> Exchange:
    metadata = [(key, str(value)) for key, value in context.invocation_metadata() or ()]
    headers, callers = dict(metadata), service.callers
    id_ = request_id(headers.get(REQUEST_ID_HEADER, ""))
    exchange = Exchange(method, "grpc", id_, body, seconds_left=context.time_remaining())
    if callers.are_counted:
        named = [value for key, value in metadata if key == callers.header]
        address = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
        exchange.caller = callers.name(named, headers.get("authorization", ""), address)
    context.set_trailing_metadata(((REQUEST_ID_HEADER, exchange.id),))
    return exchange


async def _abort(context: Context, exchange: Exchange, error: BlindhandError) -> NoReturn:
    status = to_status(error)
    trailers = (
        (REQUEST_ID_HEADER, exchange.id),
        ("grpc-status-details-bin", status.SerializeToString()),
    )
    await context.abort(grpc.StatusCode[error.code], status.message, trailers)
