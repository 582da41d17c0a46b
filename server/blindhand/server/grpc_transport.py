"""gRPC, with the standard health and reflection services."""

import contextlib
from collections.abc import AsyncIterator
from typing import NoReturn

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from blindhand.core.errors import BlindhandError
from blindhand.core.status import to_status
from blindhand.engine.methods import METHODS, SERVICES, Method
from blindhand.server.service import REQUEST_ID_HEADER, Exchange, Service, request_id
from blindhand.server.settings import Settings, StartupError

Context = grpc.aio.ServicerContext[bytes, bytes]


class GrpcTransport:
    def __init__(self, service: Service, settings: Settings) -> None:
        self._settings = settings
        self._health = health.aio.HealthServicer()
        self._server = grpc.aio.server(
            options=[
                ("grpc.so_reuseport", 0),  # or a second server would share the port silently
                ("grpc.max_receive_message_length", settings.max_message_bytes),
                ("grpc.keepalive_time_ms", 60_000),  # finds callers that vanished mid-search
            ]
        )
        for name in SERVICES:
            methods = [method for method in METHODS.values() if method.service == name]
            handlers = {method.name: _handler(service, method) for method in methods}
            self._server.add_generic_rpc_handlers(
                [grpc.method_handlers_generic_handler(name, handlers)]
            )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        names = [*SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._server)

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
        await self._server.stop(grace)


def _handler(service: Service, method: Method) -> "grpc.RpcMethodHandler[bytes, bytes]":
    async def answer(body: bytes, context: Context) -> bytes:
        exchange = _exchange(method, body, context)
        try:
            return await service.answer(exchange)
        except BlindhandError as error:
            await _abort(context, exchange, error)

    async def stream(body: bytes, context: Context) -> AsyncIterator[bytes]:
        exchange = _exchange(method, body, context)
        context.add_done_callback(lambda _: exchange.call.stop.set())  # type: ignore[arg-type]
        try:
            async with contextlib.aclosing(service.stream(exchange)) as responses:
                async for response in responses:
                    yield response
        except BlindhandError as error:
            await _abort(context, exchange, error)

    if method.is_stream:
        return grpc.unary_stream_rpc_method_handler(stream)
    return grpc.unary_unary_rpc_method_handler(answer)


def _exchange(method: Method, body: bytes, context: Context) -> Exchange:
    headers = {key: str(value) for key, value in context.invocation_metadata() or ()}
    exchange = Exchange(
        method,
        "grpc",
        body,
        is_json=False,
        seconds_left=context.time_remaining(),
        authorization=headers.get("authorization", ""),
        id=request_id(headers.get(REQUEST_ID_HEADER, "")),
    )
    context.set_trailing_metadata(((REQUEST_ID_HEADER, exchange.id),))
    return exchange


async def _abort(context: Context, exchange: Exchange, error: BlindhandError) -> NoReturn:
    status = to_status(error)
    trailers = (
        (REQUEST_ID_HEADER, exchange.id),
        ("grpc-status-details-bin", status.SerializeToString()),
    )
    await context.abort(grpc.StatusCode[error.code], status.message, trailers)
