"""The learning curves as a picture."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from blindhand.learning.weights_file import StoredFit


def plot_curves(fits: Sequence[StoredFit], path: Path) -> None:
    """A panel for each figure, with a line for each fit."""
    names = sorted({name for fit in fits for point in fit.curve.values() for name in point})
    figure = Figure(figsize=(6.4, 2.2 * len(names)), layout="constrained")
    panels = figure.subplots(len(names), sharex=True, squeeze=False)[:, 0]
    for name, axes in zip(names, panels, strict=True):
        for fit in fits:
            values = {rounds: point[name] for rounds, point in fit.curve.items() if name in point}
            label = f"{', '.join(map(str, fit.players))} players"
            axes.plot(list(values), list(values.values()), marker=".", label=label)
        axes.set_title(name, loc="left")
        axes.grid(alpha=0.3)
    panels[0].legend()
    panels[-1].set_xlabel("rounds")
    figure.savefig(path, dpi=120)
