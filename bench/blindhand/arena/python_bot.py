"""A Python function, object or class as the bot of one seat.

It runs in a process of its own, which holds no other seat's hand and none of the referee's
secrets, and where a hang or a hard crash costs it one game instead of ending the run.
"""

import contextlib
from collections.abc import Callable
from functools import partial

from blindhand.arena import bot_process
from blindhand.arena.bots import ForfeitError, OutsideBot
from blindhand.arena.child import Child, ChildDiedError, ChildLateError
from blindhand.arena.specs import PYTHON, REQUEST_OPTIONS, Spec
from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.v1 import bot_pb2

_SECONDS_TO_LOAD = 120
_DIED = "its process died"


class PythonBot(OutsideBot):
    def __init__(self, spec: Spec, pickled: bytes | None) -> None:
        super().__init__(spec)
        self._target = spec.target
        source = pickled or spec.target.removeprefix(PYTHON)
        self._load = partial(bot_process.load, source, spec.values(), REQUEST_OPTIONS)
        self._child = Child()

    def get_ready(self) -> None:
        if self._child.is_running:
            with contextlib.suppress(ChildDiedError, ChildLateError):  # then it is started anew
                if not self._child.run(bot_process.start_game, _SECONDS_TO_LOAD).crash:
                    return
            self.close()
        self._prepare(self._load)
        self._prepare(bot_process.start_game)

    def _prepare(self, job: Callable[[], bot_process.Reply]) -> None:
        try:
            cause = self._child.run(job, _SECONDS_TO_LOAD).crash
        except ChildDiedError:
            cause = _DIED
        except ChildLateError:
            cause = f"it took over {_SECONDS_TO_LOAD} seconds"
        if cause:
            self.close()
            raise InvalidArgumentError("bot", f"cannot load {quote(self._target)}: {cause}")

    def close(self) -> None:
        self._child.close()

    def _ask(self, request: bot_pb2.ChooseMoveRequest) -> bot_pb2.ChooseMoveResponse:
        try:
            reply = self._child.run(
                partial(bot_process.ask, request.SerializeToString()), self.timeout
            )
        except ChildDiedError:
            raise ForfeitError("crash", _DIED) from None
        except ChildLateError:
            raise self._late() from None
        if reply.crash:
            raise ForfeitError("crash", reply.crash)
        if reply.nonsense:
            raise ForfeitError("illegal", reply.nonsense)
        return bot_pb2.ChooseMoveResponse.FromString(reply.response)
