"""Calibration curves. Only this module needs the `report` extra."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from blindhand.bench.hints.calibration import UNLIKE, Forecasts, tenths

# Each panel's kinds of forecast, and the half-width of its grey band.
_PANELS = {
    "Win chance, against its like": (["win"], 0.05),
    "Success chance, against its like": (["success, like"], 0.02),
    "Success chance, against others": ([f"success, {field}" for field in UNLIKE], 0.04),
}
_FEWEST_FORECASTS = 20  # in a tenth that is drawn


def plot(game: str, forecasts: Mapping[str, Forecasts], path: Path) -> None:
    panels = {title: panel for title, panel in _PANELS.items() if panel[0][0] in forecasts}
    figure = Figure(figsize=(1.4 + 3.2 * len(panels), 3.4), layout="constrained")
    for place, (title, (kinds, band)) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), place)
        axes.axhspan(-100 * band, 100 * band, color="#e5e7eb")
        axes.axhline(0, color="#6b7280", linewidth=0.8)
        for kind in (kind for kind in kinds if kind in forecasts):
            bins = [each for each in tenths(forecasts[kind]) if each.size >= _FEWEST_FORECASTS]
            axes.errorbar(
                [each.forecast for each in bins],
                [100 * each.gap for each in bins],
                [100 * each.margin for each in bins],
                fmt="o-",
                markersize=4,
                linewidth=1,
                capsize=2,
                label=kind.partition(", ")[2],
            )
        low, high = axes.get_ylim()
        axes.set(xlim=(0, 1), ylim=(min(low, -15), max(high, 15)), xlabel="forecast")
        axes.set_title(title, fontsize=10)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        if len(kinds) > 1:
            axes.legend(frameon=False, fontsize=8)
    figure.axes[0].set_ylabel("outcome less forecast, in points")
    figure.suptitle(game, fontsize=11)
    figure.savefig(path, dpi=110)
