"""What commands print: results, warnings and errors. Users' text stays text."""

import contextlib
import functools
import json
import sys
import unicodedata
import warnings
from collections.abc import Callable, Iterable
from typing import ParamSpec, TextIO, cast

import typer
from google.protobuf.message import Message

from blindhand.core import heartbeat
from blindhand.core.errors import BlindhandError, InvalidArgumentError
from blindhand.core.messages import to_tree

P = ParamSpec("P")

_REORDERING = {"LRE", "RLE", "PDF", "LRO", "RLO", "LRI", "RLI", "FSI", "PDI"}


def plain(text: str) -> str:
    """One line that cannot steer a terminal: control characters are spelled out.

    For Rich, also wrap it in `rich.text.Text`, or brackets would be read as markup.
    """
    if text.isprintable():
        return text
    return "".join(ascii(letter)[1:-1] if _steers(letter) else letter for letter in text)


def _steers(letter: str) -> bool:
    is_control = unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")
    return is_control or unicodedata.bidirectional(letter) in _REORDERING


def say(line: str = "") -> None:
    """Prints a line that may hold users' text, in whatever encoding the terminal has."""
    encoding = sys.stdout.encoding or "utf-8"
    print(plain(line).encode(encoding, "backslashreplace").decode(encoding))


def print_json(result: object) -> None:
    """A message in protobuf's JSON form, or plain lists and dicts."""
    print(json.dumps(to_tree(result) if isinstance(result, Message) else result, indent=2))


def warn(texts: Iterable[str]) -> None:
    for warning in texts:
        print(f"warning: {plain(warning)}", file=sys.stderr)


class _Stdout:
    """Passes what a Python game prints to standard error, where it cannot spoil a result."""

    def __init__(self, stdout: TextIO) -> None:
        self._stdout = stdout

    def __getattr__(self, name: str) -> object:
        return getattr(sys.stderr if heartbeat.is_in_a_call() else self._stdout, name)


def reporting_errors(command: Callable[P, None]) -> Callable[P, None]:
    """Turns a BlindhandError, or trouble with a file, into a line a mistake and exit status 1."""

    @functools.wraps(command)
    def reporting(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            stdout = cast(TextIO, _Stdout(sys.stdout))
            with contextlib.redirect_stdout(stdout), warnings.catch_warnings():
                once = functools.cache(lambda text: warn([text]))
                warnings.showwarning = lambda message, *place, **more: once(str(message))
                command(*args, **kwargs)
        except BrokenPipeError:
            raise  # Typer ends quietly, as `| head` expects
        except (BlindhandError, OSError) as error:
            cause = str(error)
            if isinstance(error, OSError) and error.filename:
                cause = f"{error.filename}: {error.strerror}"
            others = error.others if isinstance(error, InvalidArgumentError) else ()
            for each in (cause, *map(str, others)):
                print(f"error: {plain(each)}", file=sys.stderr)
            raise typer.Exit(1) from None

    return reporting
