"""Who may call: bearer tokens, and the pages that a browser may call from."""

import hashlib
import hmac
import ipaddress
from collections.abc import Mapping, Sequence

from blindhand.core.status import ServiceError


class Tokens:
    """With none, everyone is let in."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self._digests = [_digest(token) for token in tokens]

    def check(self, authorization: str) -> None:
        if not self._digests:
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


def is_origin_allowed(headers: Mapping[str, str], allowed: Sequence[str]) -> bool:
    """Lets in programs, which name no origin, the server's own pages, and those listed."""
    origin = headers.get("origin", "").lower()
    return (
        not origin
        or origin in allowed
        or "*" in allowed
        or headers.get("sec-fetch-site") == "same-origin"
        or origin.partition("://")[2] == headers.get("host", "").lower()
    )


def danger_of_exposure(address: str, *, has_token: bool, has_tls: bool) -> str:
    """A warning about listening on that IP address, or nothing."""
    if ipaddress.ip_address(address).is_loopback or (has_token and has_tls):
        return ""
    if not has_token:
        return f"open on {address} without a token: anyone may use it; see --token-file"
    return f"open on {address} without TLS: tokens and hands travel unencrypted; see --tls-cert"
