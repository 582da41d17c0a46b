"""One seat's reading of a game of Quartets, at one level of play."""

from types import MappingProxyType

from blindhand.games.asking.ai.policy import PlayerType
from blindhand.games.asking.ai.styles import Style, forgetful
from blindhand.games.asking.hints.adviser import HeldChances, Tally
from blindhand.games.asking.logs.reading import Reading
from blindhand.games.asking.seat_belief import AskingBelief
from blindhand.games.game import Level
from blindhand.games.parts.advice import AdviceOptions
from blindhand.games.quartets.advice import QuartetsAdviser


class QuartetsBelief(AskingBelief):
    counter_worlds = 1024  # neighbours in a walk are alike, so these are worth about half as many
    weights_package = __package__
    levels = MappingProxyType(
        {
            Level.BEGINNER: forgetful(1.5),
            Level.EASY: forgetful(4),
            Level.MEDIUM: forgetful(10),
            Level.HARD: Style(PlayerType.SKILLED, 7),
        }
    )

    def _adviser_for(
        self, reading: Reading, tally: Tally, modelled: HeldChances, options: AdviceOptions
    ) -> QuartetsAdviser:
        return QuartetsAdviser(reading, self.seat, tally, modelled, options)
