"""The Python client.

with Client() as bot:                    # in this process; or Client("127.0.0.1:50051")
    game = bot.new_game(game="quartetnary", players=3)
    print(bot.choose_move(state=game.state, level="hard").move.label)
"""

from blindhand.client.asynchronous import AsyncClient
from blindhand.client.synchronous import Client
from blindhand.core.errors import BlindhandError, FailedPreconditionError, InvalidArgumentError
from blindhand.core.status import ServiceError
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
