"""Calls to a server's HTTP port, in the Connect protocol."""

import contextlib
import math
from collections.abc import AsyncGenerator, Generator, Iterator
from typing import Any

import pyqwest
from connectrpc.client import ConnectClient, ConnectClientSync
from connectrpc.code import Code
from connectrpc.compat import google_protobuf_binary_codec
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from google.protobuf.message import Message
from google.rpc import code_pb2, status_pb2

from blindhand.client.transport import Remote
from blindhand.core.status import from_status
from blindhand.engine.methods import Method


def _options(remote: Remote) -> dict[str, Any]:
    return {
        "address": f"{'https' if remote.is_tls else 'http'}://{remote.host}{remote.path}",
        "codec": google_protobuf_binary_codec(),
        "send_compression": None,
        "read_max_bytes": 64 * 2**20,
    }


def _trust(remote: Remote) -> dict[str, Any]:
    return {"tls_ca_cert": remote.trusted, "tls_include_system_certs": remote.trusted is None}


def _arguments(
    remote: Remote, method: Method, request: Message, timeout: float | None
) -> dict[str, Any]:
    return {
        "request": request,
        "method": MethodInfo(
            name=method.name,
            service_name=method.service,
            input=method.request_type,
            output=method.response_type,
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=StreamType.SERVER_STREAM if method.is_stream else StreamType.UNARY,
        ),
        "headers": remote.headers,
        "timeout_ms": None if timeout is None else max(1, math.floor(1000 * timeout)),
    }


@contextlib.contextmanager
def _our_errors(remote: Remote) -> Iterator[None]:
    try:
        yield
    except ConnectError as error:
        name = "CANCELLED" if error.code == Code.CANCELED else error.code.name
        status = status_pb2.Status(code=code_pb2.Code.Value(name), message=error.message)
        if error.code == Code.UNAVAILABLE:
            status.message = f"cannot reach {remote.host}: {error.message}"
        for detail in error.details:
            url = f"type.googleapis.com/{detail.type_name}"
            status.details.add(type_url=url, value=detail.message_bytes)
        raise from_status(status) from None


class OverHttp:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._connections = pyqwest.SyncHTTPTransport(**_trust(remote))
        http = pyqwest.SyncClient(self._connections)
        self._client = ConnectClientSync(http_client=http, **_options(remote))

    def call(self, method: Method, request: Message, timeout: float | None) -> Any:
        with _our_errors(self._remote):
            return self._client.execute_unary(**_arguments(self._remote, method, request, timeout))

    def stream(self, method: Method, request: Message, timeout: float | None) -> Generator[Message]:
        arguments = _arguments(self._remote, method, request, timeout)
        with _our_errors(self._remote):
            yield from self._client.execute_server_stream(**arguments)

    def close(self) -> None:
        self._client.close()
        self._connections.close()


class AsyncOverHttp:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._connections = pyqwest.HTTPTransport(**_trust(remote))
        http = pyqwest.Client(self._connections)
        self._client = ConnectClient(http_client=http, **_options(remote))

    async def call(self, method: Method, request: Message, timeout: float | None) -> Any:
        arguments = _arguments(self._remote, method, request, timeout)
        with _our_errors(self._remote):
            return await self._client.execute_unary(**arguments)

    async def stream(
        self, method: Method, request: Message, timeout: float | None
    ) -> AsyncGenerator[Message]:
        arguments = _arguments(self._remote, method, request, timeout)
        with _our_errors(self._remote):
            responses: Any = self._client.execute_server_stream(**arguments)
            async with contextlib.aclosing(responses):
                async for response in responses:
                    yield response

    async def close(self) -> None:
        await self._client.close()
        await self._connections.aclose()
