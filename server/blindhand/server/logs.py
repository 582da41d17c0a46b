"""One JSON object a line on standard error, written so that a stalled reader stalls no call."""

import contextlib
import json
import logging
import os
import threading
import time
import traceback
from collections import deque
from datetime import UTC, datetime

_BACKLOG = 10_000
_FLUSH_SECONDS = 0.05


class Log(logging.Handler):
    """Also takes the records of libraries, when it is made a handler of the root logger."""

    def __init__(self, level: int) -> None:
        super().__init__(logging.WARNING)
        self.dropped = 0
        self._least = level
        self._backlog: deque[tuple[float, int, str, dict[str, object]]] = deque()
        self._wake = threading.Event()
        self._is_closing = False
        self._writer = threading.Thread(target=self._write_until_closed, name="log", daemon=True)
        self._writer.start()

    def write(self, level: int, event: str, **fields: object) -> None:
        if level < self._least:
            return
        if len(self._backlog) >= _BACKLOG:
            self.dropped += 1
            return
        self._backlog.append((time.time(), level, event, fields))
        if not self._wake.is_set():
            self._wake.set()

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        fault = describe_fault(error) if error else {}
        message = record.getMessage().partition("\n")[0]
        self.write(record.levelno, "library", logger=record.name, message=message, **fault)

    def close(self) -> None:
        self._is_closing = True
        self._wake.set()
        self._writer.join(timeout=1)
        super().close()

    def _write_until_closed(self) -> None:
        while self._backlog or not self._is_closing:
            if not self._is_closing:
                self._wake.wait()
                time.sleep(_FLUSH_SECONDS)  # one write for many lines
                self._wake.clear()
            lines = [_line(*self._backlog.popleft()) for _ in range(len(self._backlog))]
            data = "".join(lines).encode()
            with contextlib.suppress(OSError):  # a closed pipe or a full disk
                while data:
                    data = data[os.write(2, data) :]


def _line(when: float, level: int, event: str, fields: dict[str, object]) -> str:
    stamp = datetime.fromtimestamp(when, UTC).isoformat(timespec="milliseconds")
    head = {"time": stamp, "level": logging.getLevelName(level).lower(), "event": event}
    return json.dumps(head | fields) + "\n"


def describe_fault(error: BaseException) -> dict[str, object]:
    """Where it happened, but not its message, which may quote a hand."""
    frames = traceback.extract_tb(error.__traceback__)
    stack = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return {"exception": type(error).__name__, "stack": stack}
