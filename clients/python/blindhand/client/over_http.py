"""Calls to a server's HTTP port. To stop a search, a call hangs up."""

import asyncio
import contextlib
import math
import os
import ssl
import time
from collections.abc import AsyncGenerator, Generator, Iterator
from typing import Any, Generic, TypeVar

import httpx
from google.protobuf.message import Message

from blindhand.client.connect_protocol import ResponseReader, write_request
from blindhand.client.transport import Remote, is_loopback
from blindhand.core.errors import InvalidArgumentError
from blindhand.core.status import ServiceError
from blindhand.engine.methods import Method

Pool = TypeVar("Pool", httpx.Client, httpx.AsyncClient)

_SECONDS_TO_CONNECT = 30


class _Connections(Generic[Pool]):
    def __init__(self, remote: Remote, pool_type: type[Pool]) -> None:
        self._remote = remote
        self._url = f"{'https' if remote.is_tls else 'http'}://{remote.host}{remote.path}"
        self._pool_type: type[Pool] = pool_type
        self._pool: Pool = self._new_pool()

    def _new_pool(self) -> Pool:
        self._pid, remote = os.getpid(), self._remote
        return self._pool_type(
            headers=remote.headers,
            verify=_trust(remote),
            trust_env=not is_loopback(remote.host),
            follow_redirects=True,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=100),
        )

    def _own_pool(self) -> Pool:
        """After a fork, the parent's connections would cross its answers with ours."""
        if self._pid != os.getpid():
            self._pool = self._new_pool()
        return self._pool

    def _arguments(self, method: Method, request: Message, timeout: float | None) -> dict[str, Any]:
        if timeout is not None and timeout <= 0:
            raise TimeoutError
        headers, body = write_request(method, request, timeout)
        return {
            "method": "POST",
            "url": self._url + method.path,
            "headers": headers,
            "content": body,
            "timeout": httpx.Timeout(timeout, connect=timeout or _SECONDS_TO_CONNECT),
        }

    @contextlib.contextmanager
    def _our_errors(self, timeout: float | None) -> Iterator[None]:
        try:
            yield
        except (httpx.RequestError, httpx.InvalidURL, TimeoutError) as error:
            if timeout is not None and isinstance(error, httpx.TimeoutException | TimeoutError):
                raise ServiceError("DEADLINE_EXCEEDED", "the call's timeout passed") from None
            cause = f"cannot reach {self._remote.host}: {str(error) or type(error).__name__}"
            raise ServiceError("UNAVAILABLE", cause) from None


def _trust(remote: Remote) -> ssl.SSLContext:
    if not remote.is_tls:
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # trusts nobody, and is quick to make
    try:
        pem = remote.trusted and remote.trusted.decode("ascii", "ignore")
        return ssl.create_default_context(cadata=pem)
    except ssl.SSLError:
        raise InvalidArgumentError("ca_file", "holds no certificate as PEM") from None


class OverHttp(_Connections[httpx.Client]):
    def __init__(self, remote: Remote) -> None:
        super().__init__(remote, httpx.Client)

    def call(self, method: Method, request: Message, timeout: float | None) -> Any:
        [response] = self.stream(method, request, timeout)
        return response

    def stream(self, method: Method, request: Message, timeout: float | None) -> Generator[Message]:
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        with (
            self._our_errors(timeout),
            self._own_pool().stream(**self._arguments(method, request, timeout)) as response,
        ):
            reader = ResponseReader(method, response.status_code, response.headers)
            for piece in response.iter_bytes():
                if time.monotonic() > deadline:  # httpx times each read, not the whole
                    raise TimeoutError
                yield from reader.feed(piece)
            yield from reader.finish()

    def close(self) -> None:
        self._own_pool().close()


class AsyncOverHttp(_Connections[httpx.AsyncClient]):
    def __init__(self, remote: Remote) -> None:
        super().__init__(remote, httpx.AsyncClient)

    async def call(self, method: Method, request: Message, timeout: float | None) -> Any:
        [response] = [each async for each in self.stream(method, request, timeout)]
        return response

    async def stream(
        self, method: Method, request: Message, timeout: float | None
    ) -> AsyncGenerator[Message]:
        deadline = None if timeout is None else asyncio.get_running_loop().time() + timeout
        with self._our_errors(timeout):
            async with self._own_pool().stream(
                **self._arguments(method, request, timeout)
            ) as response:
                reader = ResponseReader(method, response.status_code, response.headers)
                pieces = response.aiter_bytes()
                while True:
                    async with asyncio.timeout_at(deadline):  # never around a yield
                        piece = await anext(pieces, None)
                    for message in reader.finish() if piece is None else reader.feed(piece):
                        yield message
                    if piece is None:
                        return

    async def close(self) -> None:
        await self._own_pool().aclose()
