"""Wording what went wrong in an author's code."""

import traceback
from pathlib import Path

from blindhand.core.status import GameError
from blindhand.custom.json_data import brief
from blindhand.custom.watchdog import SECONDS, HungError

_LONGEST_TEXT = 200
_CALLERS = [Path(__file__).parents[1] / folder for folder in ("custom", "cards/runtime", "engine")]


def fault(game: str, method: str, problem: str) -> GameError:
    message = "".join(c if c.isprintable() else " " for c in f"{game}.{method} {problem}")
    return GameError(message, method)


def returned(game: str, method: str, result: object, wanted: str) -> GameError:
    found = fault(game, method, f"returned {brief(result)}, but must return {wanted}")
    if isinstance(result, list | tuple) and not result:  # as it may from a caller's empty hand
        found.__cause__ = LookupError("nothing was found")
    return found


def raised(game: str, method: str, error: BaseException) -> BaseException:
    """What to raise in its place. Even sys.exit() fails only the one call."""
    if isinstance(error, KeyboardInterrupt):
        return error
    is_hung = isinstance(error, HungError)
    problem = f"did not return in {SECONDS} s" if is_hung else f"raised {describe(error)}"
    found = fault(game, method, problem + place_of(error))
    found.trace, found.__cause__ = "".join(traceback.format_exception(error)), error
    return found


def describe(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)[:_LONGEST_TEXT]
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def place_of(error: BaseException) -> str:
    """The last line reached in the author's file, which is the first on the stack but for ours."""
    if isinstance(error, SyntaxError) and error.filename:
        return f" ({Path(error.filename).name}, line {error.lineno})"
    lines = [
        (Path(line.filename), line.lineno)
        for line in traceback.extract_tb(error.__traceback__)
        if line.filename.endswith(".py") and Path(line.filename).parent not in _CALLERS
    ]
    own = [f" ({file.name}, line {number})" for file, number in lines if file == lines[0][0]]
    return own[-1] if own else ""
