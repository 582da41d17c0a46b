"""`blindhand tune`."""

import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blindhand.cli import options
from blindhand.cli.arena import Scheduler, Workers, describe_progress, read_options
from blindhand.cli.output import plain, print_json, say
from blindhand.core.errors import InvalidArgumentError

if TYPE_CHECKING:
    from blindhand.arena.pool import Pool
    from blindhand.learning.self_play import Fit
    from blindhand.tune.fitting import Fitter
    from blindhand.tune.output import Output


def tune(
    game: Annotated[
        str | None,
        typer.Argument(metavar="[GAME]", help="A game's id. Default: the one that --game holds."),
    ] = None,
    games: options.Games = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Fit a card game to this choice. Repeatable."),
    ] = None,
    players: Annotated[
        str | None,
        typer.Option(metavar="N,N", help="The counts to fit. Default: all that it needs."),
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same weights.")] = 0,
    effort: Annotated[float, typer.Option(help="Scales the games played.")] = 1,
    components: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A deck or component set to fit to.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Where to write the weights. Default: beside your game's file, or in this folder.",
        ),
    ] = None,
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
    match_seconds: Annotated[
        float, typer.Option(help="The length of a card game's closing match; 0 leaves it out.")
    ] = 45,
    replace: options.Replace = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Fit a game's networks by self-play."""
    from blindhand.arena.workers import open_pool
    from blindhand.cli.progress import progress_bar
    from blindhand.core.files import check_output, sole_writer
    from blindhand.tune.closing_match import closing_match
    from blindhand.tune.fitting import Fitter
    from blindhand.tune.output import Output

    if plot:  # a missing extra is better found before the fit
        from blindhand.tune.plot import plot_curves

        check_output(plot, "--plot", replace=replace)
    if not match_seconds >= 0:
        raise InvalidArgumentError("--match-seconds", f"must be 0 or more, not {match_seconds}")

    fitter = Fitter(
        game,
        games or (),
        seed=seed,
        effort=effort,
        options=read_options(option),
        components=components,
        start=start,
    )
    fits, out = fitter.plan(players), out or fitter.default_out
    if fitted_set := fitter.fitted_set_path(out):
        check_output(fitted_set, "--out", replace=replace)
    try:
        with sole_writer(out), open_pool(workers, scheduler) as pool:
            file = Output(out, fitter.recipe, keep=keep)
            _run_fits(fitter, fits, file, pool)
    except KeyboardInterrupt:
        print("interrupted; the same command resumes", file=sys.stderr)
        raise typer.Exit(130) from None
    if fitted_set:
        fitter.write_fitted_set(file.fits[0].weights, fitted_set)
    if plot:
        plot_curves(file.fits, plot)
    if not as_json:
        say(f"Wrote {out}. To make it again: {file.command()}")
        if advice := _how_to_use(fitter, out, fitted_set):
            say(advice)

    gain = None
    if fitter.is_card_game and match_seconds:
        with redirect_stdout(sys.stderr), progress_bar() as show:
            began = time.monotonic()
            gain = closing_match(
                fitter,
                out,
                file.players,
                match_seconds,
                workers=workers,
                scheduler=scheduler,
                on_progress=lambda standings: show(
                    time.monotonic() - began,
                    match_seconds,
                    f"the closing match: {describe_progress(standings)[2]}",
                ),
            )
    if as_json:
        paths = {"out": str(out), "components": fitted_set and str(fitted_set)}
        match = gain._asdict() if gain else None
        print_json({**paths, "players": file.players, "command": file.command(), "match": match})
    elif gain:
        say(gain.words())


def _run_fits(
    fitter: "Fitter", fits: list[tuple[list[int], "Fit"]], file: "Output", pool: "Pool"
) -> None:
    from blindhand.cli.progress import progress_bar
    from blindhand.tune.checkpoint import Checkpoint
    from blindhand.tune.fitting import run

    checkpoints = [Checkpoint(file.path, fit, fitter.identity(sizes, fit)) for sizes, fit in fits]
    with progress_bar() as show:
        for fitted, ((counts, fit), checkpoint) in enumerate(zip(fits, checkpoints, strict=True)):
            table = f"{','.join(map(str, counts))} players"
            if checkpoint.resume():
                print(f"{table}: resuming after round {fit.rounds_done}", file=sys.stderr)
            for done in run(fit, pool):
                where = f"{table}, round {int(done)} of {fit.rounds}"
                show(fitted + done / fit.rounds, len(fits), where)
                if done == fit.rounds_done:
                    checkpoint.save_if_due()
                    if point := fit.curve.get(fit.rounds_done):
                        figures = ", ".join(f"{name} {value:.4g}" for name, value in point.items())
                        print(f"{where}: {plain(figures)}", file=sys.stderr)
            file.add(counts, fit)
    for checkpoint in checkpoints:
        checkpoint.remove()


def _how_to_use(fitter: "Fitter", out: Path, fitted_set: Path | None) -> str:
    if fitted_set:
        return f"To play with these weights: --load {fitter.game.id}={fitted_set}"
    if not fitter.is_card_game or (fitter.home and fitter.home.resolve() == out.resolve()):
        return ""
    if fitter.home:
        return f"To play with these weights, move them to {fitter.home}"
    return (
        f"To play with these weights, keep them as {fitter.default_out} beside a copy of the "
        f"game's rules, and give that copy as --game. The rules: {fitter.rules_file}"
    )
