"""What carries a call, and the choice of one by its address."""

import ipaddress
import os
import re
from collections.abc import AsyncGenerator, Generator
from dataclasses import dataclass, field
from typing import Any, Protocol

from google.protobuf.message import Message

from blindhand.client.trust import read_ca_file
from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.engine.methods import Method

MAX_RESPONSE_BYTES = 64 * 2**20

_ADDRESS = re.compile(
    r"(?:(grpcs?|https?)://)?((?:\[[0-9a-f:.]+\]|[\w.-]+)(?::\d{1,5})?)(/\S*)?", re.I
)


def host_name(address: str) -> str:
    """Gives an address less its port, and an IPv6 address less its brackets."""
    return re.sub(r":\d+$", "", address).strip("[]").lower().removesuffix(".")


def is_loopback(address: str) -> bool:
    """Whether a host, with or without its port, is this machine, and so is not for a proxy."""
    host = host_name(address)
    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return ip.is_loopback or ip.is_unspecified


class Transport(Protocol):
    """Raises BlindhandError. Closing a stream cancels its call."""

    def call(self, method: Method, request: Message, timeout: float | None) -> Any: ...
    def stream(self, method: Method, request: Message, timeout: float | None) -> Generator[Any]: ...
    def close(self) -> None: ...


class AsyncTransport(Protocol):
    async def call(self, method: Method, request: Message, timeout: float | None) -> Any: ...
    def stream(
        self, method: Method, request: Message, timeout: float | None
    ) -> AsyncGenerator[Any]: ...
    async def close(self) -> None: ...


@dataclass(frozen=True)
class Remote:
    """A server, and what it takes to talk to it."""

    is_http: bool
    is_tls: bool
    host: str
    path: str
    trusted: bytes | None
    """Certificates in place of the system's."""

    headers: dict[str, str] = field(repr=False)

    @classmethod
    def at(
        cls, address: str, token: str | None, ca_file: str | os.PathLike[str] | None
    ) -> "Remote":
        if (parts := _ADDRESS.fullmatch(address.strip())) is None:
            cause = f"expected host:port, or a grpcs, http or https URL, not {quote(address)}"
            raise InvalidArgumentError("server", cause)
        token = (token or "").strip()
        if not (token.isascii() and token.isprintable()):
            raise InvalidArgumentError("token", "must be one line of ASCII")
        scheme = (parts[1] or ("grpcs" if ca_file else "grpc")).lower()
        return cls(
            is_http=scheme.startswith("http"),
            is_tls=scheme.endswith("s"),
            host=parts[2],
            path=(parts[3] or "").rstrip("/"),
            trusted=read_ca_file(ca_file) if ca_file else None,
            headers={"authorization": f"Bearer {token}"} if token else {},
        )
