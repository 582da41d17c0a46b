"""Who may call: bearer tokens, and the pages that a browser may call from."""

import hashlib
import hmac
import ipaddress
import re
from collections.abc import Mapping, Sequence

from blindhand.core.status import ServiceError
from blindhand.server.settings import Settings

_UNOWNED_HOST = re.compile(r"(([a-z0-9-]+\.)*localhost\.?|[0-9.]+|\[[0-9a-f:.]+\])(:[0-9]+)?")


class Tokens:
    """With none, everyone is let in."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.are_needed = bool(tokens)
        self._digests = [_digest(token) for token in tokens]

    def check(self, authorization: str) -> None:
        if not self.are_needed:
            return
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer":
            cause = (
                "this server needs 'authorization: Bearer <token>' (the CLI sends BLINDHAND_TOKEN)"
            )
            raise ServiceError("UNAUTHENTICATED", cause)
        given = _digest(token.strip())
        if not any(hmac.compare_digest(given, digest) for digest in self._digests):
            raise ServiceError("UNAUTHENTICATED", "this server does not know that token")


def _digest(token: str) -> bytes:
    """Digests are all of one length, so comparing them tells nothing of a token's."""
    return hashlib.sha256(token.encode(errors="replace")).digest()


class Callers:
    """Tells callers apart, for --max-calls-per-caller."""

    def __init__(self, settings: Settings) -> None:
        self.are_counted = settings.max_calls_per_caller is not None
        self.header = (settings.caller_header or "").lower()
        self._has_tokens = bool(settings.tokens)

    def name(self, header_values: Sequence[str], authorization: str, address: str) -> str:
        """By what the nearest proxy added to the header, or else by token, or else by address."""
        if header_values:
            return header_values[-1].rpartition(",")[2].strip()
        return authorization.strip().partition(" ")[2].strip() if self._has_tokens else address


def is_origin_allowed(headers: Mapping[str, str], allowed: Sequence[str], is_local: bool) -> bool:
    """Lets in programs, which name no origin, the server's own pages, and those listed.

    Any site can make its own name lead to loopback (DNS rebinding). So a server that listens only
    there takes a page for its own only under a name that no site can have.
    """
    origin, host = headers.get("origin", "").lower(), headers.get("host", "").lower()
    if not origin or origin in allowed or "*" in allowed:
        return True
    is_same = headers.get("sec-fetch-site") == "same-origin" or origin.partition("://")[2] == host
    return is_same and (not is_local or _UNOWNED_HOST.fullmatch(host) is not None)


def danger_of_exposure(address: str, *, has_token: bool, has_tls: bool) -> str:
    """A warning about listening on that IP address, or nothing."""
    if ipaddress.ip_address(address).is_loopback or (has_token and has_tls):
        return ""
    if not has_token:
        return f"open on {address} without a token: anyone may use it; see --token-file"
    return f"open on {address} without TLS: tokens and hands travel unencrypted; see --tls-cert"
