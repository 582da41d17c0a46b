"""`blindhand results`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from blindhand.cli import options
from blindhand.cli.output import print_json
from blindhand.cli.presenting import Plot, Presenter, Report
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError, quote


def results(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `arena --out` wrote.")],
    second: Annotated[
        Path | None,
        typer.Argument(metavar="[SECOND]", help="Another run of the same deals, to compare with."),
    ] = None,
    record: Annotated[
        str | None,
        typer.Option(
            metavar="[PAIRING:]DEAL:SEAT",
            help="Print the game in which the hero had this seat, as a GameRecord for `review`.",
        ),
    ] = None,
    games: options.Games = None,
    report: Report = None,
    plot: Plot = None,
    replace: options.Replace = False,
    as_json: options.Json = False,
) -> None:
    """Sum up a stored arena run, compare two, or take out one game. A run need not be finished."""
    from blindhand.arena.archive import read_record, read_summary
    from blindhand.arena.comparison import compare

    if record is not None:
        if report or plot or second:
            raise InvalidArgumentError("--record", "one game has no report, plot or second file")
        parts = re.fullmatch(r"(?:([0-9]{1,9}):)?([0-9]{1,9}):([0-9]{1,9})", record)
        if parts is None:
            cause = f"expected DEAL:SEAT or PAIRING:DEAL:SEAT, as in 12:0, not {quote(record)}"
            raise InvalidArgumentError("--record", cause)
        pairing, deal, seat = map(int, parts.groups("0"))
        print_json(read_record(file, deal, seat, pairing, games or ()))
        return
    presenter = Presenter(as_json, report, plot, replace)
    if second:
        presenter.present(compare(file, second))
        return
    summary = read_summary(file)
    if not summary.matches:
        raise FailedPreconditionError(f"{file} holds no deal to count yet")
    presenter.present(summary)
    if summary.failure:
        raise FailedPreconditionError(summary.failure)
