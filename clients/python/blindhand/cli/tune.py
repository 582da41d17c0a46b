"""`blindhand tune`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from blindhand.cli import options
from blindhand.cli.arena import Game, Scheduler, Workers
from blindhand.cli.output import plain, print_json, say


def tune(
    game: Game,
    players: Annotated[
        str | None,
        typer.Option(metavar="N,N", help="The counts to fit. Default: all that it needs."),
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same weights.")] = 0,
    effort: Annotated[float, typer.Option(help="Scales the games played.")] = 1,
    components: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A deck or component set to fit to.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the weights.")] = Path(
        "weights.json"
    ),
    keep: Annotated[
        bool, typer.Option(help="Keep the file's weights for the player counts not fitted now.")
    ] = True,
    start: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Go on from a weights file, or a set with weights."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the learning curve in this picture.")
    ] = None,
    replace: options.Replace = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Fit a game's networks by self-play."""
    from blindhand.arena.workers import open_pool
    from blindhand.cli.progress import progress_bar
    from blindhand.core.files import check_output, sole_writer
    from blindhand.tune.fitting import Fitter, run
    from blindhand.tune.output import Output

    if plot:  # a missing extra is better found before the fit
        from blindhand.tune.plot import plot_curves

        check_output(plot, "--plot", replace=replace)

    fitter = Fitter(game, seed, effort, components, start)
    fits = fitter.plan(players)
    if fitted_set := fitter.fitted_set_path(out):
        check_output(fitted_set, "--out", replace=replace)
    with sole_writer(out), open_pool(workers, scheduler) as pool, progress_bar() as show:
        file = Output(out, fitter.recipe, keep=keep)
        for fitted, (counts, fit) in enumerate(fits):
            for done in run(fit, pool):
                where = f"{','.join(map(str, counts))} players, round {int(done)} of {fit.rounds}"
                show(fitted + done / fit.rounds, len(fits), where)
                if done == fit.rounds_done and (point := fit.curve.get(fit.rounds_done)):
                    figures = ", ".join(f"{name} {value:.4g}" for name, value in point.items())
                    print(f"{where}: {plain(figures)}", file=sys.stderr)
            file.add(counts, fit)
    if fitted_set:
        fitter.write_fitted_set(file.fits[0].weights, fitted_set)
    if plot:
        plot_curves(file.fits, plot)
    if as_json:
        paths = {"out": str(out), "components": fitted_set and str(fitted_set)}
        print_json({**paths, "players": file.players, "command": file.command()})
        return
    say(f"Wrote {out}. To make it again: {file.command()}")
    if fitted_set:
        say(f"To play with these weights: --load {fitter.game.id}={fitted_set}")
