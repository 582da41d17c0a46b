"""One seat's reading of a game of Quartets, at one level of play."""

from blindhand.games.advice import Brief
from blindhand.games.asking.belief import AskingBelief
from blindhand.games.asking.events import EVENT_SIZE, Kind
from blindhand.games.asking.hunches import passed_up_cards
from blindhand.games.asking.position import AskingPosition
from blindhand.games.game import Level
from blindhand.games.quartets.advice import QuartetsAdviser
from blindhand.games.quartets.model import (
    SETTINGS,
    QuartetsEvaluator,
    QuartetsRules,
    QuartetsSampler,
)
from blindhand.games.quartets.weights import EAGER_POLICY, shipped_fits
from blindhand.search.model import Model

# How many of the latest events each of the weaker levels remembers.
MEMORY = {Level.BEGINNER: 6, Level.EASY: 11, Level.MEDIUM: 20, Level.HARD: 40}


class QuartetsBelief(AskingBelief):
    counter_worlds = 1024  # neighbours in a walk are alike, so these are worth about half as many

    def __init__(self, view: AskingPosition, level: Level, lenient_log: bool) -> None:
        super().__init__(view, level, lenient_log)
        state, fit = self.state, shipped_fits()[view.players]
        if level in MEMORY:  # the fitted policy's patience pays only with a good memory
            fit = fit._replace(policy=EAGER_POLICY)
        self.salt = len(state.log) // EVENT_SIZE
        self.by_play = self.reading.sampler(passed_up_cards(self.reading.facts))
        sampler = QuartetsSampler(state, self.seat, self.reading.log, self.by_play)
        evaluator = QuartetsEvaluator(state, sampler, fit)
        self.model = Model(QuartetsRules(state), sampler, evaluator, SETTINGS)

    def first_remembered(self, level: Level) -> int:
        """Nobody forgets the asks since the last draw or lay, or they could go round for ever."""
        if level not in MEMORY:
            return 0
        kinds = self.view.state.log[::EVENT_SIZE]
        return min(len(kinds) - MEMORY[level], len(kinds.rstrip(bytes([Kind.HIT, Kind.MISS]))))

    def adviser(self, brief: Brief) -> QuartetsAdviser:
        return QuartetsAdviser(self.state, self.seat, self.reading, self.tally, brief)
