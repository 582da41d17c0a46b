"""Calls to a server's gRPC port."""

import contextlib
import functools
from collections.abc import AsyncGenerator, Generator, Iterator
from typing import Any

import grpc
from google.protobuf.message import Message
from google.rpc import status_pb2

from blindhand.client.transport import Remote
from blindhand.core.status import ServiceError, from_status
from blindhand.engine.methods import METHODS, Method

_OPTIONS = (
    ("grpc.max_receive_message_length", 64 * 2**20),
    # By default a server that comes back may go unnoticed for two minutes.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
)


def _open(flavour: Any, remote: Remote) -> tuple[Any, dict[str, Any]]:
    """A channel of `grpc` or of `grpc.aio`, and a stub for each method."""
    is_local = remote.host.startswith(("127.", "localhost:", "[::1]"))
    options = (*_OPTIONS, ("grpc.enable_http_proxy", int(not is_local)))
    if remote.is_tls:
        credentials = grpc.ssl_channel_credentials(remote.trusted)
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


@contextlib.contextmanager
def _our_errors(remote: Remote) -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        failure: Any = error
        code, message = failure.code(), failure.details() or ""
        for key, value in failure.trailing_metadata() or ():
            if key == "grpc-status-details-bin":
                raise from_status(status_pb2.Status.FromString(value)) from None
        if "Failed parsing HTTP/2" in message:
            message = f"it does not speak gRPC; for the HTTP port, write http://{remote.host}"
        # A proxy resets the stream when its replica dies, which gRPC reports under other codes.
        if code == grpc.StatusCode.UNAVAILABLE or "RST_STREAM" in message:
            raise ServiceError("UNAVAILABLE", f"cannot reach {remote.host}: {message}") from None
        raise from_status(status_pb2.Status(code=code.value[0], message=message)) from None


class OverGrpc:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._channel, self._stubs = _open(grpc, remote)

    def call(self, method: Method, request: Message, timeout: float | None) -> Any:
        with _our_errors(self._remote):
            return self._stubs[method.name](request, timeout=timeout)

    def stream(self, method: Method, request: Message, timeout: float | None) -> Generator[Message]:
        responses = self._stubs[method.name](request, timeout=timeout)
        try:
            with _our_errors(self._remote):
                yield from responses
        finally:
            responses.cancel()

    def close(self) -> None:
        self._channel.close()


class AsyncOverGrpc:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._channel: Any = None

    def _start(self, method: Method, request: Message, timeout: float | None) -> Any:
        if self._channel is None:  # a channel belongs to the event loop that it was made in
            self._channel, self._stubs = _open(grpc.aio, self._remote)
        return self._stubs[method.name](request, timeout=timeout)

    async def call(self, method: Method, request: Message, timeout: float | None) -> Any:
        with _our_errors(self._remote):
            return await self._start(method, request, timeout)

    async def stream(
        self, method: Method, request: Message, timeout: float | None
    ) -> AsyncGenerator[Message]:
        responses = self._start(method, request, timeout)
        try:
            with _our_errors(self._remote):
                async for response in responses:
                    yield response
        finally:
            responses.cancel()

    async def close(self) -> None:
        if self._channel is not None:
            await self._channel.close()
