"""A grid of figures, and the ways in which its cells are written."""

from typing import NamedTuple

from blindhand.arena.summary import Match, Place, SeatShare


class Grid(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    labels: int = 1
    """How many columns at the left hold words; the rest hold figures."""


def points(mean: float, low: float, high: float) -> str:
    return f"{100 * mean:+z.1f} ({100 * low:+z.1f} to {100 * high:+z.1f})"


def share(of: Match | SeatShare | Place) -> str:
    return f"{of.win_share:.1%} ({of.low:.1%} to {of.high:.1%})"


def figure(mean: float | None, margin: float | None = None, sign: str = "") -> str:
    if mean is None:
        return "-"
    return f"{mean:{sign}.2f}" + ("" if margin is None else f" ± {margin:.2f}")
