"""What an operator chooses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import loky

from blindhand.core.errors import BlindhandError
from blindhand.engine.call import MAX_LIMITS


class StartupError(BlindhandError):
    """The server cannot start as it was asked to."""


def usable_cores() -> int:
    """The cores that this process may run on, or a container's quota if that is less."""
    return int(loky.cpu_count())


@dataclass(frozen=True)
class Settings:
    """Each field is explained by its flag in `blindhand serve --help`."""

    host: str
    grpc_port: int
    http_port: int
    workers: int
    queue: int
    max_message_bytes: int
    drain_delay: float
    drain_grace: float
    max_limits: Mapping[str, int] = field(default_factory=MAX_LIMITS.copy)
    max_step_ms: int = 5000
    worker_memory_mb: int = 1000
    max_calls_per_caller: int | None = None
    caller_header: str | None = None
    tokens: Sequence[str] = field(default=(), repr=False)
    origins: Sequence[str] = ()
    tls_cert: Path | None = None
    tls_key: Path | None = None
    static_folder: Path | None = None
