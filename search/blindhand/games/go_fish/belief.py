"""One seat's reading of a game of Go Fish, at one level of play."""

from types import MappingProxyType

from blindhand.games.asking.ai.policy import PlayerType
from blindhand.games.asking.ai.styles import Style, forgetful
from blindhand.games.asking.hints.adviser import HeldChances, Tally
from blindhand.games.asking.logs.reading import Reading
from blindhand.games.asking.seat_belief import AskingBelief
from blindhand.games.game import Level
from blindhand.games.go_fish.advice import GoFishAdviser
from blindhand.games.parts.advice import AdviceOptions


class GoFishBelief(AskingBelief):
    counter_worlds = 512
    weights_package = __package__
    levels = MappingProxyType(
        {
            Level.BEGINNER: Style(PlayerType.CARELESS, 0.2, memory=1),
            Level.EASY: forgetful(3),
            Level.MEDIUM: forgetful(12),
            Level.HARD: Style(PlayerType.SKILLED, 6),
        }
    )

    @property
    def counts_cards(self) -> bool:
        """The policy bides its time for the endgame, which a seat with no refill may not see."""
        return not self.state.setup.rules.refill_size and self.view.players > 2

    def _adviser_for(
        self, reading: Reading, tally: Tally, modelled: HeldChances, options: AdviceOptions
    ) -> GoFishAdviser:
        return GoFishAdviser(reading, self.seat, tally, modelled, options)
