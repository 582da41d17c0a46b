"""Random playouts under each house rule, beside those under the default rules.

A playout is a whole game, so a rule that makes games longer or shorter shows in its figure.
"""

import time
from collections.abc import Iterator
from typing import Any

from blindhand.bench.builds import Build
from blindhand.bench.meter import Meter
from blindhand.bench.rows import Row
from blindhand.bench.workloads import Opening
from blindhand.games.game import Game

_SHARED = {
    "hand_size": 4,
    "deal_all": True,
    "turn_to_asked": True,
    "one_ask_per_turn": True,
    "refill_size": 5,
    "ask_empty_hands": True,
    "ask_any_set": True,
    "ends_when": "deck_or_hand_empty",
}
_RULES: dict[str, dict[str, Any]] = {
    "quartetnary": {**_SHARED, "catch_keeps_turn": True, "ask_held_cards": True},
    "go-fish": {**_SHARED, "catch_keeps_turn": False, "book_size": 2, "give_one": True},
}
_DEALS = 4
_TARGET = 0.5


def measure(game: Game, players: int, seconds: float, release: Build | None) -> Iterator[Row]:
    """The default rules are the released build's, if there is one. Timed by the CPU clock."""
    rules = _RULES.get(game.id, {})
    meters, default = {name: Meter() for name in rules}, Meter()
    each = seconds / _DEALS / max(1, len(rules))
    for number in range(_DEALS):
        for name, meter in meters.items():
            opening = Opening(game, players, number, rules={name: rules[name]})
            meter.add(*_timed(opening, each))
            if release:
                which = {"game": game.id, "players": players, "number": number, "view": ""}
                default.add(*release.run(kind="random_playout", seconds=each, **which))
            else:
                default.add(*_timed(Opening(game, players, number), each))
    for name, meter in meters.items():
        yield Row.beside(
            game.id,
            players,
            f"random_playout_{name}",
            meter.rate(),
            peer="the release's default rules" if release else "the default rules",
            peer_per_second=default.rate(),
            target=_TARGET if release else None,
        )


def _timed(opening: Opening, seconds: float) -> tuple[int, float]:
    began = time.process_time()
    return opening.random_playouts(seconds), time.process_time() - began
