"""What an operator chooses."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from blindhand.core.errors import BlindhandError
from blindhand.engine.call import MAX_LIMITS


class StartupError(BlindhandError):
    """The server cannot start as it was asked to."""


def usable_cores() -> int:
    """The cores that this process may run on, or a container's quota if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
    except (OSError, ValueError):  # no cgroups, or a quota of "max"
        return cores or 1
    return min(cores or 1, -(-quota // period))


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
    tokens: Sequence[str] = field(default=(), repr=False)
    origins: Sequence[str] = ()
    tls_cert: Path | None = None
    tls_key: Path | None = None
    static_folder: Path | None = None
