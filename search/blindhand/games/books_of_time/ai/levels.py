"""How far each level looks."""

from typing import NamedTuple

from blindhand.games.books_of_time.ai.policy import WHOLE_GAME
from blindhand.games.game import Level


class Skill(NamedTuple):
    foresight: int
    """It plays as if the game ended after this many more of its turns."""

    searches: bool = False
    """Whether it plans its turn and races the plans. If not, it follows the policy."""


SKILLS = {
    Level.BEGINNER: Skill(foresight=1),
    Level.EASY: Skill(foresight=3),
    Level.MEDIUM: Skill(foresight=5),
    Level.HARD: Skill(WHOLE_GAME),
    Level.EXPERT: Skill(WHOLE_GAME, searches=True),
}
