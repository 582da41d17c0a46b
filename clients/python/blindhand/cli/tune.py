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
    effort: Annotated[float, typer.Option(help="Scales the games played; 1 is what ships.")] = 1,
    components: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A deck or component set to fit to.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the weights.")] = Path(
        "weights.json"
    ),
    keep: Annotated[
        bool, typer.Option("--keep", help="Keep the file's weights for other player counts.")
    ] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Fit a game's policy by self-play."""
    from blindhand.arena.workers import open_pool
    from blindhand.cli.progress import progress_bar
    from blindhand.tune.fitting import Fitter
    from blindhand.tune.weights_file import WeightsFile

    fitter = Fitter(game, seed, effort, components)
    counts = fitter.read_player_counts(players)
    file = WeightsFile(out, fitter.recipe, keep=keep)
    with open_pool(workers, scheduler) as pool, progress_bar() as show:
        for fitted, count in enumerate(counts):
            for step in fitter.fit(count, pool):
                where = f"{count} players, round {int(step.rounds_done)} of {step.rounds}"
                show(fitted + step.rounds_done / (step.rounds or 1), len(counts), where)
                if step.news:
                    print(f"{where}: {plain(step.news)}", file=sys.stderr)
            file.add(count, step.weights)
    fitted_set = fitter.write_fitted_set(file.fitted[counts[0]], out.parent)
    if as_json:
        paths = {"out": str(out), "components": fitted_set and str(fitted_set)}
        print_json({**paths, "players": counts, "command": file.command()})
        return
    say(f"Wrote {out}. To make it again: {file.command()}")
    if fitted_set:
        say(f"To play with these weights: --load {fitter.game.id}={fitted_set}")
