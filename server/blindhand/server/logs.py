"""One JSON object a line on standard error, written so that a stalled reader stalls no call."""

import contextlib
import json
import logging
import os
import queue
import threading
import time
import traceback
from datetime import UTC, datetime
from logging.handlers import QueueHandler, QueueListener

_BACKLOG = 10_000
_GATHER_SECONDS = 0.03


class Log(QueueHandler):
    """Also takes the records of libraries, when it is made a handler of the root logger."""

    def __init__(self, level: int) -> None:
        super().__init__(queue.Queue(_BACKLOG))
        self.dropped = 0
        self._least = level
        self._writer = _Writer(self.queue)
        self._writer.start()

    def write(self, level: int, event: str, **fields: object) -> None:
        if level >= self._least:
            self.enqueue(logging.LogRecord("", level, "", 0, event, (fields,), None))

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        fault = describe_fault(error) if error else {}
        message = record.getMessage().partition("\n")[0]
        self.write(record.levelno, "library", logger=record.name, message=message, **fault)

    def enqueue(self, record: logging.LogRecord) -> None:
        try:
            super().enqueue(record)
        except queue.Full:
            self.dropped += 1

    def finish(self) -> None:
        """Writes what is left, but waits only briefly for a reader that has stalled."""
        stopping = threading.Thread(target=self._writer.stop, daemon=True)
        stopping.start()
        stopping.join(0.15)


class _Writer(QueueListener):
    """Writes without the locks of a handler or of sys.stderr, which an exit would wait for."""

    queue: "queue.Queue[logging.LogRecord | None]"

    def dequeue(self, block: bool) -> logging.LogRecord:
        was_idle, record = self.queue.empty(), super().dequeue(block)
        if was_idle and record:
            time.sleep(_GATHER_SECONDS)  # to be woken for each line would slow every call
        return record

    def enqueue_sentinel(self) -> None:
        self.queue.put(None)  # the queue may be full

    def handle(self, record: logging.LogRecord) -> None:
        stamp = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        head = {"time": stamp, "level": record.levelname.lower(), "event": record.msg}
        line = json.dumps(head | record.args if isinstance(record.args, dict) else head)
        with contextlib.suppress(OSError):  # a closed pipe or a full disk
            os.write(2, f"{line}\n".encode())


def describe_fault(error: BaseException) -> dict[str, object]:
    """Where it happened, but not its message, which may quote a hand."""
    frames = traceback.extract_tb(error.__traceback__)
    stack = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return {"exception": type(error).__name__, "stack": stack}
