"""A Python bot's side of python_bot.py: the jobs that its own process runs."""

import importlib.util
import operator
import pickle
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from blindhand.v1 import bot_pb2, game_pb2

_bot: Callable[[bot_pb2.ChooseMoveRequest], object]


class Reply(NamedTuple):
    """At most one field is set."""

    response: bytes = b""
    crash: str = ""
    nonsense: str = ""


def load(source: str | bytes) -> Reply:
    """Takes a pickle, MODULE:FUNCTION or FILE.py:FUNCTION."""
    global _bot
    try:
        if isinstance(source, bytes):
            _bot = pickle.loads(source)
        else:
            module, _, name = source.rpartition(":")
            _bot = operator.attrgetter(name)(_import(module))
    except Exception as error:
        return _crash(error)
    return Reply() if callable(_bot) else Reply(crash="it is not a function")


def ask(request: bytes) -> Reply:
    try:
        answer = _bot(bot_pb2.ChooseMoveRequest.FromString(request))
        if isinstance(answer, str):
            answer = game_pb2.Move(notation=answer)
    except Exception as error:
        return _crash(error)
    if isinstance(answer, game_pb2.Move):
        answer = bot_pb2.ChooseMoveResponse(move=answer)
    if isinstance(answer, bot_pb2.ChooseMoveResponse):
        return Reply(answer.SerializeToString())
    wanted = "a Move, its notation or a ChooseMoveResponse"
    return Reply(nonsense=f"expected {wanted}, not {type(answer).__name__}")


def _import(name: str) -> ModuleType:
    if not name.endswith(".py"):
        sys.path.insert(0, str(Path.cwd()))
        return importlib.import_module(name)
    path = Path(name).resolve()
    sys.path.insert(0, str(path.parent))
    spec = importlib.util.spec_from_file_location("__bot__", path)
    assert spec is not None
    assert spec.loader is not None
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _crash(error: Exception) -> Reply:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    is_theirs = frame.filename != __file__ and not frame.filename.startswith("<frozen")
    place = f" ({Path(frame.filename).name}, line {frame.lineno})" if is_theirs else ""
    return Reply(crash=f"{type(error).__name__}: {error}{place}")
