"""Calls to an engine in this process."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import current_thread, main_thread
from typing import Any, TypeVar

from google.protobuf.message import Message

from blindhand.engine.call import Call
from blindhand.engine.engine import Engine
from blindhand.engine.methods import Method

T = TypeVar("T")


def _start(timeout: float | None) -> Call:
    return Call(deadline=math.inf if timeout is None else time.monotonic() + timeout)


def _serve(engine: Engine, method: Method, request: Message, call: Call) -> Any:
    serve = getattr(engine, method.python_name)
    return serve(request, call) if method.searches else serve(request)


def _interruptibly(call: Call, work: Callable[[], T]) -> T:
    """Compiled code does not see Ctrl-C, but a main thread that only waits does."""
    if current_thread() is not main_thread():
        return work()
    with ThreadPoolExecutor(1, "blindhand") as aside:  # not kept: it would not survive a fork
        try:
            return aside.submit(work).result()
        except BaseException:
            call.stop.set()
            raise


class InProcess:
    def __init__(self, engine: Engine | None) -> None:
        self._engine = engine or Engine()

    def call(self, method: Method, request: Message, timeout: float | None) -> Any:
        call = _start(timeout)
        work = partial(_serve, self._engine, method, request, call)
        return _interruptibly(call, work) if method.searches else work()

    def stream(self, method: Method, request: Message, timeout: float | None) -> Generator[Message]:
        call = _start(timeout)
        responses = _serve(self._engine, method, request, call)
        while (response := _interruptibly(call, lambda: next(responses, None))) is not None:
            yield response

    def close(self) -> None:
        pass


class AsyncInProcess:
    def __init__(self, engine: Engine | None) -> None:
        self._engine = engine or Engine()

    async def call(self, method: Method, request: Message, timeout: float | None) -> Any:
        call = _start(timeout)
        try:
            return await asyncio.to_thread(_serve, self._engine, method, request, call)
        finally:
            call.stop.set()

    async def stream(
        self, method: Method, request: Message, timeout: float | None
    ) -> AsyncGenerator[Message]:
        call = _start(timeout)
        try:
            responses = await asyncio.to_thread(_serve, self._engine, method, request, call)
            while (response := await asyncio.to_thread(next, responses, None)) is not None:
                yield response
        finally:
            call.stop.set()

    async def close(self) -> None:
        pass
