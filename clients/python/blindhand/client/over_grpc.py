"""Calls to a server's gRPC port."""

import contextlib
import functools
from collections.abc import AsyncGenerator, Generator, Iterator
from typing import Any

import grpc
from google.protobuf.message import Message
from google.rpc import status_pb2

from blindhand.client.per_loop import PerLoop
from blindhand.client.transport import MAX_RESPONSE_BYTES, Remote, is_loopback
from blindhand.client.trust import system_roots
from blindhand.core.status import ServiceError, from_status
from blindhand.engine.methods import METHODS, Method

_OPTIONS = (
    ("grpc.max_receive_message_length", MAX_RESPONSE_BYTES),
    # By default a server that comes back may go unnoticed for two minutes.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
)
# Without the details that a server's own errors have, these mean a broken connection: a proxy
# resets the stream when its replica dies.
_BROKEN = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.INTERNAL, grpc.StatusCode.CANCELLED)
_PLAIN_ADVICE = "an HTTP port needs http://, and TLS grpcs://"
_TLS_ADVICE = "a certificate that the system does not trust needs ca_file"


def _open(flavour: Any, remote: Remote) -> tuple[Any, dict[str, Any]]:
    """A channel of `grpc` or of `grpc.aio`, and a stub for each method."""
    options = (*_OPTIONS, ("grpc.enable_http_proxy", int(not is_loopback(remote.host))))
    if remote.is_tls:
        credentials = grpc.ssl_channel_credentials(remote.trusted or system_roots() or None)
        channel = flavour.secure_channel(f"dns:///{remote.host}", credentials, options)
    else:
        channel = flavour.insecure_channel(f"dns:///{remote.host}", options)
    stubs = {}
    for method in METHODS.values():
        stub = (channel.unary_stream if method.is_stream else channel.unary_unary)(
            method.path, method.request_type.SerializeToString, method.response_type.FromString
        )
        stubs[method.name] = functools.partial(stub, metadata=tuple(remote.headers.items()))
    return channel, stubs


class _Connection:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._is_closed = False

    @contextlib.contextmanager
    def _our_errors(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            failure: Any = error
            code, message = failure.code(), failure.details() or ""
            for key, value in failure.trailing_metadata() or ():
                if key == "grpc-status-details-bin":
                    raise from_status(status_pb2.Status.FromString(value)) from None
            if code in _BROKEN and not self._is_closed:
                advice = _TLS_ADVICE if self._remote.is_tls else _PLAIN_ADVICE
                cause = f"cannot reach {self._remote.host} by gRPC ({advice})"
                raise ServiceError("UNAVAILABLE", f"{cause}: {message}") from None
            raise from_status(status_pb2.Status(code=code.value[0], message=message)) from None


class OverGrpc(_Connection):
    def __init__(self, remote: Remote) -> None:
        super().__init__(remote)
        self._channel, self._stubs = _open(grpc, remote)

    def call(self, method: Method, request: Message, timeout: float | None) -> Any:
        with self._our_errors():
            return self._stubs[method.name](request, timeout=timeout)

    def stream(self, method: Method, request: Message, timeout: float | None) -> Generator[Message]:
        responses = self._stubs[method.name](request, timeout=timeout)
        try:
            with self._our_errors():
                yield from responses
        finally:
            responses.cancel()

    def close(self) -> None:
        self._is_closed = True
        self._channel.close()


class AsyncOverGrpc(_Connection):
    def __init__(self, remote: Remote) -> None:
        super().__init__(remote)
        self._opened = PerLoop(functools.partial(_open, grpc.aio, remote))

    def _start(self, method: Method, request: Message, timeout: float | None) -> Any:
        _, stubs = self._opened.get()
        return stubs[method.name](request, timeout=timeout)

    async def call(self, method: Method, request: Message, timeout: float | None) -> Any:
        with self._our_errors():
            return await self._start(method, request, timeout)

    async def stream(
        self, method: Method, request: Message, timeout: float | None
    ) -> AsyncGenerator[Message]:
        responses = self._start(method, request, timeout)
        try:
            with self._our_errors():
                async for response in responses:
                    yield response
        finally:
            responses.cancel()

    async def close(self) -> None:
        self._is_closed = True
        channel, _ = self._opened.get()
        await channel.close()
