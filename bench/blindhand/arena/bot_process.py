"""A Python bot's side of python_bot.py: the jobs that its own process runs."""

import functools
import importlib.util
import inspect
import operator
import pickle
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from blindhand.core.errors import quote
from blindhand.core.names import suggest
from blindhand.v1 import bot_pb2, game_pb2

_class: Callable[[], object] | None = None
_choose: Callable[[bot_pb2.ChooseMoveRequest], object]


class Reply(NamedTuple):
    """At most one field is set."""

    response: bytes = b""
    crash: str = ""
    nonsense: str = ""


def load(source: str | bytes, options: Mapping[str, object], optional: Sequence[str]) -> Reply:
    """Takes a pickle, MODULE:NAME or FILE.py:NAME.

    The options become keyword arguments: the `optional` ones only if the bot names them.
    """
    global _class, _choose
    try:
        if isinstance(source, bytes):
            bot = pickle.loads(source)
        else:
            module, _, name = source.rpartition(":")
            bot = operator.attrgetter(name)(_import(module))
    except Exception as error:
        return _crash(error)
    is_class = inspect.isclass(bot.func if isinstance(bot, functools.partial) else bot)
    bot = bot if is_class else _method(bot)
    if not callable(bot):
        return Reply(crash="it is not a function or a class")
    try:
        parameters = list(inspect.signature(bot).parameters.values())[not is_class :]
    except ValueError:  # native code may not say
        parameters = [inspect.Parameter("any", inspect.Parameter.VAR_KEYWORD)]
    names = [each.name for each in parameters if each.kind != each.VAR_KEYWORD]
    keywords = {name: v for name, v in options.items() if name in names or name not in optional}
    if len(names) == len(parameters) and (unknown := sorted(keywords.keys() - names)):
        known = [*names, *optional]
        hint = suggest(unknown[0], known) or f"; the options are {', '.join(known)}"
        return Reply(crash=f"it has no option {quote(unknown[0])}{hint}")
    if is_class:
        _class = functools.partial(bot, **keywords)
    else:
        _choose = functools.partial(bot, **keywords)
    return Reply()


def start_game() -> Reply:
    global _choose
    if _class is None:
        return Reply()
    try:
        _choose = _method(_class())
    except Exception as error:
        return _crash(error)
    return Reply() if callable(_choose) else Reply(crash="it needs choose_move or __call__")


def ask(request: bytes) -> Reply:
    try:
        answer = _choose(bot_pb2.ChooseMoveRequest.FromString(request))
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


def _method(bot: object) -> Any:
    return bot if callable(bot) else getattr(bot, "choose_move", None)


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
