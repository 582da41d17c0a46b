"""`blindhand bench --hints`."""

import dataclasses
from collections.abc import Sequence

from blindhand.bench.hints.cost import measure
from blindhand.cli.output import print_json, say
from blindhand.games.game import Game


def print_hint_costs(games: Sequence[Game], players: int, as_json: bool) -> None:
    costs = (measure(game, players) for game in games)
    if as_json:
        print_json([dataclasses.asdict(cost) for cost in costs])
        return
    say(f"{'game':<15}{'players':<9}{'playouts':>8}{'move, ms':>10}{'hint, ms':>10}{'ratio':>7}")
    for cost in costs:
        work = f"{cost.game:<15}{cost.players:<9}{cost.playouts:>8,}"
        say(f"{work}{cost.move_ms:>10.1f}{cost.hint_ms:>10.1f}{cost.ratio:>7.2f}")
