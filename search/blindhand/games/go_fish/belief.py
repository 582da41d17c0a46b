"""One seat's reading of a game of Go Fish, at one level of play."""

import zlib

from blindhand.games.advice import Brief
from blindhand.games.asking.belief import AskingBelief
from blindhand.games.asking.events import EVENT_SIZE, Kind
from blindhand.games.asking.hunches import passed_up_ranks
from blindhand.games.asking.log import events_in
from blindhand.games.asking.position import AskingPosition
from blindhand.games.game import Level
from blindhand.games.go_fish.advice import GoFishAdviser
from blindhand.games.go_fish.model import SETTINGS, GoFishEvaluator, GoFishRules, GoFishSampler
from blindhand.games.go_fish.weights import PLAIN, doubt_of, pack, policy_weights
from blindhand.search.model import Model

# How many of the latest asks each of the weaker levels remembers, for each seat at the table.
MEMORY = {Level.BEGINNER: 1.5, Level.EASY: 3, Level.MEDIUM: 7}

_NOISE = 0.5


class GoFishBelief(AskingBelief):
    counter_worlds = 512

    def __init__(self, view: AskingPosition, level: Level, lenient_log: bool) -> None:
        super().__init__(view, level, lenient_log)
        state = self.state
        # The latest events count too, since a frontend's tail may be of a fixed length.
        latest = bytes(state.hand_sizes) + state.log[-8 * EVENT_SIZE :]
        self.salt = zlib.crc32(latest, len(state.log)) % 2**20

        # The fitted policy saves some sure asks for later, which takes a full memory.
        weights = PLAIN if level in MEMORY else policy_weights(view.players)
        doubt = doubt_of(weights)
        self.by_play = self.reading.sampler(passed_up_ranks(self.reading.facts, doubt))
        self.sampler = GoFishSampler(state, self.seat, self.reading, self.by_play, doubt)
        # A seat that has forgotten its misses would repeat them: with no deck, for ever.
        had_no_deck = not state.deck_size and Kind.DRAW not in self.reading.log[::EVENT_SIZE]
        evaluator = GoFishEvaluator(pack(weights), _NOISE if level in MEMORY or had_no_deck else 0)
        self.model = Model(GoFishRules(view.players), self.sampler, evaluator, SETTINGS)

    def first_remembered(self, level: Level) -> int:
        if level not in MEMORY:
            return 0
        asks = [index for index, event in enumerate(events_in(self.view.state.log)) if event.is_ask]
        return min(asks[-int(MEMORY[level] * self.view.players) :], default=0)

    def adviser(self, brief: Brief) -> GoFishAdviser:
        return GoFishAdviser(self.state, self.seat, self.reading, self.tally, brief)
