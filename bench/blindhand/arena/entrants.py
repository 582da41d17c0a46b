"""Bots as `play` takes them."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import cloudpickle

from blindhand.arena.specs import PYTHON, Spec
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


def enter(given: AnyBot | Entrant) -> Entry:
    entrant = given if isinstance(given, Entrant) else Entrant(given)
    if isinstance(entrant.bot, str):
        spec, pickled = Spec.parse(entrant.bot), None
    else:
        spec, pickled = Spec(_name(entrant.bot)), cloudpickle.dumps(entrant.bot)
    for name, value in entrant.options.items():
        spec = spec.with_value(name, value)
    spec = spec.with_label(entrant.label) if entrant.label else spec
    return Entry(spec.with_token_read(), pickled)


def _name(bot: Any) -> str:
    if isinstance(bot, functools.partial):
        return _name(bot.func)
    named = bot if hasattr(bot, "__qualname__") else type(bot)
    return f"{PYTHON}{named.__module__}:{named.__qualname__}"
