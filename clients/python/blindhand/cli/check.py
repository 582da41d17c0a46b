"""`blindhand check`: whether a deck, a component set, some states or a record are sound."""

from pathlib import Path
from typing import Annotated

import typer

from blindhand.cli import options
from blindhand.cli.check_states import check_states, names_a_file
from blindhand.cli.output import print_json, say


def check(
    game: Annotated[
        str | None,
        typer.Argument(
            metavar="GAME", help="Such as books-of-time. States and records need only the FILE."
        ),
    ] = None,
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]",
            help="A deck, a component set, states, a record or a host's games; - is stdin. "
            "Default: the shipped deck or set.",
        ),
    ] = None,
    as_json: Annotated[
        bool,
        typer.Option(
            "--json", help="Print the set as it was understood, or the findings, as JSON."
        ),
    ] = False,
    load: options.Load = None,
    games: options.Games = None,
    seconds: Annotated[
        float, typer.Option(min=0, help="With --game: how long to play random games.")
    ] = 2,
) -> None:
    """Check a file, and name its mistakes. For states or a record, also find the house rules.

    With --game and no file, check that game's code.
    """
    from blindhand.cli.boards.board import Board
    from blindhand.cli.boards.registry import BOARDS
    from blindhand.core.errors import InvalidArgumentError
    from blindhand.engine.state_check import holds_states
    from blindhand.games.parts.components import ComponentGame

    if (code := file or game or "").endswith(".py"):
        raise InvalidArgumentError("FILE", f"a game's code is checked with --game {code}")
    engine = options.open_engine(load, games)
    if game is not None and file is None and names_a_file(game, engine.catalog):
        check_states(engine.catalog, None, game, options.read_file(game), as_json)
        return
    if games and file is None:
        from blindhand.cli.check_game import check_games

        check_games(games, game, seconds, as_json)
        return
    if game is None:
        raise InvalidArgumentError("GAME", "name a game or a file, or give --game FILE.py")
    found = engine.catalog.find(game, "GAME")
    data = b"" if file is None else options.read_file(file)
    if file is not None and (not isinstance(found, ComponentGame) or holds_states(data)):
        check_states(engine.catalog, found, file, data, as_json)
        return
    if not isinstance(found, ComponentGame):
        raise InvalidArgumentError("GAME", f"{found.id} has no decks or components")
    checked = found.describe().components[0]
    if file is not None:
        with options.naming_file(file):
            checked = engine.load_components(found.id, data, Path(file).stem)
    if as_json:
        print_json(getattr(checked, found.field))
    else:
        say(f"{checked.name} is sound. Its digest is {checked.digest}.")
        for line in BOARDS.get(found.id, Board)([checked]).inventory() if file else ():
            say(line)
