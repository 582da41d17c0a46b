"""A Python callable as a bot.

It runs in a process of its own (guest.py), where it cannot reach the referee's secrets, and where
a hang or a hard crash costs it one game instead of ending the run.
"""

import multiprocessing
import subprocess
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path

from blindhand.arena.bots import ForfeitError, OutsideBot
from blindhand.arena.specs import PYTHON, Spec
from blindhand.games.errors import InvalidArgumentError, quote
from blindhand.v1 import bot_pb2, game_pb2

ChooseMove = Callable[[bot_pb2.ChooseMoveRequest], str | game_pb2.Move | bot_pb2.ChooseMoveResponse]

_SECONDS_TO_LOAD = 120


class PythonBot(OutsideBot):
    def __init__(self, spec: Spec, pickled: bytes | None) -> None:
        super().__init__(spec)
        self._target = spec.target
        self._source = pickled or spec.target.removeprefix(PYTHON)
        self._process: subprocess.Popen[bytes] | None = None
        self._pipe: Connection

    def get_ready(self) -> None:
        if self._process:
            return
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("guest.py"), str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=2,  # what the bot prints must not end up in the arena's JSON
                pass_fds=[theirs.fileno()],
            )
        try:
            self._exchange((sys.path, self._source), _SECONDS_TO_LOAD)
        except ForfeitError as error:
            self.close()
            cause = "it took too long" if error.fault == "timeout" else error.detail
            raise InvalidArgumentError(
                "bot", f"cannot load {quote(self._target)}: {cause}"
            ) from None

    def close(self) -> None:
        if self._process:
            with self._process, self._pipe:
                self._process.kill()
            self._process = None

    def _ask(self, request: bot_pb2.ChooseMoveRequest) -> bot_pb2.ChooseMoveResponse:
        reply = self._exchange(request.SerializeToString(), self.timeout)
        return bot_pb2.ChooseMoveResponse.FromString(reply)

    def _exchange(self, message: object, seconds: float) -> bytes:
        try:
            self._pipe.send(message)
            if not self._pipe.poll(seconds):
                self.close()
                raise self._late()
            reply = self._pipe.recv()
        except (EOFError, OSError):
            self.close()
            raise ForfeitError("crash", "its process died") from None
        if not isinstance(reply, bytes):
            raise ForfeitError(*reply)
        return reply
