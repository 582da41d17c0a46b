"""Who runs now, who waits and who is turned away. All of it happens on the event loop.

Calls run in three lanes, each with its own workers and queue, so that neither a referee call nor
an ordinary move ever waits for a review or a very long search.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from blindhand.core.status import ServiceError
from blindhand.engine.call import Call
from blindhand.v1 import bot_pb2

T = TypeVar("T")

LONG_MS = 2_000
LONG_PLAYOUTS = 100_000

_QUICK_WORKERS = 2  # their work holds the GIL; the second keeps one big request from blocking all
_QUICK_QUEUE = 256
_BYTES_A_PLACE = 128 * 1024
_NOTICEABLE_WAIT = 0.1  # as a share of the time limit


@dataclass(eq=False)
class _Waiter:
    cores: int
    places: int
    turn: "asyncio.Future[bool]"


class Lane:
    """Workers, and a first-come queue for them."""

    def __init__(self, name: str, workers: int, places: int) -> None:
        self.name = name
        self.workers = workers
        self.busy = 0
        self._places = places
        self._queue: deque[_Waiter] = deque()
        self._threads = ThreadPoolExecutor(workers, name)
        self._usual_seconds = 0.05

    @property
    def waiting(self) -> int:
        return len(self._queue)

    async def enter(self, cores: int, size: int, give_up_at: float) -> bool:
        """Takes `cores` workers, or says that its time came first. Raises if the queue is full.

        A large message takes several places in the queue, which bounds the queue's memory.
        """
        if not self._queue and self.busy + cores <= self.workers:
            self.busy += cores
            return True
        places = max(1, min(self._places, size // _BYTES_A_PLACE))
        if places + sum(waiter.places for waiter in self._queue) > self._places:
            raise self.refusal()
        loop = asyncio.get_running_loop()
        waiter = _Waiter(cores, places, loop.create_future())
        self._queue.append(waiter)
        patience = min(give_up_at - time.monotonic(), 24 * 3600)
        timer = loop.call_later(patience, self._withdraw, waiter)
        try:
            return await asyncio.shield(waiter.turn)
        except asyncio.CancelledError:
            self._withdraw(waiter)
            if waiter.turn.result():  # its turn came in the same instant
                self._leave(cores)
            raise
        finally:
            timer.cancel()

    def run(self, cores: int, work: Callable[[], T]) -> "asyncio.Future[T]":
        """Runs work that has entered. Its workers are free when it ends, and not on a cancel."""
        loop, start = asyncio.get_running_loop(), time.monotonic()
        outcome: asyncio.Future[T] = loop.create_future()

        def finish(settle: Callable[[Any], None], value: object) -> None:
            self._usual_seconds += (time.monotonic() - start - self._usual_seconds) / 8
            self._leave(cores)
            if not outcome.cancelled():
                settle(value)

        def work_and_report() -> None:
            try:
                loop.call_soon_threadsafe(finish, outcome.set_result, work())
            except Exception as error:
                loop.call_soon_threadsafe(finish, outcome.set_exception, error)

        self._threads.submit(work_and_report)
        return outcome

    def refusal(self) -> ServiceError:
        backlog = self._usual_seconds * (1 + self.waiting) / self.workers
        delay = round(min(max(backlog, 0.05), 5.0), 3)
        message = f"the server is busy; try again in {delay:g} s"
        return ServiceError("RESOURCE_EXHAUSTED", message, delay)

    def close(self) -> None:
        self._threads.shutdown()

    def _withdraw(self, waiter: _Waiter) -> None:
        if not waiter.turn.done():
            self._queue.remove(waiter)
            waiter.turn.set_result(False)
            self._leave(0)  # it may have held up calls that need fewer cores

    def _leave(self, cores: int) -> None:
        self.busy -= cores
        while self._queue and self.busy + self._queue[0].cores <= self.workers:
            waiter = self._queue.popleft()
            self.busy += waiter.cores
            waiter.turn.set_result(True)


class Admission:
    def __init__(self, workers: int, queue: int) -> None:
        self._quick = Lane("quick", _QUICK_WORKERS, _QUICK_QUEUE)
        self._search = Lane("search", workers, queue)
        self._long = Lane("long", workers, queue)
        self.lanes = (self._quick, self._search, self._long)

    async def run_quick(self, call: Call, size: int, work: Callable[[], T]) -> T:
        """For work that does not search. `size` is that of its message."""
        just_in_time = call.deadline - 0.05 * min(call.deadline - call.arrival, 10)
        if not await self._quick.enter(1, size, just_in_time):
            raise self._quick.refusal()
        return await self._quick.run(1, work)

    async def run_search(
        self, call: Call, size: int, limits: bot_pb2.Limits, work: Callable[[], T]
    ) -> T:
        """For one search. If its time runs out in the queue, it answers from the prior alone."""
        lane = self._long if _may_be_long(limits) else self._search
        cores = min(limits.threads or 1, lane.workers)
        if not await lane.enter(cores, size, call.answer_by(limits)):
            call.is_hurried = True
            return await self.run_quick(call, size, work)
        if limits.time_ms:
            _share_time(call, limits.time_ms / 1000, lane)
        return await lane.run(cores, work)

    async def run_review(
        self, call: Call, size: int, limits: bot_pb2.Limits, work: Callable[[], T]
    ) -> T:
        """For many searches in a row, which cannot be answered without time."""
        cores = min(limits.threads or 1, self._long.workers)
        if not await self._long.enter(cores, size, call.answer_by(bot_pb2.Limits())):
            raise self._long.refusal()
        return await self._long.run(cores, work)

    def close(self) -> None:
        for lane in self.lanes:
            lane.close()


def _may_be_long(limits: bot_pb2.Limits) -> bool:
    if limits.time_ms:
        return limits.time_ms > LONG_MS and (limits.playouts or math.inf) > LONG_PLAYOUTS
    return limits.playouts > LONG_PLAYOUTS


def _share_time(call: Call, seconds: float, lane: Lane) -> None:
    """Shares what is left of a time limit with the calls that are waiting behind it."""
    waited = min(1.0, (time.monotonic() - call.arrival) / seconds)
    call.is_hurried = call.is_hurried or (waited > _NOTICEABLE_WAIT and waited * seconds > 0.002)
    if lane.waiting:
        call.time_share = waited + (1 - waited) * lane.workers / (lane.workers + lane.waiting)
