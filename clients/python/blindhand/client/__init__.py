"""The Python client.

with Client() as bot:                    # in this process; or Client("127.0.0.1:50051")
    game = bot.new_game(game="quartetnary", players=3)
    print(bot.choose_move(state=game.state, level="hard").move.label)
"""

from typing import TYPE_CHECKING

from blindhand.client.asynchronous import AsyncClient
from blindhand.client.synchronous import Client
from blindhand.core.errors import BlindhandError, FailedPreconditionError, InvalidArgumentError
from blindhand.core.status import ServiceError

if TYPE_CHECKING:
    from blindhand.engine.engine import Engine

__all__ = [
    "AsyncClient",
    "BlindhandError",
    "Client",
    "Engine",
    "FailedPreconditionError",
    "InvalidArgumentError",
    "ServiceError",
]


def __getattr__(name: str) -> "type[Engine]":
    """Leaves the engine unloaded, with numpy and its compiled code, for a client of a server."""
    if name != "Engine":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from blindhand.engine.engine import Engine

    return Engine
