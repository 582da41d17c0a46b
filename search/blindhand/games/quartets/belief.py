"""From a view to the deals that fit it, or to the event that no deal fits."""

import functools
import random
from collections.abc import Callable, Sequence

from blindhand.games.advice import Brief
from blindhand.games.game import Belief, Level, Position
from blindhand.games.quartets.advice import QuartetsAdviser
from blindhand.games.quartets.audit import audit
from blindhand.games.quartets.blame import first_contradiction
from blindhand.games.quartets.clues import gather_clues
from blindhand.games.quartets.deck import Deck
from blindhand.games.quartets.log import EVENT_SIZE, Kind
from blindhand.games.quartets.model import (
    SETTINGS,
    QuartetsEvaluator,
    QuartetsRules,
    QuartetsSampler,
)
from blindhand.games.quartets.solver import find_deal
from blindhand.games.quartets.state import State, ask_move, split_move
from blindhand.games.quartets.walk import Walk
from blindhand.games.quartets.weights import EAGER_POLICY, shipped_fits
from blindhand.games.state_fields import longest_tail
from blindhand.search.model import Model

COUNTER_WORLDS = 1024  # neighbours in a walk are alike, so these are worth about half as many

# How many of the latest events each of the weaker levels remembers.
MEMORY = {Level.BEGINNER: 6, Level.EASY: 11, Level.MEDIUM: 20, Level.HARD: 40}


def walk_deals(state: State, start: int = 0, *, reads_players: bool = False) -> Walk:
    """A walk over the deals that fit the known hands and the log from event `start` on."""
    first_sizes = audit(state, start)
    end = len(state.log) // EVENT_SIZE
    clues = gather_clues(state, start, first_sizes, end, reads_players)
    deal, _ = find_deal(clues)
    if deal is None:
        raise first_contradiction(state, start, first_sizes)
    return Walk(clues, deal)


def _first_remembered(log: bytes, level: Level) -> int:
    """Nobody forgets the asks since the last draw or lay, or they could go round for ever."""
    kinds = log[::EVENT_SIZE]
    return min(len(kinds) - MEMORY[level], len(kinds.rstrip(bytes([Kind.HIT, Kind.MISS]))))


class QuartetsBelief(Belief):
    def __init__(
        self,
        view: State,
        deck: Deck,
        seat: int,
        level: Level,
        lenient_log: bool,
        as_position: Callable[[State], Position],
    ) -> None:
        self._view = view
        self._deck = deck
        self._seat = seat
        self._as_position = as_position
        fit = shipped_fits()[len(view.hands)]
        if level in MEMORY:  # the fitted policy's patience pays only with a good memory
            fit = fit._replace(policy=EAGER_POLICY)
        self.salt = events = len(view.log) // EVENT_SIZE

        def read_from(start: int) -> tuple[int, Walk]:
            return start, walk_deals(view, start, reads_players=True)

        (self.start, walk), self.warnings = (
            longest_tail(events, read_from) if lenient_log else (read_from(0), [])
        )
        if level in MEMORY and (start := _first_remembered(view.log, level)) > self.start:
            self.start, walk = read_from(start)
        self.sampler = QuartetsSampler(view, seat, self.start, walk)
        evaluator = QuartetsEvaluator(view, self.sampler, fit)
        self.model = Model(QuartetsRules(view), self.sampler, evaluator, SETTINGS)

    @functools.cached_property
    def uniform_sampler(self) -> QuartetsSampler:
        """With every deal that fits equally likely, where `sampler` also reads the players."""
        walk = walk_deals(self._view, self.start)
        return QuartetsSampler(self._view, self._seat, self.start, walk)

    def adviser(self, brief: Brief) -> QuartetsAdviser:
        return QuartetsAdviser(self._view, self._deck, self._seat, self.start, self._tally, brief)

    def _tally(self, worlds: int, seed: int, by_play: bool) -> list[list[float]]:
        return (self.sampler if by_play else self.uniform_sampler).whereabouts(worlds, seed)

    def imagine(self, seed: int) -> Position:
        return self._as_position(self.uniform_sampler.imagine(seed))

    def counter_move(self, moves: Sequence[int], seed: int) -> int:
        """Asks for the likeliest card."""
        chances = self.uniform_sampler.whereabouts(COUNTER_WORLDS, seed)
        shuffled = map(split_move, random.Random(seed).sample(moves, len(moves)))
        target, card = max(shuffled, key=lambda ask: chances[ask[1]][ask[0]])
        return ask_move(target, card)
