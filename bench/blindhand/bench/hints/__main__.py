"""`python -m blindhand.bench.hints` checks hints' chances, and fits their split of a score."""

from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from blindhand.arena.workers import open_pool
from blindhand.bench.hints import calibration, sources
from blindhand.engine.catalog import Catalog
from blindhand.games.books_of_time.wire.encoding import SCORE_SOURCES

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Share = Annotated[float, typer.Option(min=0.001, max=1, help="Of the decisions, how many to use.")]
Workers = Annotated[int | None, typer.Option(help="Processes. Default: one for each core.")]


@app.command("calibration")
def calibrate(
    game: str,
    games: Annotated[int, typer.Option(min=2, help="Against its like, and against others.")] = 540,
    share: Share = 0.08,
    playouts: Annotated[
        int, typer.Option(min=1, help="For each hint. The games are played with a 25th of them.")
    ] = calibration.PLAYOUTS,
    seed: str = "report",
    plot: Annotated[Path | None, typer.Option(help="Draw the curves in this PNG file.")] = None,
    keep: Annotated[Path | None, typer.Option(help="Save every forecast in this NPZ file.")] = None,
    workers: Workers = None,
) -> None:
    """Compare the chances in hints with what happened, at tables of 2, 3 and 4."""
    observe = partial(calibration.observe, Catalog().find(game).id, seed, playouts)
    with open_pool(workers, None) as pool:
        observed = list(pool.map(partial(observe, n, True, share) for n in range(games)))
        if "success, like" in calibration.gather(observed):
            # Only one seat is advised, and no playouts are needed.
            observed += pool.map(partial(observe, n, False, 3 * share) for n in range(games))
    forecasts = calibration.gather(observed)
    if keep:
        np.savez_compressed(keep, allow_pickle=False, **forecasts)
    for kind, rows in forecasts.items():
        _print_forecasts(kind, rows)
    if plot:
        from blindhand.bench.hints import plots

        plots.plot(Catalog().find(game).describe().name, forecasts, plot)


def _print_forecasts(kind: str, rows: calibration.Forecasts) -> None:
    whole, unit = calibration.pool(rows), 1 if kind == "score" else 100
    print(f"{kind}: {whole.size:,} forecasts in {len(np.unique(rows[:, 0])):,} games")
    print(f"  outcome less forecast {unit * whole.gap:+.2f} +/- {unit * whole.margin:.2f}")
    if kind == "score" or not (bins := calibration.tenths(rows)):
        return
    print(f"  a tenth is off by {100 * calibration.mean_gap(bins):.2f} on average")
    for each in bins:
        gap = f"{100 * each.gap:+6.1f} +/- {100 * each.margin:4.1f}"
        print(f"  {each.forecast:6.1%} {gap} {each.size:8,}")


@app.command("sources")
def fit_sources(games: int = 60, seed: str = "fit", workers: Workers = None) -> None:
    """Measure the split of a Books of Time score by source, and print a new fit."""
    with open_pool(workers, None) as pool:
        by_game = pool.map(partial(sources.cases_of, seed, number) for number in range(games))
        cases = [case for game in by_game for case in game]
    for source, (mean, bias, error) in zip(SCORE_SOURCES, sources.errors(cases), strict=True):
        print(f"{source:<11} mean {mean:5.1f}, forecast {bias:+.1f} off, error {error:.1f} (rms)")
    for name, value in sources.fit(cases).items():
        print(f"{name} = {value}")


if __name__ == "__main__":
    app()
