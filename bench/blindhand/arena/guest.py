"""The process in which a Python bot runs. It is started as a script, by python_bot.py.

It is sent where to find the bot, and then requests. Each reply is bytes, or a fault and its detail.
"""

import importlib
import operator
import os
import pickle
import signal
import sys
import threading
import traceback
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from blindhand.v1 import bot_pb2, game_pb2

_Reply = bytes | tuple[str, str]


def serve(pipe: Connection) -> None:
    sys.path[:], source = pipe.recv()
    try:
        bot = _load(source)
    except Exception as error:
        pipe.send(_crash(error))
        return
    pipe.send(b"")
    while True:
        request = bot_pb2.ChooseMoveRequest.FromString(pipe.recv())
        try:
            reply = _encode(bot(request))
        except Exception as error:
            reply = _crash(error)
        pipe.send(reply)


def _load(source: str | bytes) -> Any:
    if isinstance(source, bytes):
        bot = pickle.loads(source)
    else:
        module, _, name = source.rpartition(":")
        folder = Path.cwd()
        if module.endswith(".py"):
            folder, module = Path(module).resolve(strict=True).parent, Path(module).stem
            sys.modules.pop(module, None)  # the file may be named like a module that we use
        sys.path.insert(0, str(folder))
        bot = operator.attrgetter(name)(importlib.import_module(module))
    if not callable(bot):
        raise TypeError(f"a {type(bot).__name__} cannot be called")
    return bot


def _encode(answer: object) -> _Reply:
    if isinstance(answer, str):
        answer = game_pb2.Move(notation=answer)
    if isinstance(answer, game_pb2.Move):
        answer = bot_pb2.ChooseMoveResponse(move=answer)
    if isinstance(answer, bot_pb2.ChooseMoveResponse):
        return answer.SerializeToString()
    return "illegal", f"expected a Move, its notation or a ChooseMoveResponse, not {answer!r}"


def _crash(error: Exception) -> _Reply:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    is_theirs = frame.filename != __file__ and not frame.filename.startswith("<frozen")
    place = f" ({Path(frame.filename).name}, line {frame.lineno})" if is_theirs else ""
    return "crash", f"{type(error).__name__}: {error}{place}"


def _exit_with_arena(lifeline: int) -> None:
    os.read(lifeline, 1)  # nothing is ever written, so this returns when the arena is gone
    os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the arena, and is no forfeit
    threading.Thread(target=_exit_with_arena, args=[sys.stdin.fileno()], daemon=True).start()
    try:
        serve(Connection(int(sys.argv[1])))
    except (EOFError, ConnectionError):
        os._exit(0)
