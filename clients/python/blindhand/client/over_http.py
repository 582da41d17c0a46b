"""Calls to a server's HTTP port. To stop a search, a call hangs up."""

import asyncio
import contextlib
import math
import os
import ssl
import time
import urllib.request
from collections.abc import AsyncGenerator, Generator, Iterator
from typing import Any, TypeVar

import httpx
from google.protobuf.message import Message
from socksio import SOCKSError

from blindhand.client.connect_protocol import ResponseReader, write_request
from blindhand.client.per_loop import PerLoop
from blindhand.client.transport import Remote, host_name, is_loopback
from blindhand.client.trust import tls_context
from blindhand.core.errors import InvalidArgumentError
from blindhand.core.status import ServiceError
from blindhand.engine.methods import Method

Pool = TypeVar("Pool", httpx.Client, httpx.AsyncClient)

_SECONDS_TO_CONNECT = 30


class _Connections:
    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._url = f"{'https' if remote.is_tls else 'http'}://{remote.host}{remote.path}"
        self._proxy = _proxy_for(remote)

    def _new_pool(self, pool_type: type[Pool]) -> Pool:
        """It follows no redirect, which would send the cards on to an address that nobody chose."""
        remote = self._remote
        return pool_type(
            headers=remote.headers,
            # Without TLS, one that trusts nobody will do, and is quick to make.
            verify=tls_context(remote.trusted)
            if remote.is_tls
            else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            proxy=self._proxy,
            trust_env=False,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=100),
        )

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
        except (httpx.RequestError, httpx.InvalidURL, SOCKSError, TimeoutError) as error:
            if timeout is not None and isinstance(error, httpx.TimeoutException | TimeoutError):
                raise ServiceError("DEADLINE_EXCEEDED", "the call's timeout passed") from None
            cause = f"cannot reach {self._remote.host}: {str(error) or type(error).__name__}"
            raise ServiceError("UNAVAILABLE", cause) from None


def _proxy_for(remote: Remote) -> httpx.Proxy | None:
    """Reads the proxy variables. httpx's own reading fails on ones that do not even apply."""
    proxies = urllib.request.getproxies()
    kind = "https" if remote.is_tls else "http"
    kind = kind if kind in proxies else "all"
    names = (remote.host, host_name(remote.host))
    if (
        kind not in proxies
        or is_loopback(remote.host)
        or any(map(urllib.request.proxy_bypass, names))
    ):
        return None
    address = proxies[kind]
    try:
        return httpx.Proxy(address if "://" in address else f"http://{address}")
    except (ValueError, httpx.InvalidURL):  # its message may quote a password
        cause = "is not the address of an http, https or socks5 proxy"
        raise InvalidArgumentError(f"{kind.upper()}_PROXY", cause) from None


class OverHttp(_Connections):
    def __init__(self, remote: Remote) -> None:
        super().__init__(remote)
        self._pid, self._pool = os.getpid(), self._new_pool(httpx.Client)

    def _own_pool(self) -> httpx.Client:
        """After a fork, the parent's connections would cross its answers with ours."""
        if self._pid != os.getpid():
            self._pid, self._pool = os.getpid(), self._new_pool(httpx.Client)
        return self._pool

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


class AsyncOverHttp(_Connections):
    def __init__(self, remote: Remote) -> None:
        super().__init__(remote)
        self._pools = PerLoop(lambda: self._new_pool(httpx.AsyncClient))

    async def call(self, method: Method, request: Message, timeout: float | None) -> Any:
        [response] = [each async for each in self.stream(method, request, timeout)]
        return response

    async def stream(
        self, method: Method, request: Message, timeout: float | None
    ) -> AsyncGenerator[Message]:
        deadline = None if timeout is None else asyncio.get_running_loop().time() + timeout
        with self._our_errors(timeout):
            async with self._pools.get().stream(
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
        await self._pools.get().aclose()
