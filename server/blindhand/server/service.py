"""A call's way through the server, whichever transport brought it: bytes in, bytes out."""

import asyncio
import contextlib
import functools
import json
import logging
import math
import random
import re
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from blindhand.core.documents import read_json
from blindhand.core.errors import BlindhandError, InvalidArgumentError
from blindhand.core.messages import parse_binary
from blindhand.core.status import ServiceError
from blindhand.engine.call import Call, check_limits
from blindhand.engine.engine import Engine
from blindhand.engine.methods import Method
from blindhand.server.access import Tokens
from blindhand.server.admission import Admission
from blindhand.server.logs import Log, describe_fault
from blindhand.server.memory import BYTES_A_PART, check_parts
from blindhand.server.metrics import Metrics
from blindhand.server.settings import Settings
from blindhand.v1 import bot_pb2

T = TypeVar("T")

REQUEST_ID_HEADER = "x-request-id"

_REQUEST_ID = re.compile(r"[A-Za-z0-9._:-]{1,64}")
_SMALL_JSON, _SMALL_BINARY = 4096, 65536  # reading more on the event loop would hold up other calls
_MOST_UNSENT = 64  # a slow reader of a stream misses the oldest, which the last one replaces


def request_id(offered: str) -> str:
    """The caller's id if it is fit for a log and a header, or else a new one."""
    return offered if _REQUEST_ID.fullmatch(offered) else f"{random.getrandbits(64):016x}"


@dataclass(eq=False)
class Exchange:
    """One call, as its transport hands it over."""

    method: Method
    transport: str
    body: bytes
    is_json: bool
    seconds_left: float | None
    authorization: str
    id: str
    call: Call = field(default_factory=Call)
    stats: bot_pb2.SearchStats | None = None

    def decode(self, most_parts: int) -> Message:
        check_parts(self.body, self.method.request_type, self.is_json, most_parts)
        read = read_json if self.is_json else parse_binary
        return read(self.body, self.method.request_type)

    def encode(self, response: Any) -> bytes:
        if self.method.searches:
            self.stats = response.stats
        if self.is_json:
            tree = MessageToDict(response)
            return json.dumps(tree, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
        return bytes(response.SerializeToString())


class Service:
    """Raises nothing but BlindhandError, and the cancellation of a call."""

    def __init__(self, engine: Engine, settings: Settings, log: Log) -> None:
        self.tokens = Tokens(settings.tokens)
        self.admission = Admission(settings.workers, settings.queue)
        self.metrics = Metrics(self.admission.lanes, lambda: log.dropped)
        self.is_draining = False
        self._engine = engine
        self._max_limits = settings.max_limits
        self._most_parts = settings.max_message_bytes // BYTES_A_PART
        self._log = log
        self._in_flight: set[Exchange] = set()
        self._is_out_of_grace = False

    async def answer(self, exchange: Exchange) -> bytes:
        with self._accounted(exchange):
            return await self._run(exchange, exchange.encode)

    async def stream(self, exchange: Exchange) -> AsyncGenerator[bytes]:
        """The worker never waits for the reader, so a slow one cannot keep it."""
        loop, has_news = asyncio.get_running_loop(), asyncio.Event()
        unsent: deque[bytes] = deque(maxlen=_MOST_UNSENT)

        def forward(responses: Iterator[Message]) -> None:
            for response in responses:
                unsent.append(exchange.encode(response))
                loop.call_soon_threadsafe(has_news.set)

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
            _hurry(exchange.call)

    async def _run(self, exchange: Exchange, deliver: Callable[[Any], T]) -> T:
        method, call, size = exchange.method, exchange.call, len(exchange.body)
        self.tokens.check(exchange.authorization)
        serve = getattr(self._engine, method.python_name)
        decode: Callable[[], Any] = functools.partial(exchange.decode, self._most_parts)
        if not method.searches:
            return await self.admission.run_quick(call, size, lambda: deliver(serve(decode())))
        is_small = size <= (_SMALL_JSON if exchange.is_json else _SMALL_BINARY)
        request = decode() if is_small else await self.admission.run_quick(call, size, decode)
        check_limits(request.limits, self._max_limits)
        is_review = method.request_type is bot_pb2.ReviewRequest
        run = self.admission.run_review if is_review else self.admission.run_search
        return await run(call, size, request.limits, lambda: deliver(serve(request, call)))

    @contextlib.contextmanager
    def _accounted(self, exchange: Exchange) -> Iterator[None]:
        """Starts a call's clock. However the call ends, stops its search, counts it and logs it."""
        call = exchange.call
        call.longest_ms = self._max_limits["time_ms"]
        if exchange.seconds_left is not None:
            call.deadline = call.arrival + exchange.seconds_left
        if self._is_out_of_grace:
            _hurry(call)
        self._in_flight.add(exchange)
        code, notes = "OK", dict[str, object]()
        try:
            yield
        except BlindhandError as error:
            code = error.code
            if isinstance(error, InvalidArgumentError):
                # The cause, and a quoted key in the path, may name a hidden card.
                notes["field"] = re.split("['\"]", error.field)[0]
            raise
        except Exception as error:
            code, notes = "INTERNAL", describe_fault(error)
            message = f"a fault in the server, logged under request id {exchange.id}"
            raise ServiceError(code, message) from None
        except BaseException:
            is_late = math.isfinite(call.deadline) and time.monotonic() > call.deadline - 0.005
            code = "DEADLINE_EXCEEDED" if is_late else "CANCELLED"
            raise
        finally:
            call.stop.set()
            self._in_flight.remove(exchange)
            self._record(exchange, code, notes)

    def _record(self, exchange: Exchange, code: str, notes: dict[str, object]) -> None:
        method, transport = exchange.method.name, exchange.transport
        elapsed_ms = exchange.call.elapsed_ms()
        self.metrics.count_call(method, transport, code, elapsed_ms / 1000)
        if (stats := exchange.stats) is not None:
            reason = _STOP_REASONS[stats.stop_reason]
            self.metrics.count_search(reason, stats.playouts)
            notes |= {"playouts": stats.playouts, "stop_reason": reason}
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


_STOP_REASONS = {
    number: name.removeprefix("STOP_REASON_") for name, number in bot_pb2.StopReason.items()
}


def _hurry(call: Call) -> None:
    call.is_hurried = True
    call.stop.set()
