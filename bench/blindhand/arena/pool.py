"""Where jobs run: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from blindhand.games.errors import FailedPreconditionError, InvalidArgumentError

T = TypeVar("T")


class Pool:
    """The simplest pool, which runs each job at once in the calling thread."""

    def capacity(self) -> int:
        """How many jobs to have under way, so that no worker waits for its next."""
        return 1

    def submit(self, job: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(job())
        return future

    def result(self, future: Future[T]) -> T:
        return future.result()

    def map(self, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
        """The jobs' results, in order."""
        running: deque[Future[T]] = deque()
        for job in jobs:
            running.append(self.submit(job))
            while running and running[0].done():
                yield self.result(running.popleft())
        yield from map(self.result, running)

    def close(self, tidy_up: Callable[[], None] | None) -> None:
        """Drops unfinished jobs. Workers that outlive the pool call `tidy_up`."""
        if tidy_up:
            tidy_up()


class _Processes(Pool):
    def __init__(self, workers: int) -> None:
        self._workers = workers
        context = multiprocessing.get_context("spawn")  # gRPC does not survive a fork
        self._lifeline, self._our_end = context.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(
            workers, context, _start_worker, (self._lifeline.poll,)
        )

    def capacity(self) -> int:
        return 2 * self._workers

    def submit(self, job: Callable[[], T]) -> Future[T]:
        try:
            return self._executor.submit(job)
        except BrokenExecutor:
            raise FailedPreconditionError(_WORKER_DIED) from None

    def result(self, future: Future[T]) -> T:
        try:
            return future.result()
        except BrokenExecutor:
            raise FailedPreconditionError(_WORKER_DIED) from None

    def close(self, tidy_up: Callable[[], None] | None) -> None:
        self._our_end.close()
        self._executor.shutdown()
        self._lifeline.close()


_WORKER_DIED = (
    "a worker process died; it may have been killed, or started by a script that lacks "
    "`if __name__ == '__main__':`"
)


def _start_worker(wait_for_parent: Callable[[None], object]) -> None:
    """Makes the worker exit when its pool is closed or its parent is killed, even in mid-job."""

    def exit_with_parent() -> None:
        wait_for_parent(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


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
        workers = workers or _cores()
        pool = Pool() if workers == 1 else _Processes(workers)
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


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
