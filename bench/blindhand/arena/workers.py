"""Where jobs run: in this process, on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import loky

from blindhand.arena.pool import Pool, ProcessPool
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError


@contextmanager
def open_pool(
    workers: int | None, scheduler: str | None, tidy_up: Callable[[], None] | None = None
) -> Iterator[Pool]:
    """With neither `workers` nor `scheduler`, a process for each core."""
    if workers is not None and scheduler is not None:
        raise InvalidArgumentError("workers", "a cluster has its own; give workers or a scheduler")
    if workers is not None and workers < 1:
        raise InvalidArgumentError("workers", f"must be at least 1, not {workers}")
    pool: Pool
    if scheduler is not None:
        pool = _join_cluster(scheduler)
    else:
        workers = workers or loky.cpu_count()  # which knows of affinity and of CPU quotas
        pool = Pool() if workers == 1 else ProcessPool(workers)
    try:
        yield pool
    finally:
        pool.close(tidy_up)


def _join_cluster(scheduler: str) -> Pool:
    try:
        from blindhand.arena.cluster import Cluster
    except ImportError:
        cause = "a cluster needs Dask: install blindhand's `cluster` extra"
        raise FailedPreconditionError(cause) from None
    return Cluster(scheduler)
