"""Ways to play with no search: the weaker levels, and the rivals in self-play."""

import math
from typing import NamedTuple

from blindhand.games.asking.ai.policy import Manner


class Style(NamedTuple):
    manner: Manner
    temperature: float
    """Of the noise in its choices: in logits for the network, and otherwise in chances of a hit."""

    eagerness: float = 0
    """What a whole set in hand would add to the chance of a hit, as a reason to ask for it."""

    memory: float = math.inf
    """How many of the latest asks a careless player remembers, for each seat at the table."""


BEST = Style(Manner.SKILLED, 0.5)
"""With no noise at all it is easier to read, and loses to its noisier self."""

EXPLORING = Style(Manner.SKILLED, 1)
COUNTER = Style(Manner.PLAIN, 0.015)
EAGER = Style(Manner.PLAIN, 0.04, eagerness=0.4)
RANDOM = Style(Manner.CARELESS, 100)


def forgetful(memory: float) -> Style:
    return Style(Manner.CARELESS, 0.06, 0.4, memory)


def erratic(style: Style) -> Style:
    """With enough noise that any ask which may hit is made sooner or later."""
    least = 2 if style.manner == Manner.SKILLED else 0.15
    return style._replace(temperature=max(style.temperature, least))
