"""Measuring strength. `play` is what `blindhand arena` calls, and `compare` is `results A B`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blindhand.arena.comparison import compare
    from blindhand.arena.entrants import Entrant
    from blindhand.arena.tournament import play

__all__ = ["Entrant", "compare", "play"]

_MODULES = {"Entrant": "entrants", "compare": "comparison", "play": "tournament"}


def __getattr__(name: str) -> object:
    """Imports on demand, since every child process imports this package and few need it all."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
