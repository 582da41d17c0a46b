"""One seat's reading of a game, at one level of play."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from blindhand.games.advice import Brief
from blindhand.games.game import Belief, Level
from blindhand.games.go_fish.advice import GoFishAdviser
from blindhand.games.go_fish.deduction import SeatView
from blindhand.games.go_fish.events import RANKS, Ask, list_ranks, split_move
from blindhand.games.go_fish.model import SETTINGS, GoFishEvaluator, GoFishRules, GoFishSampler
from blindhand.games.go_fish.reading import Reading
from blindhand.games.go_fish.walk import Walk
from blindhand.games.go_fish.weights import PLAIN, doubt_of, pack, policy_weights
from blindhand.games.state_fields import longest_tail
from blindhand.search.model import Model

if TYPE_CHECKING:
    from blindhand.games.go_fish.position import GoFishPosition

COUNTER_WORLDS = 512

# How many of the latest asks each of the weaker levels remembers, for each seat at the table.
MEMORY = {Level.BEGINNER: 1.5, Level.EASY: 3, Level.MEDIUM: 7}

_NOISE = 0.5


class GoFishBelief(Belief):
    def __init__(self, view: "GoFishPosition", level: Level, lenient_log: bool) -> None:
        self._view = view
        self.reading, warnings = _remember(view, level, lenient_log)
        self.warnings = (*view.warnings, *warnings)
        # The latest events count too, since a frontend's tail may be of a fixed length.
        self.salt = hash((len(view.log), view.sizes, view.log[-8:])) % 2**20

        # The fitted policy saves some sure asks for later, which takes a full memory.
        weights = PLAIN if level in MEMORY else policy_weights(view.players)
        self._by_play = Walk(self.reading.evidence, doubt_of(weights))
        self.sampler = GoFishSampler(view, self.reading, self._by_play, doubt_of(weights))
        # A seat that has forgotten its misses would repeat them: with no deck, for ever.
        noise = _NOISE if level in MEMORY or not self.reading.course.sizes[-1] else 0
        evaluator = GoFishEvaluator(pack(weights), noise)
        self.model = Model(GoFishRules(view.players), self.sampler, evaluator, SETTINGS)

    def holding_chances(self, worlds: int, seed: int, by_play: bool = False) -> list[list[float]]:
        """For each hand and then the deck, the chance that it has each rank: that an ask hits.

        All shuffles that fit are equally likely, unless they are weighed `by_play`.
        """
        tally = (self._by_play if by_play else self.reading.walk).tally(worlds, seed % 2**64)
        shown = [*self.reading.evidence.shown, [0] * len(RANKS)]
        return [
            [1.0 if known else 1 - times[0] / worlds for known, times in zip(*zone, strict=True)]
            for zone in zip(shown, tally, strict=True)
        ]

    def adviser(self, brief: Brief) -> GoFishAdviser:
        view, seat = self._view, self.sampler.seat
        seen = SeatView(seat, view.hand(seat), view.sizes, view.laid)
        return GoFishAdviser(seen, view.log[self.reading.course.first_ask :], self._tally, brief)

    def _tally(self, worlds: int, seed: int, by_play: bool) -> list[tuple[float, ...]]:
        return list(zip(*self.holding_chances(worlds, seed, by_play), strict=True))

    def shuffles(self, seed: int) -> Iterator[list[int]]:
        """Uniform samples of the ranks in each hand at the first ask used, then of the deck."""
        return self.reading.walk.shuffles(seed % 2**64)

    def imagine(self, seed: int) -> "GoFishPosition":
        tally = self.reading.walk.tally(1, seed % 2**64)
        *unseen, undrawn = [tuple(times.index(1) for times in zone) for zone in tally]
        hands = tuple(
            tuple(map(sum, zip(*parts, strict=True)))
            for parts in zip(self.reading.evidence.shown, unseen, strict=True)
        )
        deck = list_ranks(undrawn)
        random.Random(seed).shuffle(deck)
        return replace(self._view, hands=hands, deck=tuple(deck), viewer=None)

    def counter_move(self, moves: Sequence[int], seed: int) -> int:
        """Makes the ask that is likeliest to hit."""
        chances = self.holding_chances(COUNTER_WORLDS, seed)

        def chance(move: int) -> float:
            target, rank = split_move(move)
            return chances[target][rank]

        return max(random.Random(seed).sample(moves, len(moves)), key=chance)


def _remember(view: "GoFishPosition", level: Level, lenient_log: bool) -> tuple[Reading, list[str]]:
    """Every level checks the whole log, so that all refuse the same states."""
    reader = view.reader()
    reading, warnings = (
        longest_tail(len(view.log), lambda start: reader.read(start, explains=start == 0))
        if lenient_log
        else (reader.read(0), [])
    )
    if level in MEMORY:
        asks = [index for index, event in enumerate(view.log) if isinstance(event, Ask)]
        remembered = asks[-int(MEMORY[level] * view.players) :]
        if remembered and remembered[0] > reading.course.first_ask:
            reading = reader.read(remembered[0])
    return reading, warnings
