"""A call's way through the server, whichever transport brought it: bytes in, bytes out."""

import asyncio
import contextlib
import logging
import math
import random
import re
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterator
from dataclasses import dataclass, field

from google.rpc import status_pb2

from blindhand.core.errors import BlindhandError, InvalidArgumentError
from blindhand.core.status import ServiceError, from_status
from blindhand.engine.call import Call, check_limits
from blindhand.engine.methods import Method
from blindhand.server import bodies
from blindhand.server.access import Callers, Tokens
from blindhand.server.admission import Admission, Claim, Grant
from blindhand.server.jobs import Job, Reply
from blindhand.server.logs import Log, describe_fault
from blindhand.server.metrics import Metrics
from blindhand.server.supervisor import Supervisor, Task, leaving
from blindhand.v1 import bot_pb2

REQUEST_ID_HEADER = "x-request-id"

_REQUEST_ID = re.compile(r"[A-Za-z0-9._:-]{1,64}")
_MOST_UNSENT = 64  # a slow reader of a stream misses the oldest, which the last one replaces


def request_id(offered: str) -> str:
    """The caller's id if it is fit for a log and a header, or else a new one."""
    return offered if _REQUEST_ID.fullmatch(offered) else f"{random.getrandbits(64):016x}"


@dataclass(eq=False)
class Exchange:
    """One call, as its transport hands it over."""

    method: Method
    transport: str
    id: str
    body: bytes = b""
    is_json: bool = False
    seconds_left: float | None = None
    caller: str = ""
    call: Call = field(default_factory=Call)
    seconds_read: float = 0.0
    task: Task | None = None
    search: tuple[int, int] | None = None
    notes: dict[str, object] = field(default_factory=dict)
    """For its line in the log."""

    def stop(self) -> None:
        self.call.is_hurried = True
        self.call.stop.set()
        if self.task:
            self.task.stop()


class Service:
    """Raises nothing but BlindhandError, and the cancellation of a call."""

    def __init__(self, admission: Admission, supervisor: Supervisor, log: Log) -> None:
        self._settings = settings = supervisor.settings
        self.tokens = Tokens(settings.tokens)
        self.callers = Callers(settings)
        self.metrics = Metrics(admission.lanes, supervisor, lambda: log.dropped)
        self.is_draining = False
        self._admission = admission
        self._supervisor = supervisor
        self._log = log
        self._in_flight: set[Exchange] = set()
        self._is_out_of_grace = False

    def turn_away(self, exchange: Exchange, error: BlindhandError) -> None:
        """Counts and logs a call that was refused before its body was read."""
        self._record(exchange, error.code)

    async def answer(self, exchange: Exchange) -> bytes:
        with self._accounted(exchange):
            return await self._run(exchange, lambda _: None)

    async def stream(self, exchange: Exchange) -> AsyncGenerator[bytes]:
        """The worker never waits for the reader, so a slow one cannot keep it."""
        has_news, unsent = asyncio.Event(), deque[bytes](maxlen=_MOST_UNSENT)

        def forward(response: bytes) -> None:
            unsent.append(response)
            has_news.set()

        with self._accounted(exchange):
            work = asyncio.create_task(self._run(exchange, forward))
            work.add_done_callback(lambda _: has_news.set())
            try:
                while unsent or not work.done():
                    if unsent:
                        yield unsent.popleft()
                    else:
                        await has_news.wait()
                        has_news.clear()
                work.result()
            finally:
                work.cancel()

    def hurry(self) -> None:
        """Makes every search, from now on, answer with the best that it has."""
        self._is_out_of_grace = True
        for exchange in self._in_flight:
            exchange.stop()

    async def _run(self, exchange: Exchange, forward: Callable[[bytes], None]) -> bytes:
        method, call, admission = exchange.method, exchange.call, self._admission
        limits = bodies.glance(exchange.body, method, exchange.is_json)
        claim = Claim(call, exchange.caller, len(exchange.body), is_large=limits is None)
        if not method.searches:
            return await self._work(exchange, await admission.admit_quick(claim), forward)
        if limits is None:
            grant = await admission.admit_quick(claim)
            found = await self._work(exchange, grant, forward, wants_limits=True)
            limits = bot_pb2.Limits.FromString(found)
            exchange.seconds_read = time.monotonic() - grant.start
        check_limits(limits, self._settings.max_limits)
        if method.request_type is bot_pb2.ReviewRequest:  # its time limit is for each move
            grant, limits = await admission.admit_review(claim, limits), bot_pb2.Limits()
        else:
            grant = await admission.admit_search(claim, limits)
        return await self._work(exchange, grant, forward, due=call.answer_by(limits))

    async def _work(
        self,
        exchange: Exchange,
        grant: Grant,
        forward: Callable[[bytes], None],
        *,
        due: float | None = None,
        wants_limits: bool = False,
    ) -> bytes:
        """Has a worker do it. Work that does not search is `due` after one step."""

        def on_reply(reply: Reply) -> None:
            exchange.search = reply.search or exchange.search
            if not reply.is_last:
                forward(reply.body)

        call, now = exchange.call, time.monotonic()
        job = Job(
            exchange.method.name,
            exchange.body,
            exchange.is_json,
            call.arrival,
            exchange.seconds_read,
            call.deadline,
            call.time_share,
            call.is_hurried,
            call.stop.is_set(),
            grant.cores,
            grant.niceness,
            wants_limits,
        )
        due = now + self._settings.max_step_ms / 1000 if due is None else max(due, now)
        exchange.task = Task(job, due, on_reply, grant.release)
        try:
            self._supervisor.start(exchange.task)
        except BaseException:
            grant.release()
            raise
        reply = await exchange.task.outcome
        exchange.notes |= reply.fault
        if reply.is_guess:
            raise leaving() if self._is_out_of_grace else grant.lane.refusal()
        if reply.status:
            raise from_status(status_pb2.Status.FromString(reply.status))
        if reply.fault:
            raise _our_fault(exchange)
        return reply.body

    @contextlib.contextmanager
    def _accounted(self, exchange: Exchange) -> Iterator[None]:
        """Starts a call's clock. However the call ends, stops its search, counts it and logs it."""
        call = exchange.call
        call.longest_ms = self._settings.max_limits["time_ms"]
        if exchange.seconds_left is not None:
            call.deadline = call.arrival + exchange.seconds_left
        if self._is_out_of_grace:
            exchange.stop()
        self._in_flight.add(exchange)
        code = "OK"
        try:
            yield
        except InvalidArgumentError as error:
            # The cause, and a quoted key in the path, may name a hidden card.
            code, exchange.notes["field"] = error.code, re.split("['\"]", error.field)[0]
            raise
        except BlindhandError as error:
            code = error.code
            raise
        except Exception as error:
            code, exchange.notes = "INTERNAL", describe_fault(error)
            raise _our_fault(exchange) from None
        except BaseException:
            is_late = math.isfinite(call.deadline) and time.monotonic() > call.deadline - 0.005
            code = "DEADLINE_EXCEEDED" if is_late else "CANCELLED"
            raise
        finally:
            exchange.stop()
            exchange.task = None  # they refer to each other, and hold the body
            self._in_flight.remove(exchange)
            # Once the answer is on its way.
            asyncio.get_running_loop().call_soon(self._record, exchange, code)

    def _record(self, exchange: Exchange, code: str) -> None:
        method, transport, notes = exchange.method.name, exchange.transport, exchange.notes
        elapsed_ms = exchange.call.elapsed_ms()
        self.metrics.count_call(method, transport, code, elapsed_ms / 1000)
        if exchange.search:
            playouts, reason = exchange.search[0], _STOP_REASONS[exchange.search[1]]
            self.metrics.count_search(reason, playouts)
            notes |= {"playouts": playouts, "stop_reason": reason}
        self._log.write(
            logging.ERROR if code == "INTERNAL" else logging.INFO,
            "call",
            request_id=exchange.id,
            method=method,
            transport=transport,
            code=code,
            ms=elapsed_ms,
            **notes,
        )


def _our_fault(exchange: Exchange) -> ServiceError:
    return ServiceError("INTERNAL", f"a fault in the server, logged under request id {exchange.id}")


_STOP_REASONS: dict[int, str] = {
    number: name.removeprefix("STOP_REASON_") for name, number in bot_pb2.StopReason.items()
}
