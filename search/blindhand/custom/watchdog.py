"""Interrupts a game's method that does not return, so that only its own call fails.

It looks at the threads' stacks now and then, which costs the calls themselves nothing. It cannot
break into a long sleep or into compiled code: a server's supervisor kills the worker for those.
"""

import contextlib
import ctypes
import inspect
import os
import sys
import threading
import time
import traceback
from types import CodeType, FrameType

from blindhand.custom.custom_game import METHODS, CustomGame, has_own

SECONDS = 4  # under the server's own limit, since this way the log gets a traceback
_LOOKS_A_SECOND = 4
_LOOKS_TO_GIVE_UP = _LOOKS_A_SECOND * (SECONDS + 2)


class HungError(BaseException):
    """Not an Exception, so that a game's own `except Exception` does not swallow it."""


class _Watchdog:
    def __init__(self) -> None:
        self.names: dict[CodeType, str] = {}
        self.exits_when_stuck = False
        self._thread = threading.Thread()

    def add(self, game: CustomGame) -> None:
        self.watch(game.id, game, [name for name in METHODS if has_own(game, name)])

    def watch(self, game_id: str, game: object, methods: list[str]) -> None:
        for method in methods:
            if code := getattr(inspect.unwrap(getattr(game, method)), "__code__", None):
                self.names[code] = f"{game_id}.{method}"

    def start(self) -> None:
        """Called for every position, since a thread does not survive a fork."""
        if not self._thread.is_alive():
            self._thread = threading.Thread(target=self._watch, name="watchdog", daemon=True)
            self._thread.start()

    def _watch(self) -> None:
        looks: dict[FrameType, int] = {}  # not seconds, which pass while a process is suspended
        while True:
            time.sleep(1 / _LOOKS_A_SECOND)
            calls = {self._call_in(top): thread for thread, top in sys._current_frames().items()}
            looks = {call: looks.get(call, 0) + 1 for call in calls if call}
            for call, count in looks.items():
                if count >= _LOOKS_TO_GIVE_UP and self.exits_when_stuck:
                    self._exit(call)
                if count >= _LOOKS_A_SECOND * SECONDS:
                    thread, error = ctypes.c_ulong(calls[call]), ctypes.py_object(HungError)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)

    def _call_in(self, top: FrameType) -> FrameType | None:
        """The outermost frame of a game's method that we called, unless a debugger is in it."""
        frames = [frame for frame, _ in traceback.walk_stack(top)]
        if any(frame.f_globals.get("__name__") == "bdb" for frame in frames):
            return None
        is_ours = False
        for frame in reversed(frames):
            if frame.f_code in self.names:
                return frame if is_ours else None
            is_ours |= frame.f_globals.get("__name__", "").startswith("blindhand.")
        return None

    def _exit(self, call: FrameType) -> None:
        place = f"{call.f_code.co_filename}, line {call.f_lineno}"
        with contextlib.suppress(OSError):
            os.write(2, f"error: {self.names[call.f_code]} did not return ({place})\n".encode())
        os._exit(1)


WATCHDOG = _Watchdog()


def exit_when_stuck() -> None:
    """For a command or a worker: ends the process if a method cannot even be interrupted."""
    WATCHDOG.exits_when_stuck = True
