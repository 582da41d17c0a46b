"""How a bot is written: `hard`, `expert:time_ms=20`, `py:bots:greedy`, `grpc://host:50051`."""

import re
from dataclasses import dataclass, replace
from typing import Self

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.names import fold, suggest
from blindhand.engine.call import MAX_LIMITS
from blindhand.engine.moves import BASELINES
from blindhand.games.game import Level
from blindhand.v1 import bot_pb2

PYTHON = "py:"
GRPC = "grpc://"

_LEVELS = {level.name.lower(): level for level in Level}
_OWN_BOTS = (*_LEVELS, *BASELINES)
_MOST = {**MAX_LIMITS, "timeout_ms": 86_400_000}
_CHOICES = {"level": tuple(_LEVELS), "baseline": tuple(BASELINES)}
_GRACE_MS = 10_000


@dataclass(frozen=True)
class Spec:
    target: str
    options: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = re.fullmatch(r"(.*?)(?::([^:/]*=[^/]*))?", text.strip(), re.DOTALL)
        assert parts is not None
        spec = cls(_read_target(parts[1]), {})
        for option in re.split("[,:]", parts[2]) if parts[2] else ():
            name, _, value = option.partition("=")
            spec = spec.with_option(name, value)
        return spec

    def __str__(self) -> str:
        options = ",".join(f"{name}={value}" for name, value in sorted(self.options.items()))
        return f"{self.target}:{options}" if options else self.target

    @property
    def is_ours(self) -> bool:
        return self.target in _OWN_BOTS

    def with_option(self, name: str, value: str) -> Self:
        name, value = fold(name), fold(value)
        known = [*_MOST, *(() if self.is_ours else _CHOICES)]
        if name not in known:
            hint = suggest(name, known) or f"; the options are {', '.join(known)}"
            raise self._mistake(f"has no option {quote(name)}{hint}")
        if name in self.options:
            raise self._mistake(f"is given {name} twice")
        if name in _CHOICES:
            if value not in _CHOICES[name]:
                choices = ", ".join(_CHOICES[name])
                raise self._mistake(f"needs {name} to be one of {choices}, not {quote(value)}")
        elif re.fullmatch("[0-9]{1,12}", value) and 1 <= int(value) <= _MOST[name]:
            value = str(int(value))
        else:
            raise self._mistake(f"needs {name} from 1 to {_MOST[name]:,}, not {quote(value)}")
        return replace(self, options={**self.options, name: value})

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

    def _mistake(self, cause: str) -> InvalidArgumentError:
        return InvalidArgumentError("bot", f"{quote(self.target)} {cause}")


def _read_target(text: str) -> str:
    if fold(text) in _OWN_BOTS:
        return fold(text)
    if text.startswith(PYTHON):
        if re.fullmatch(r"py:.+:[^:]+", text):
            return text
        cause = f"expected py:MODULE:FUNCTION or py:FILE.py:FUNCTION, not {quote(text)}"
    elif text.startswith(GRPC):
        if re.fullmatch(r"grpc://[^/\s]+:[0-9]{1,5}", text):
            return text
        cause = f"expected grpc://HOST:PORT, not {quote(text)}"
    elif fold(text.partition(":")[0]) in _OWN_BOTS:
        cause = f"options are written as in expert:playouts=2000, not {quote(text)}"
    else:
        everything = f"{', '.join(_OWN_BOTS)}, py:MODULE:FUNCTION and grpc://HOST:PORT"
        cause = (
            f"unknown bot {quote(text)}{suggest(text, _OWN_BOTS) or f'; there are {everything}'}"
        )
    raise InvalidArgumentError("bot", cause)
