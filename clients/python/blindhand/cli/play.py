"""`blindhand play`."""

from pathlib import Path
from typing import Annotated

import typer

from blindhand.cli import options
from blindhand.cli.output import say


def play(
    game: Annotated[
        str, typer.Argument(metavar="GAME", help="quartetnary, books-of-time or go-fish.")
    ],
    players: Annotated[int, typer.Option(help="Seats, yours included.")] = 2,
    level: Annotated[
        str, typer.Option(help="The bots': beginner, easy, medium, hard or expert.")
    ] = "medium",
    seed: Annotated[str | None, typer.Option(help="Any text, to repeat a deal.")] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH=VALUE", help="As in rules.hand_size=5. May be repeated."),
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(help="Keep the game's record here. If it holds a game, go on with that."),
    ] = None,
    server: options.Server = None,
    load: options.Load = None,
) -> None:
    """Play against bots in the terminal, with hints."""
    from blindhand.arena.planning import read_options
    from blindhand.cli.boards.board import Board
    from blindhand.cli.boards.registry import BOARDS
    from blindhand.cli.terminal_game import TerminalGame
    from blindhand.core.messages import from_tree
    from blindhand.core.names import Names
    from blindhand.engine.catalog import Catalog
    from blindhand.v1 import bot_pb2

    rules = Catalog().find(game)
    request = read_options(rules, dict(each.partition("=")[::2] for each in option or ()))
    request.MergeFrom(
        from_tree({"game": rules.id, "players": players, "seed": seed}, type(request))
    )
    bots = from_tree({"level": level}, bot_pb2.ChooseMoveRequest)

    with options.open_client(server, load) as client:
        infos = client.list_games().games
        info = infos[Names("game", [each.id for each in infos]).find(rules.id, "game")]
        board = BOARDS.get(rules.id, Board)(info.components)
        if load and info.components:
            board.choose(request, info.components[-1].name)
        terminal_game = TerminalGame(client, board, bots.level, client.new_game(request), save)
        say(f"{info.name}. Type a move's number or part of its name, h for a hint, q to quit.")
        terminal_game.play()
