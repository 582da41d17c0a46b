"""How far each level plans."""

from typing import NamedTuple

from blindhand.games.game import Level

_WHOLE_GAME = 100
_NO_PLAN = -1


class Planning(NamedTuple):
    foresight: int
    """It plays as if the game ended after this many more of its turns."""
    slack: float = _NO_PLAN
    """Moves within this many points of the best are planned to the end of the turn."""
    turns_played_out: int = 0
    """How many more of its turns a playout covers. With none, nothing is raced."""


PLANNING = {
    Level.BEGINNER: Planning(foresight=1),
    Level.EASY: Planning(foresight=4),
    Level.MEDIUM: Planning(foresight=6),
    Level.HARD: Planning(_WHOLE_GAME),
    Level.EXPERT: Planning(_WHOLE_GAME, slack=3, turns_played_out=2),
}
