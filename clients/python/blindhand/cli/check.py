"""`blindhand check`: whether a deck or component file can be loaded."""

from typing import Annotated

import typer

from blindhand.cli import options
from blindhand.cli.output import print_json, say


def check(
    game: Annotated[str, typer.Argument(metavar="GAME", help="Such as books-of-time.")],
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]",
            help="A deck or component set, as YAML or JSON; - is stdin. Default: the shipped one.",
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the set as it was understood, as JSON.")
    ] = False,
) -> None:
    """Check a deck or component file. Names the entry and the mistake if it has one."""
    from blindhand.core.errors import InvalidArgumentError

    engine = options.open_engine()
    found = engine.catalog.find(game, "GAME")
    if found.components_type is None:
        raise InvalidArgumentError("GAME", f"{found.id} has no decks or components")
    checked = found.describe().components[0]
    if file is not None:
        data = options.read_file(file)
        with options.naming_file(file):
            checked = engine.load_components(found.id, data)
    if as_json:
        print_json(getattr(checked, found.field))
    else:
        say(f"{checked.name} is sound. Its digest is {checked.digest}.")
