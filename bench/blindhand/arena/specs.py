"""How a bot is written: `hard`, `new=expert:time_ms=20`, `py:bots:Greedy:depth=2`, `https://host`."""

import ast
import math
import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, get_type_hints

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.names import fold, suggest
from blindhand.engine.call import MAX_LIMITS
from blindhand.engine.moves import BASELINES
from blindhand.games.game import Level
from blindhand.search.model import SearchSettings
from blindhand.v1 import bot_pb2

PYTHON = "py:"
WEIGHTS, NO_WEIGHTS = "weights", "none"

_LEVELS = {level.name.lower(): level for level in Level}
_OWN_BOTS = (*_LEVELS, *BASELINES)
_MOST = {**MAX_LIMITS, "timeout_ms": 86_400_000}
_CHOICES = {"level": tuple(_LEVELS), "baseline": tuple(BASELINES)}
_ACCESS = ("token", "token_env", "token_file", "ca_file")
_SETTINGS: dict[str, type] = get_type_hints(SearchSettings)
_LARGEST_SETTING = 1_000_000
_GRACE_MS = 10_000

REQUEST_OPTIONS = (*_MOST, *_CHOICES)

_NAME = r"[\w -]+="
_SPEC = re.compile(rf"(?:([^:=]*)=)?((?:py:.+?:)?.*?)(?::({_NAME}.*))?", re.DOTALL)
_WORDS = {"true": True, "false": False, "none": None, "null": None, "inf": math.inf}


@dataclass(frozen=True)
class Spec:
    target: str
    options: dict[str, str] = field(default_factory=dict)
    label: str = ""
    access: dict[str, str] = field(default_factory=dict, repr=False)
    """A server's token and certificates. They are no part of its name, so they are never stored."""

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = _SPEC.fullmatch(text.strip())
        assert parts is not None
        spec = cls(_read_target(parts[2].strip()))
        for option in re.split(f"[,:](?={_NAME})", parts[3]) if parts[3] else ():
            name, _, value = option.partition("=")
            spec = spec.with_option(name, value)
        return spec if parts[1] is None else spec.with_label(parts[1])

    def __str__(self) -> str:
        options = ",".join(f"{name}={value}" for name, value in sorted(self.options.items()))
        return f"{self.target}:{options}" if options else self.target

    @property
    def is_ours(self) -> bool:
        return self.target in _OWN_BOTS

    @property
    def is_python(self) -> bool:
        return self.target.startswith(PYTHON)

    def with_label(self, label: str) -> Self:
        if not (label.strip() and label.isprintable()):
            raise self._mistake(f"needs a label of printable text, not {quote(label)}")
        return replace(self, label=label.strip())

    def with_option(self, name: str, value: str) -> Self:
        name, value = name.strip(), value.strip()
        if self.is_ours:
            known = [*_MOST, WEIGHTS, *(_SETTINGS if self.target in _LEVELS else ())]
        else:
            known = [*REQUEST_OPTIONS, *(() if self.is_python else _ACCESS)]
        if fold(name) in known:
            name = fold(name)
        elif not (self.is_python and name.isidentifier()):  # its own are checked when it loads
            hint = suggest(name, known) or f"; the options are {', '.join(known)}"
            raise self._mistake(f"has no option {quote(name)}{hint}")
        if name in self.options or name in self.access:
            raise self._mistake(f"is given {name} twice")
        if name in _ACCESS and not self.is_python:
            return replace(self, access={**self.access, name: value})
        return replace(self, options={**self.options, name: self._checked(name, value)})

    def with_value(self, name: str, value: object) -> Self:
        """An option that was given in Python, and not as text."""
        value = os.fspath(value) if isinstance(value, os.PathLike) else value
        for text in (str(value), repr(value)):
            if name in _ACCESS or (self.is_ours and name == WEIGHTS) or read_value(text) == value:
                return self.with_option(name, text)
        raise self._mistake(f"needs {name} to be a literal; give an object by functools.partial")

    def with_token_read(self) -> Self:
        """Reads it once, here, so that a worker needs neither the variable nor the file."""
        access = dict(self.access)
        if "ca_file" in access and not self.target.startswith(("grpcs", "https")):
            raise self._mistake("has no TLS, so it takes no ca_file")
        if len(access.keys() - {"ca_file"}) > 1:
            raise self._mistake("takes only one of token, token_env and token_file")
        if "token_env" in access:
            source, text = "token_env", os.environ.get(access["token_env"], "")
        elif "token_file" in access:
            source, text = (
                "token_file",
                Path(access["token_file"]).read_text("utf-8-sig", "replace"),
            )
        else:
            return self
        tokens = re.findall(r"(?m)^\s*([^#\s].*)", text)
        if not tokens:
            raise self._mistake(f"finds no token in its {source}")
        return replace(self, access={**access, "token": tokens[0].strip()})

    def values(self) -> dict[str, Any]:
        return {name: read_value(text) for name, text in self.options.items()}

    def search_settings(self) -> dict[str, Any]:
        """What one of our bots changes in its game's SearchSettings."""
        return {name: value for name, value in self.values().items() if name in _SETTINGS}

    def request(self) -> bot_pb2.ChooseMoveRequest:
        """The fields that are the same in all of this bot's requests."""
        request = bot_pb2.ChooseMoveRequest()
        for name in MAX_LIMITS.keys() & self.options.keys():
            setattr(request.limits, name, int(self.options[name]))
        if level := _LEVELS.get(self.options.get("level", self.target)):
            request.level = bot_pb2.Level.ValueType(level)
        if (baseline := self.options.get("baseline", self.target)) in BASELINES:
            request.baseline = baseline
        return request

    def timeout(self) -> float:
        """The seconds that a move may take. Ours need no guard, which would make results vary."""
        if "timeout_ms" in self.options:
            return int(self.options["timeout_ms"]) / 1000
        if self.is_ours:
            return float("inf")
        return (int(self.options.get("time_ms", 0)) + _GRACE_MS) / 1000

    def _checked(self, name: str, value: str) -> str:
        """The value in its one spelling."""
        if name in _CHOICES:
            if fold(value) in _CHOICES[name]:
                return fold(value)
            wanted = f"to be one of {', '.join(_CHOICES[name])}"
        elif name in _MOST:
            if re.fullmatch("[0-9]{1,12}", value) and 1 <= int(value) <= _MOST[name]:
                return str(int(value))
            wanted = f"from 1 to {_MOST[name]:,}"
        elif not self.is_ours or name == WEIGHTS:
            return value
        elif _SETTINGS[name] is bool:
            if fold(value) in ("true", "false"):
                return fold(value)
            wanted = "to be true or false"
        else:
            number, least = read_value(value), int(name == "root_width")
            if _SETTINGS[name] is float and type(number) in (int, float) and number >= least:
                return str(number)
            if type(number) is int and least <= number <= _LARGEST_SETTING:
                return str(number)
            wanted = f"to be a {'whole ' * (_SETTINGS[name] is int)}number from {least} up"
        raise self._mistake(f"needs {name} {wanted}, not {quote(value)}")

    def _mistake(self, cause: str) -> InvalidArgumentError:
        return InvalidArgumentError("bot", f"{quote(self.target)} {cause}")


def read_value(text: str) -> Any:
    """A Python literal, one of JSON's words, or else the text itself."""
    try:
        return _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return text


def _read_target(text: str) -> str:
    scheme, is_url, address = text.partition("://")
    if fold(text) in _OWN_BOTS:
        return fold(text)
    if text.startswith(PYTHON):
        if re.fullmatch(r"py:.+:[^:=]+", text):
            return text
        cause = f"expected py:MODULE:FUNCTION or py:FILE.py:FUNCTION, not {quote(text)}"
    elif is_url and re.search("[@?]", address):  # it may be a secret, so it is not quoted
        cause = "an address takes no password or query; give a token as in URL:token_env=NAME"
    elif is_url and scheme.lower() in ("grpc", "grpcs", "http", "https"):
        scheme = scheme.lower()
        rest = ":[0-9]{1,5}" if scheme == "grpc" else r"(:[0-9]{1,5})?(/[^\s:]*)?"
        if re.fullmatch(rf"(\[[0-9a-fA-F:.]+\]|[\w.-]+){rest}", address):
            return f"{scheme}://{address}"
        cause = f"expected {scheme}://HOST:PORT, not {quote(text)}"
    elif fold(text.partition(":")[0]) in _OWN_BOTS:
        cause = f"options are written as in expert:playouts=2000, not {quote(text)}"
    else:
        everything = f"{', '.join(_OWN_BOTS)}, py:MODULE:NAME, and grpc(s) or http(s) URLs"
        cause = (
            f"unknown bot {quote(text)}{suggest(text, _OWN_BOTS) or f'; there are {everything}'}"
        )
    raise InvalidArgumentError("bot", cause)
