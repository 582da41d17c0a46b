"""Measuring strength. `play` is what `blindhand arena` calls."""

from blindhand.arena.contest import play

__all__ = ["play"]
