"""The parts that plots are made of."""

import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from blindhand.arena.statistics import Interval

T = TypeVar("T")

BLUE, ORANGE, GREY = "#1f5fa8", "#d9822b", "#6b7280"
_LONGEST_LABEL = 40
_BINS = 30


class Plot(NamedTuple):
    title: str
    figure: Figure


def draw_with(painter: Callable[[Axes, T], str], figures: T) -> Plot:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e5e7eb")
    axes.set_axisbelow(True)
    title = painter(axes, figures)
    # Matplotlib's own wrapping reads dollar signs as mathematics, whatever parse_math says.
    figure.suptitle(textwrap.fill(title, 75), fontsize=11, parse_math=False)
    return Plot(title, figure)


def rows(axes: Axes, labels: list[str], intervals: list[Interval]) -> None:
    places = range(len(labels))
    axes.errorbar(means(intervals), places, xerr=reaches(intervals), fmt="o", color=BLUE, capsize=4)
    axes.set_yticks(places, labels, parse_math=False)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    if figure := axes.get_figure(root=True):
        figure.set_figheight(1.3 + 0.3 * len(labels))


def means(intervals: Sequence[Interval]) -> list[float]:
    return [each.mean for each in intervals]


def reaches(intervals: Sequence[Interval]) -> list[list[float]]:
    return [
        [max(0, each.mean - each.low) for each in intervals],
        [max(0, each.high - each.mean) for each in intervals],
    ]


def percent(share: float, _place: float) -> str:
    return f"{100 * share:z.4g}%"


def label(bot: str) -> str:
    bot = "".join(c if c.isprintable() else " " for c in bot)  # SVG allows no control characters
    return bot if len(bot) <= _LONGEST_LABEL else "..." + bot[3 - _LONGEST_LABEL :]


def bin_edges(values: Sequence[float]) -> list[float] | int:
    """Whole numbers get bins that each hold equally many of them."""
    if any(value != int(value) for value in values):
        return _BINS
    low, high = min(values), max(values)
    step = 1 + (high - low) // _BINS
    edges: list[float] = (np.arange(low, high + step + 1, step) - 0.5).tolist()
    return edges
