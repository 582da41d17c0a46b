"""`blindhand arena`."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blindhand.cli import options as shared
from blindhand.cli.presenting import Plot, Presenter, Report
from blindhand.core.errors import InvalidArgumentError, quote

if TYPE_CHECKING:
    from blindhand.arena.stopping_rule import Standing

Game = Annotated[str, typer.Argument(metavar="GAME", help="A game's id, such as quartetnary.")]
Workers = Annotated[int | None, typer.Option(help="Local processes. Default: one for each core.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]

_BOTS = (
    "One bot plays every seat, to measure the game. Of two, the first takes each seat in turn "
    "against a table of the second. More play a round robin. "
    "A bot is a level, random, counter, textbook, policy, py:MODULE:NAME or py:FILE.py:NAME (a "
    "function or a class), or a grpc, grpcs, http or https URL. It may have a label and options, "
    "as in new=expert:playouts=2000."
)


def arena(
    game: Game,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help=_BOTS)],
    players: Annotated[
        int | None, typer.Option(help="Seats at the table. Default: the game's usual number.")
    ] = None,
    mixed: Annotated[
        bool, typer.Option("--mixed", help="Seat all the bots at one table, in every rotation.")
    ] = False,
    deals: Annotated[
        int | None,
        typer.Option(help="The most deals a pairing. Default: 200; 100,000 with a stopping rule."),
    ] = None,
    seed: Annotated[
        str | None,
        typer.Option(
            help="Any text. It fixes the deals and the bots' luck. Default: that of --out, or a "
            "fresh one that no bot can guess."
        ),
    ] = None,
    within: Annotated[
        float | None,
        typer.Option(metavar="POINTS", help="Stop when the 95% interval is this near the share."),
    ] = None,
    sprt: Annotated[
        str | None,
        typer.Option(
            metavar="LOW,HIGH", help="Stop when one of two win shares, such as 50,53, is ruled out."
        ),
    ] = None,
    ladder: Annotated[
        str | None,
        typer.Option(metavar="OPTION=N,N", help="Try the first bot at each: playouts=100,1000."),
    ] = None,
    sweep: Annotated[
        str | None,
        typer.Option(
            metavar="OPTION=A,B", help="Repeat the run for each value of a game's option."
        ),
    ] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH=VALUE", help="A set-up field: rules.hand_size=5. Repeatable."),
    ] = None,
    load: Annotated[
        list[str] | None,
        typer.Option(metavar="GAME=FILE", help="Play with this deck or component set."),
    ] = None,
    games: shared.Games = None,
    move_cap: Annotated[
        int | None, typer.Option(help="Score a game as it stands after this many moves.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep every game in this JSON Lines file, or resume it."),
    ] = None,
    report: Report = None,
    plot: Plot = None,
    replace: shared.Replace = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: shared.Json = False,
) -> None:
    """Measure bots against each other, or measure a game: its fairness, length and cards."""
    from blindhand.arena import play
    from blindhand.cli.progress import progress_bar
    from blindhand.custom.watchdog import exit_when_stuck

    exit_when_stuck()
    presenter = Presenter(as_json, report, plot, replace)
    try:
        with redirect_stdout(sys.stderr), progress_bar() as show:  # a custom game may print
            summary = play(
                game,
                *bots,
                players=players,
                deals=deals,
                seed=seed,
                within=None if within is None else within / 100,
                sprt=None if sprt is None else _read_shares(sprt),
                ladder=ladder,
                sweep=sweep,
                mixed=mixed,
                games=games or (),
                options=read_options(option),
                components=_read_components(game, load or (), games or ()),
                move_cap=move_cap,
                out=out,
                workers=workers,
                scheduler=scheduler,
                _on_progress=lambda standings: show(*describe_progress(standings)),
            )
    except KeyboardInterrupt:
        advice = "the same command resumes" if out else "with --out, a run can be resumed"
        print(f"interrupted; {advice}", file=sys.stderr)
        raise typer.Exit(130) from None
    presenter.present(summary)


def describe_progress(standings: "Sequence[Standing]") -> tuple[int, int, str]:
    done = sum(len(standing.deals) for standing in standings)
    words = f"{done:,} deals"
    if done and len(standings) == 1:
        shares, sprt = standings[0].shares, standings[0].goal.sprt
        words += ", {:.1%} ({:.1%} to {:.1%})".format(*shares.interval())
        words += f", LLR {shares.log_likelihood_ratio(*sprt):+.2f}" if sprt else ""
    return done, sum(standing.expected_deals() for standing in standings), words


def read_options(given: Sequence[str] | None) -> dict[str, str]:
    return dict(_split(each, "--option", "NAME=VALUE") for each in given or ())


def _split(text: str, flag: str, form: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not (name and value):
        raise InvalidArgumentError(flag, f"expected {form}, not {quote(text)}")
    return name, value


def _read_shares(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        cause = f"expected two percentages, as in 50,53, not {quote(text)}"
        raise InvalidArgumentError("--sprt", cause) from None
    return low / 100, high / 100


def _read_components(game: str, load: Sequence[str], games: Sequence[str]) -> bytes | None:
    from blindhand.engine.catalog import Catalog

    catalog, entries = Catalog(games), [_split(each, "--load", "GAME=FILE") for each in load]
    if len(entries) > 1 or any(catalog.find(g, "--load") != catalog.find(game) for g, _ in entries):
        raise InvalidArgumentError("--load", "give one file, for the game that is played")
    return shared.read_file(entries[0][1]) if entries else None
