"""What `arena` and `results` make of a summary: tables or JSON, a report and a plot."""

import importlib.util
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blindhand.cli.grid import print_grid
from blindhand.cli.output import print_json, say, warn
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError
from blindhand.core.files import check_output

if TYPE_CHECKING:
    from blindhand.arena.comparison import Comparison
    from blindhand.arena.summary import Summary
    from blindhand.arena.summary_text import Text

Report = Annotated[
    Path | None, typer.Option(metavar="FILE.html", help="Write a report, with plots.")
]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE.png", help="Save the main plot, as PNG or SVG.")
]


@dataclass(frozen=True)
class Presenter:
    """Checks its files when it is made, so that a long run cannot end in a typing mistake."""

    as_json: bool
    report: Path | None
    plot: Path | None
    replace: bool

    def __post_init__(self) -> None:
        _check_path(self.report, "--report", (".html", ".htm"), self.replace)
        check_plot(self.plot, self.replace)
        if self.report:
            _check_extra()

    def present(self, figures: "Summary | Comparison") -> None:
        from blindhand.arena.summary_text import describe

        text = describe(figures)
        warn(figures.warnings)
        if self.as_json:
            print_json(figures.as_json())
        else:
            _print_text(text)
        if self.report or self.plot:
            from blindhand.arena.plots import draw
            from blindhand.arena.report import write_plot, write_report

            self.__post_init__()  # the run itself, or another, may have made such a file
            if self.report:
                write_report(figures.plan, text, draw(figures), self.report)
            if self.plot:
                write_plot(next(draw(figures)), self.plot)


def check_plot(path: Path | None, replace: bool) -> None:
    _check_path(path, "--plot", (".png", ".svg"), replace)
    if path:
        _check_extra()


def _check_extra() -> None:
    if not all(map(importlib.util.find_spec, ("jinja2", "matplotlib"))):
        raise FailedPreconditionError(
            "reports and plots need blindhand's `report` extra: pip install '.[report]' in a clone"
        )


def _check_path(path: Path | None, flag: str, suffixes: tuple[str, str], replace: bool) -> None:
    if path and path.suffix.lower() not in suffixes:
        raise InvalidArgumentError(flag, f"the name must end in {' or '.join(suffixes)}")
    if path:
        check_output(path, flag, replace=replace)


def _print_text(text: "Text") -> None:
    say(text.headline)
    for grid in text.grids:
        say()
        say(grid.title)
        print_grid({name: i < grid.labels for i, name in enumerate(grid.headings)}, grid.rows)
    say()
    for remark in text.remarks:
        say(remark)
