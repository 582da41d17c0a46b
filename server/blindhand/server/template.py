"""The process that workers are forked from.

It is itself forked before the server starts a thread or opens a port. So a worker starts in
milliseconds, has the very games and decks that the server loaded, and shares their pages. The
process pools of the standard library, Pebble and loky cannot stream, stop one job, or do that.
"""

import contextlib
import gc
import logging
import os
import signal
import socket
import struct
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

_SLOT = struct.Struct("=I")

WorkerMain = Callable[[int, socket.socket, int], None]
"""Takes the worker's slot and its two channels."""


class Template:
    """It leads a process group, which it kills as soon as the server has gone."""

    def __init__(self, prepare: Callable[[], None], worker_main: WorkerMain) -> None:
        self._prepare, self._worker_main = prepare, worker_main
        self._inherited = _open_files()  # a user's game may have opened some
        self.start()

    def start(self) -> None:
        gc.freeze()  # or a collection would walk, and so copy, every shared page
        self.orders, theirs = socket.socketpair()
        with theirs:
            self.pid = os.fork()
            if self.pid == 0:
                self._become_template(theirs)
        with contextlib.suppress(OSError):  # both do this, so that neither has to wait
            os.setpgid(self.pid, self.pid)

    def fork_worker(self, slot: int, jobs: socket.socket, stops: int) -> None:
        """If that fails, the other ends of the channels find them closed."""
        with contextlib.suppress(OSError):
            if self.pid:
                os.kill(self.pid, signal.SIGCONT)
            socket.send_fds(self.orders, [_SLOT.pack(slot)], [jobs.fileno(), stops])

    def kill(self) -> None:
        """Ends it with every worker, and whatever those have started."""
        self.orders.close()
        if self.pid:
            with contextlib.suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
            with contextlib.suppress(ChildProcessError):
                os.waitpid(self.pid, 0)
            self.pid = 0  # if no new one can start, the id may become another process's

    def _become_template(self, orders: socket.socket) -> NoReturn:
        try:
            os.setpgid(0, 0)
            signal.set_wakeup_fd(-1)
            # A signal to all of a service's processes must leave the workers to drain. With
            # SIGCHLD ignored, the kernel reaps them.
            for ignored in (signal.SIGINT, signal.SIGTERM, signal.SIGCHLD):
                signal.signal(ignored, signal.SIG_IGN)
            # Only a template that replaces a lost one has the server's ports and log.
            logging.getLogger().handlers.clear()
            for number in _open_files() - self._inherited - {orders.fileno()}:
                os.close(number)
            try:
                self._prepare()
            except Exception:  # the call that needs what failed will say why
                traceback.print_exc()
            gc.freeze()
            while (order := socket.recv_fds(orders, _SLOT.size, 2))[0]:
                message, channels, _, _ = order
                with contextlib.suppress(OSError):  # no memory, or too many processes
                    if os.fork() == 0:
                        orders.close()
                        self._become_worker(_SLOT.unpack(message)[0], channels)
                for number in channels:
                    os.close(number)
        finally:
            try:
                os.killpg(os.getpid(), signal.SIGKILL)
            finally:
                os._exit(1)

    def _become_worker(self, slot: int, channels: list[int]) -> NoReturn:
        try:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for number in channels:
                os.set_inheritable(number, False)
            self._worker_main(slot, socket.socket(fileno=channels[0]), channels[1])
        finally:
            os._exit(0)


def _open_files() -> set[int]:
    listed = list(Path("/dev/fd").iterdir())
    return {int(each.name) for each in listed if os.path.lexists(each)}  # not the listing's own
