"""Pools that run jobs on this machine."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from blindhand.arena.child import Child, ChildDiedError
from blindhand.core.errors import FailedPreconditionError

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


class ProcessPool(Pool):
    def __init__(self, workers: int) -> None:
        self._children = [Child() for _ in range(workers)]
        self._idle = list(self._children)
        self._waiters = ThreadPoolExecutor(workers, "worker")

    def capacity(self) -> int:
        return 2 * len(self._children)

    def submit(self, job: Callable[[], T]) -> Future[T]:
        return self._waiters.submit(self._run, job)

    def close(self, tidy_up: Callable[[], None] | None) -> None:
        self._waiters.shutdown(wait=False, cancel_futures=True)
        for child in self._children:
            child.kill()
        self._waiters.shutdown()
        for child in self._children:
            child.close()

    def _run(self, job: Callable[[], T]) -> T:
        child = self._idle.pop()  # there is one for each thread
        try:
            return child.run(job)
        except ChildDiedError:
            raise FailedPreconditionError("a worker process died") from None
        finally:
            self._idle.append(child)
