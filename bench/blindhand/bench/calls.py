"""The fixed cost of a call: a move of one playout late in a game, beside an empty gRPC call."""

import math
from collections.abc import Iterator

from blindhand.bench import load, traffic
from blindhand.bench.rows import Row
from blindhand.bench.server_process import ServerProcess
from blindhand.cards.game import AdaptedCardGame
from blindhand.client import Client
from blindhand.games.game import Game

_DEALS_A_SECOND = 5


def measure(server: ServerProcess, game: Game, seconds: float) -> Iterator[Row]:
    """With two players and with four, or as near as the game allows."""
    deals = range(math.ceil(_DEALS_A_SECOND * seconds))
    tables = {min(game.player_counts, key=lambda count: abs(count - n)) for n in (2, 4)}
    with Client(server.grpc, retries=0) as remote:
        for players in sorted(tables):
            views = [traffic.late_view(game, players, seed) for seed in deals]
            forms = {"one_playout_call": views}
            if isinstance(game, AdaptedCardGame):
                forms["one_playout_call_from_history"] = [*map(traffic.as_history, views)]
            for kind, states in forms.items():
                move_ms, empty_ms = load.time_one_playout(server, remote, states, seconds)
                yield Row.beside(
                    game.id,
                    players,
                    kind,
                    1000 / move_ms,
                    peer="an empty gRPC call",
                    peer_per_second=1000 / empty_ms,
                    is_cost=True,
                )
