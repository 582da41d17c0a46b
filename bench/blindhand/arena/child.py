"""A Python process that runs jobs for its parent, can be killed in mid-job, and dies with it.

multiprocessing would not do: it runs the user's script again in each child, and Dask's workers may
not start children with it.
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from typing import TypeVar

T = TypeVar("T")


class ChildDiedError(Exception):
    pass


class ChildLateError(Exception):
    pass


class Child:
    """Starts with its first job, and again with the first after it was closed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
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
                self._process,
                self._pipe,
                contextlib.suppress(ProcessLookupError, PermissionError),
            ):
                os.killpg(self._process.pid, signal.SIGKILL)  # with whatever a bot has started
            self._process = None

    def _start(self) -> None:
        self._pipe, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno()), *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=2,  # what a job prints must not end up in its parent's JSON
                pass_fds=[theirs.fileno()],
                process_group=0,  # a group of its own, which Ctrl-C does not reach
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


def _exit_with_parent(lifeline: int) -> None:
    os.read(lifeline, 1)  # nothing is ever written, so this returns when the parent is gone
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    sys.path[:] = sys.argv[2:]
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # or printing could stop a background group
    threading.Thread(target=_exit_with_parent, args=[os.dup(0)], daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    with contextlib.suppress(ConnectionError):
        _serve(Connection(int(sys.argv[1])))
