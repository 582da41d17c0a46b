"""The policy's weights: their names, the fit, and the fitted sets that ship."""

import functools
import struct
from collections.abc import Sequence

from blindhand.games.evolution import Evolution
from blindhand.games.go_fish.ranks import dealt_size
from blindhand.games.go_fish.selfplay import play_match
from blindhand.games.training import Trainer, shipped_weights

_SECRECY = ("open", "secret")
NAMES = (
    "trust",
    *(
        f"{term}.{secrecy}.holding_{held}"
        for term in ("guess", "guess_early", "chance")
        for secrecy in _SECRECY
        for held in (1, 2, 3)
    ),
    *(
        f"{term}.{secrecy}.missing_{missing}"
        for term in ("sure", "sure_early")
        for secrecy in _SECRECY
        for missing in (1, 2)
    ),
    "sure_pair",
    *(
        f"late.{tempo}.{urge}"
        for tempo in ("last_word", "one_off", "far_off")
        for urge in ("catch", "chance", "sure", "secret")
    ),
    *("catch", "unshown", "shared", "shared_chance", "exposed"),
    *("guess_suspected", "sure_suspected", "target_next", "target_books", "target_hidden"),
)
"""In the order of the Weights struct in policy.pxd. `trust` stands for its `doubt`."""

GREEDY = {name: {"chance": 2.0, "sure": 2.0}.get(name.split(".")[0], 0.0) for name in NAMES}
"""Asks for whatever is likeliest. The fit starts here."""


def _plain_weight(name: str) -> float:
    term, *kind = name.split(".")
    if term == "guess":
        return 0.5 * (int(kind[1][-1]) - 1) + 0.3 * (kind[0] == "open")
    return {"chance": 2.0, "sure": 6.0}.get(term, 0.0)


PLAIN = tuple(map(_plain_weight, NAMES))
"""As people play: take what is sure, or else guess at a likely rank of which you hold several."""

_LEAST_DOUBT = 0.1  # people pass up sure asks more often than any rival in self-play
_ROUNDS = 48
_GAMES_A_TRIAL = 1080
_NUDGE = 0.4


def doubt_of(weights: Sequence[float]) -> float:
    """Maps any trust to a doubt from _LEAST_DOUBT to 1, so that the fit needs no bounds."""
    trust = weights[0] / (1 + abs(weights[0]))
    return 1 - (1 - _LEAST_DOUBT) * (1 + trust) / 2


def pack(weights: Sequence[float]) -> bytes:
    return struct.pack(f"{len(NAMES)}f", doubt_of(weights), *weights[1:])


@functools.cache
def policy_weights(players: int) -> tuple[float, ...]:
    fitted = shipped_weights(__package__)[players]
    return tuple(fitted[name] for name in NAMES)


def trainer(players: int, seed: int, effort: float) -> Trainer:
    """Effort is split evenly between more rounds and longer trials."""
    games = players * max(1, round(_GAMES_A_TRIAL * effort**0.5 / players))
    rounds = max(1, round(_ROUNDS * effort**0.5))
    return Evolution(functools.partial(_reward, players, games), GREEDY, _NUDGE, rounds, seed)


def _reward(
    players: int, games: int, hero: Sequence[float], rivals: Sequence[float], seed: int
) -> float:
    return play_match(pack(hero), pack(rivals), players, dealt_size(players), games, seed)[0]
