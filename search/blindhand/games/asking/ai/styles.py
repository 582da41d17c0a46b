"""A style is a way to play with no search. The weaker levels and self-play's rivals use them."""

import math
from typing import NamedTuple

from blindhand.games.asking.ai.policy import PlayerType


class Style(NamedTuple):
    player_type: PlayerType
    temperature: float
    """This scales the noise in its choices: in logits for the network, or else in hit chances."""

    eagerness: float = 0
    """A whole set in hand would add this to the chance of a hit, as a reason to ask for it."""

    memory: float = math.inf
    """A careless player remembers this many of the latest asks, for each seat at the table."""


BEST = Style(PlayerType.SKILLED, 0.5)
"""With no noise at all it is easier to read, and loses to its noisier self."""

EXPLORING = Style(PlayerType.SKILLED, 1)
COUNTER = Style(PlayerType.PLAIN, 0.015)
EAGER = Style(PlayerType.PLAIN, 0.04, eagerness=0.4)
RANDOM = Style(PlayerType.CARELESS, 100)


def forgetful(memory: float) -> Style:
    return Style(PlayerType.CARELESS, 0.06, 0.4, memory)


def erratic(style: Style) -> Style:
    """Adds enough noise that any ask which may hit is made sooner or later."""
    least = 2 if style.player_type == PlayerType.SKILLED else 0.15
    return style._replace(temperature=max(style.temperature, least))
