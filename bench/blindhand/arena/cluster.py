"""A Dask cluster as a pool. The scheduler gives a lost worker's jobs to another."""

import contextlib
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any, TypeVar

import distributed

from blindhand.arena.pool import Pool
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError, quote
from blindhand.engine.call import ENGINE_VERSION

T = TypeVar("T")

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60
_SECONDS_BETWEEN_COUNTS = 2


class Cluster(Pool):
    def __init__(self, scheduler: str) -> None:
        self._client = _connect(scheduler)
        self._executor = self._client.get_executor(pure=False)
        self._threads, self._counted_at = 0, -float("inf")
        try:
            self._check_workers()
        except BaseException:
            self._client.close()
            raise

    def capacity(self) -> int:
        """Workers come and go, so they are counted again and again."""
        if time.monotonic() > self._counted_at + _SECONDS_BETWEEN_COUNTS:
            with contextlib.suppress(OSError):  # a lost scheduler is reported by `result`
                self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return 2 * max(1, self._threads)

    def submit(self, job: Callable[[], T]) -> Future[T]:
        if self._client.status != "running":
            raise FailedPreconditionError("lost the Dask scheduler")
        future: Future[T] = self._executor.submit(job)
        return future

    def result(self, future: Future[T]) -> T:
        try:
            return future.result()
        except CancelledError:
            raise FailedPreconditionError("lost the Dask scheduler") from None
        except distributed.KilledWorker:
            raise FailedPreconditionError("one job killed several Dask workers in turn") from None

    def close(self, tidy_up: Callable[[], None] | None) -> None:
        with self._client, contextlib.suppress(OSError):
            if self._client.status == "running":
                self._executor.shutdown(wait=False)
                if tidy_up:
                    self._client.run(tidy_up, on_error="ignore")

    def _check_workers(self) -> None:
        def installed_version() -> str:  # nested, so that it can be sent to a worker without us
            from importlib.metadata import version

            return version("blindhand")

        try:
            self._client.wait_for_workers(1, _SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise FailedPreconditionError("the Dask scheduler has no workers") from None
        for worker, found in self._client.run(installed_version, on_error="return").items():
            if found != ENGINE_VERSION:
                cause = f"needs blindhand {ENGINE_VERSION}, but answers {quote(str(found))}"
                raise FailedPreconditionError(f"the Dask worker at {worker} {cause}")


def _connect(scheduler: str) -> Any:
    if not scheduler.strip():  # Dask would start a cluster of its own
        raise InvalidArgumentError("scheduler", "expected an address such as tcp://HOST:8786")
    client_type: Any = distributed.Client
    try:
        return client_type(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        cause = f"no Dask scheduler at {quote(scheduler)}: {error}"
        raise FailedPreconditionError(cause) from None
