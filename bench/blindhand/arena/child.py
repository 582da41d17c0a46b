"""A Python process that runs jobs for its parent, can be killed in mid-job, and dies with it.

multiprocessing would not do: it runs the user's script again in each child, and Dask's workers may
not start children with it.
"""

import contextlib
import os
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from typing import TypeVar

T = TypeVar("T")

# Nothing is ever written to it, so `read` returns when the parent is gone, and it kills its group.
# A thread in the child could not: a job may hold the GIL for ever.
_WATCHDOG = ("/bin/sh", "-c", "read line; kill -s KILL 0")


class ChildDiedError(Exception):
    pass


class ChildLateError(Exception):
    pass


class Child:
    """Starts with its first job, and again with the first after it was closed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._watchdog: subprocess.Popen[bytes]
        self._pipe: Connection

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def run(self, job: Callable[[], T], seconds: float | None = None) -> T:
        """The job's result or its exception. A child that dies or is late is closed."""
        if not self._process:
            self._start()
        try:
            self._pipe.send(job)
            if not self._pipe.poll(seconds):
                self.close()
                raise ChildLateError
            result: T
            result, error = self._pipe.recv()
        except (EOFError, ConnectionError):
            self.close()
            raise ChildDiedError from None
        if error:
            raise error
        return result

    def kill(self) -> None:
        """Any thread may call this, to end the job that another is waiting for."""
        if process := self._process:
            process.kill()

    def close(self) -> None:
        if self._process:
            with (
                self._watchdog,
                self._process,
                self._pipe,
                contextlib.suppress(ProcessLookupError, PermissionError),
            ):
                os.killpg(self._watchdog.pid, signal.SIGKILL)  # with whatever a bot has started
                self._process.kill()  # even if it has left the group
            self._process = None

    def _start(self) -> None:
        # The two are a process group of their own, which Ctrl-C does not reach.
        self._watchdog = subprocess.Popen(_WATCHDOG, stdin=subprocess.PIPE, process_group=0)
        self._pipe, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno()), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                stdout=2,  # what a job prints must not end up in its parent's JSON
                pass_fds=[theirs.fileno()],
                process_group=self._watchdog.pid,
            )


def _serve(pipe: Connection) -> None:
    reply: tuple[object, Exception | None]
    while True:
        try:
            reply = pipe.recv()(), None
        except Exception as error:
            error.add_note(f"In a child process:\n{traceback.format_exc()}")
            reply = None, error
        sys.stdout.flush()
        pipe.send(reply)


if __name__ == "__main__":
    sys.path[:] = sys.argv[2:]
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # or printing could stop a background group
    with contextlib.suppress(ConnectionError):
        _serve(Connection(int(sys.argv[1])))
