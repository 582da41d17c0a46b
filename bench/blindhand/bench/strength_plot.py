"""Strength against time. It needs the `report` extra."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from blindhand.arena.plots import Plot, draw_with, mark_fair_share
from blindhand.bench.rows import Row


def draw(rows: Sequence[Row], stored: Sequence[Row]) -> Plot:
    """A line for each game's matches, and a dotted one for those of a stored run."""
    matches = [[row for row in run if row.time_ms] for run in (rows, stored)]
    return draw_with(_paint, matches)


def _paint(axes: Axes, runs: list[list[Row]]) -> str:
    games = list(dict.fromkeys(row.game for run in runs for row in run))
    for run, style, suffix in zip(runs, ("o-", "x:"), ("", ", stored"), strict=True):
        for game, group in groupby(run, attrgetter("game")):
            points = map(attrgetter("time_ms", "win_share", "low", "high"), group)
            times, shares, lows, highs = zip(*points, strict=True)
            colour = f"C{games.index(game)}"
            axes.plot(times, shares, style, color=colour, label=game + suffix)
            axes.fill_between(times, lows, highs, color=colour, alpha=0.12)
    budgets = sorted({row.time_ms or 0 for run in runs for row in run})
    axes.set_xscale("log")
    axes.set_xticks(budgets, map(str, budgets))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("milliseconds a move")
    for text in axes.legend(frameon=False).get_texts():
        text.set_parse_math(False)
    first = runs[0][0]
    mark_fair_share(axes, 1 / first.players)
    return f"The expert against {first.peer}, {first.players} players"
