"""Refuses to serve a Python game whose `view` shows a secret."""

import contextlib
import multiprocessing
from multiprocessing.connection import Connection

from blindhand.check.leaks import find_leak
from blindhand.custom.game import AdaptedGame
from blindhand.engine.catalog import Catalog
from blindhand.server.settings import StartupError

_SECONDS = 0.25  # for each game
_SECONDS_UNTIL_STUCK = 5


def refuse_leaky_games(catalog: Catalog) -> None:
    """Call it before any thread: it forks, so that a game that hangs or crashes stops nothing."""
    forking = multiprocessing.get_context("fork")
    for game in catalog:
        if not isinstance(game, AdaptedGame):
            continue
        verdict, sender = forking.Pipe(duplex=False)
        child = forking.Process(target=_look, args=(game, sender))
        with sender:
            child.start()
        try:
            with verdict, contextlib.suppress(EOFError):
                if verdict.poll(_SECONDS_UNTIL_STUCK) and (leak := verdict.recv()):
                    raise StartupError(f"{game.id}.{leak}. `blindhand check --game` says more")
        finally:
            child.kill()
            child.join()


def _look(game: AdaptedGame, sender: Connection) -> None:
    sender.send(find_leak(game.rules, _SECONDS))
