"""Bots as `play` takes them."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import cloudpickle

from blindhand.arena.sources import digest_of_name, digest_of_object
from blindhand.arena.specs import NO_WEIGHTS, PYTHON, WEIGHTS, Spec
from blindhand.core.errors import InvalidArgumentError
from blindhand.v1 import bot_pb2


class ChoosesMoves(Protocol):
    def choose_move(self, request: bot_pb2.ChooseMoveRequest, /) -> object: ...


AnyBot = str | Callable[..., Any] | ChoosesMoves


@dataclass(frozen=True)
class Entrant:
    """A bot with a label or options, where they cannot be written into its text."""

    bot: AnyBot
    label: str = ""
    options: Mapping[str, object] = field(default_factory=dict)


class Entry(NamedTuple):
    """A bot, checked and ready to be sent to a worker."""

    spec: Spec
    pickled: bytes | None = None
    """A bot that was given as an object."""

    digest: str = ""
    """This is a digest of a Python bot's code."""

    weights: bytes | None = None
    """One of our bots plays a card game with these in place of the game's own. Empty is none."""


def enter(given: AnyBot | Entrant) -> Entry:
    entrant = given if isinstance(given, Entrant) else Entrant(given)
    if isinstance(entrant.bot, str):
        spec, pickled = Spec.parse(entrant.bot), None
        module = spec.target.removeprefix(PYTHON).rpartition(":")[0]
        digest = digest_of_name(module) if spec.is_python else ""
    else:
        code = _code_of(entrant.bot)
        spec = Spec(f"{PYTHON}{code.__module__}:{code.__qualname__}")
        pickled, digest = cloudpickle.dumps(entrant.bot), digest_of_object(code)
    for name, value in entrant.options.items():
        spec = spec.with_value(name, value)
    spec = spec.with_label(entrant.label) if entrant.label else spec
    return Entry(spec.with_token_read(), pickled, digest, _weights_of(spec))


def _weights_of(spec: Spec) -> bytes | None:
    if not spec.is_ours or (name := spec.options.get(WEIGHTS)) is None:
        return None
    if name == NO_WEIGHTS:
        return b""
    if not (content := Path(name).expanduser().read_bytes()):
        raise InvalidArgumentError(name, "is empty")
    return content


def _code_of(bot: Any) -> Any:
    """Returns the function or class behind a bot."""
    if isinstance(bot, functools.partial):
        return _code_of(bot.func)
    return bot if hasattr(bot, "__qualname__") else type(bot)
