"""Measuring strength. `play` is what `blindhand arena` calls."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blindhand.arena.tournament import play

__all__ = ["play"]


def __getattr__(name: str) -> object:
    """Imports on demand, since every child process imports this package and few need it all."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from blindhand.arena import tournament

    return getattr(tournament, name)
