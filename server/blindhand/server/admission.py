"""Who runs now, who waits and who is turned away. All of it happens on the event loop.

Calls run in four lanes, each with its own share of the workers and its own queue, so that neither
a referee call nor an ordinary move ever waits for a review, a very long search or a huge request.
"""

import asyncio
import math
import time
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from blindhand.core.status import ServiceError
from blindhand.engine.call import Call
from blindhand.v1 import bot_pb2

LONG_MS = 2_000
LONG_PLAYOUTS = 100_000

_QUICK_WORKERS = 2  # at least; the second keeps one slow request from blocking all
_QUICK_QUEUE = 256
_BYTES_A_PLACE = 128 * 1024
_NOTICEABLE_WAIT = 0.1  # as a share of the time limit
# A busy server refuses a search that it cannot give this share of its time. Without a floor, a
# full queue would leave every call too little time to try each move once, and none would succeed.
_LEAST_TIME_SHARE = 0.25
# A fifth of a core that ordinary moves want too. With less, a busy machine would make it late.
_BACKGROUND_NICENESS = 6


class Claim(NamedTuple):
    """What admission knows of a request, apart from its limits."""

    call: Call
    caller: str
    size: int
    is_large: bool


@dataclass(eq=False)
class Grant:
    """Leave to run. Release it when the work has ended, which may be after a cancel."""

    lane: "Lane"
    caller: str
    cores: int
    niceness: int
    start: float = field(default_factory=time.monotonic)

    def release(self) -> None:
        self.lane.leave(self)


@dataclass(eq=False)
class _Waiter:
    grant: Grant
    places: int
    turn: "asyncio.Future[bool]"


class Lane:
    """Workers, and a first-come queue for them. A caller may have `quota` calls in it."""

    def __init__(
        self, name: str, workers: int, places: int, quota: int | None = None, niceness: int = 0
    ) -> None:
        self.name = name
        self.workers = workers
        self.busy = 0
        self._free_places = self._places = places
        self._quota = quota
        self._niceness = niceness
        self._held = Counter[str]()
        self._queue: deque[_Waiter] = deque()
        self._usual_seconds = 0.05

    @property
    def waiting(self) -> int:
        return len(self._queue)

    async def enter(self, claim: Claim, threads: int, give_up_at: float) -> Grant | None:
        """None if its time came first. Raises if the queue is full, or the caller's quota is.

        A large message takes several places in the queue, which bounds the queue's memory.
        """
        cores = min(threads, self.workers, self._quota or threads)
        if self._quota and self._held[claim.caller] + cores > self._quota:
            raise self.refusal("this caller has as many calls as --max-calls-per-caller allows")
        grant = Grant(self, claim.caller, cores, self._niceness)
        if not self._queue and self.busy + cores <= self.workers:
            self._held[claim.caller] += cores
            self.busy += cores
            return grant
        places = max(1, min(self._places, claim.size // _BYTES_A_PLACE))
        if places > self._free_places:
            raise self.refusal()
        loop = asyncio.get_running_loop()
        waiter = _Waiter(grant, places, loop.create_future())
        self._held[claim.caller] += cores
        self._free_places -= places
        self._queue.append(waiter)
        patience = min(give_up_at - time.monotonic(), 24 * 3600)
        timer = loop.call_later(patience, self._withdraw, waiter)
        try:
            return grant if await asyncio.shield(waiter.turn) else None
        except asyncio.CancelledError:
            self._withdraw(waiter)
            if waiter.turn.result():  # its turn came in the same instant
                self.leave(grant)
            raise
        finally:
            timer.cancel()

    def leave(self, grant: Grant) -> None:
        self._usual_seconds += (time.monotonic() - grant.start - self._usual_seconds) / 8
        self.busy -= grant.cores
        self._forget(grant)

    def refusal(self, cause: str = "the server is busy") -> ServiceError:
        backlog = self._usual_seconds * (1 + self.waiting) / self.workers
        delay = round(min(max(backlog, 0.05), 5.0), 3)
        return ServiceError("RESOURCE_EXHAUSTED", f"{cause}; try again in {delay:g} s", delay)

    def _withdraw(self, waiter: _Waiter) -> None:
        if not waiter.turn.done():
            self._queue.remove(waiter)
            self._free_places += waiter.places
            waiter.turn.set_result(False)
            self._forget(waiter.grant)  # it may have held up calls that need fewer cores

    def _forget(self, grant: Grant) -> None:
        """Gives back its share of the quota, and lets in those that now fit."""
        self._held[grant.caller] -= grant.cores
        if not self._held[grant.caller]:
            del self._held[grant.caller]
        while self._queue and self.busy + self._queue[0].grant.cores <= self.workers:
            waiter = self._queue.popleft()
            self._free_places += waiter.places
            self.busy += waiter.grant.cores
            waiter.grant.start = time.monotonic()
            waiter.turn.set_result(True)


class Admission:
    def __init__(self, workers: int, queue: int, quota: int | None = None) -> None:
        nice = _BACKGROUND_NICENESS
        self._quick = Lane("quick", max(_QUICK_WORKERS, workers // 2), _QUICK_QUEUE, quota)
        self._search = Lane("search", workers, queue, quota)
        self._long = Lane("long", workers, queue, quota, nice)
        self._large = Lane("large", max(1, workers // 2), _QUICK_QUEUE, quota, nice)
        self.lanes = (self._quick, self._search, self._long, self._large)

    async def admit_quick(self, claim: Claim) -> Grant:
        """For work that does not search."""
        lane, call = self._large if claim.is_large else self._quick, claim.call
        # Early enough for a busy server's answer or refusal to arrive in time.
        whole, left = (min(call.deadline - since, 10) for since in (call.arrival, time.monotonic()))
        just_in_time = call.deadline - max(0.05 * whole, 0.3 * left)
        if (grant := await lane.enter(claim, 1, just_in_time)) is None:
            raise lane.refusal()
        return grant

    async def admit_search(self, claim: Claim, limits: bot_pb2.Limits) -> Grant:
        """For one search, which may get only a share of its time limit."""
        lane = self._long if claim.is_large or _may_be_long(limits) else self._search
        grant = await _enter_in_time(lane, claim, limits.threads, claim.call.answer_by(limits))
        if limits.time_ms:
            _share_time(claim.call, limits.time_ms / 1000, lane)
        return grant

    async def admit_review(self, claim: Claim, limits: bot_pb2.Limits) -> Grant:
        """For many searches in a row, each with its own time limit."""
        due = claim.call.answer_by(bot_pb2.Limits())
        return await _enter_in_time(self._long, claim, limits.threads, due)


async def _enter_in_time(lane: Lane, claim: Claim, threads: int, due: float) -> Grant:
    give_up_at = due - _LEAST_TIME_SHARE * (due - claim.call.arrival)
    if (grant := await lane.enter(claim, threads or 1, give_up_at)) is None:
        raise lane.refusal()
    return grant


def _may_be_long(limits: bot_pb2.Limits) -> bool:
    if limits.time_ms:
        return limits.time_ms > LONG_MS and (limits.playouts or math.inf) > LONG_PLAYOUTS
    return limits.playouts > LONG_PLAYOUTS


def is_noticeable(wait: float, seconds: float) -> bool:
    """Whether a wait matters to a search that has so many seconds in all."""
    return wait > max(_NOTICEABLE_WAIT * seconds, 0.002)


def _share_time(call: Call, seconds: float, lane: Lane) -> None:
    """Shares what is left of a time limit with the calls that are waiting behind it."""
    waited = min(1.0, (time.monotonic() - call.arrival) / seconds)
    call.is_hurried = call.is_hurried or is_noticeable(waited * seconds, seconds)
    if lane.waiting:
        fair_share = (1 - waited) * lane.workers / (lane.workers + lane.waiting)
        call.time_share = min(1.0, waited + max(fair_share, _LEAST_TIME_SHARE))
