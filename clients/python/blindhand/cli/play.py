"""`blindhand play`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from blindhand.cli import options
from blindhand.cli.output import say


def play(
    game: Annotated[
        str,
        typer.Argument(metavar="GAME", help="A game's id, such as hearts, or a custom game's."),
    ],
    players: Annotated[
        int | None, typer.Option(help="Seats, yours included. Default: the usual table.")
    ] = None,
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
    games: options.Games = None,
) -> None:
    """Play against bots in the terminal, with hints."""
    from blindhand.arena.planning import read_options
    from blindhand.cli.boards.board import YOU
    from blindhand.cli.boards.registry import board_for
    from blindhand.cli.saved_game import SavedGame, check_flags
    from blindhand.cli.terminal_game import TerminalGame
    from blindhand.core.files import sole_writer
    from blindhand.core.messages import from_tree
    from blindhand.core.names import fold
    from blindhand.engine.catalog import Catalog
    from blindhand.v1 import bot_pb2, referee_pb2

    bots = from_tree({"level": level}, bot_pb2.ChooseMoveRequest)
    chosen = dict(each.partition("=")[::2] for each in option or ())
    with options.open_client(server, load, games) as client, ExitStack() as stack:
        offered = client.list_games().games
        info = next((it for it in offered if fold(game) in (fold(it.id), fold(it.name))), None)
        if info and info.HasField("custom"):  # which only the server may know
            setup = {"options": chosen or None}
            request = from_tree({"custom": setup}, referee_pb2.NewGameRequest)
        else:
            rules = Catalog(games or ()).find(game)
            info, request = info or rules.describe(), read_options(rules, chosen)
            getattr(request, rules.field).SetInParent()
        dealing = {"game": info.id, "players": players, "seed": seed}
        request.MergeFrom(from_tree(dealing, type(request)))
        request.viewer = YOU
        board = board_for(info)
        if save:
            stack.enter_context(sole_writer(save))
        saved = SavedGame(save) if save else None
        terminal_game = TerminalGame(client, board, bots.level, saved)
        if saved and saved.record:
            with options.naming_file(str(save)):
                check_flags(client, request, saved.record.start)
                terminal_game.resume(saved.record)
        else:
            if load and info.components:
                board.choose(request, info.components[-1].name)
            terminal_game.begin(client.new_game(request))
        say(f"{info.name}. Type a move's number or part of its name, h for a hint, q to quit.")
        terminal_game.play()
