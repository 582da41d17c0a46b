"""The `blindhand` command. Subcommands import what is heavy only when they run."""

from importlib import import_module, metadata
from typing import Annotated

import typer

from blindhand.cli.output import reporting_errors

# Each is a function of that name, in the module of that name.
COMMANDS = (
    "serve",
    "move",
    "play",
    "bench",
    "hint",
    "review",
    "arena",
    "results",
    "tune",
    "check",
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # its boxes cut the names of environment variables short
)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        print(metadata.version("blindhand"))
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """An AI opponent for tabletop games with hidden hands and decks."""


for _name in COMMANDS:
    app.command(_name)(reporting_errors(getattr(import_module(f"blindhand.cli.{_name}"), _name)))
