"""One seat's reading of a game of asking for cards, at one level of play."""

import functools
import random
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from blindhand.games.asking.deal_sampler import DealSampler
from blindhand.games.asking.faults import latest_faults
from blindhand.games.asking.log_reading import read_log, read_tail
from blindhand.games.asking.position import AskingPosition
from blindhand.games.game import Belief, Level
from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.v1 import bot_pb2


class AskingBelief(Belief):
    counter_worlds: ClassVar[int]
    """How many worlds the `counter` baseline samples."""

    by_play: DealSampler
    """Weighs the deals that fit by how the players have played."""

    def __init__(self, view: AskingPosition, level: Level, lenient_log: bool) -> None:
        """Every level checks the whole log, so that all refuse the same states."""
        if view.seat is None:
            raise ValueError("only a seat's view has a belief")
        self.view, self.seat = view, view.seat
        self.reading = read_log(view.state, lenient=lenient_log)
        self.state = self.reading.state
        """The view's, but for counts that had to be mended."""

        self.zone_sizes = (*self.state.hand_sizes, self.state.deck_size)
        self._faults = latest_faults([*view.faults, *self.reading.faults])
        self.warnings = [
            f"log[{each.event}]: {each.text}" if each.HasField("event") else each.text
            for each in self.log_warnings()
        ]
        if (start := self.first_remembered(level)) > self.reading.start:
            self.reading = read_tail(self.reading, start)

    def log_warnings(self, seats: SeatNames = UNNAMED) -> list[bot_pb2.LogWarning]:
        return [fault.warning(self.state.setup, seats) for fault in self._faults]

    @abstractmethod
    def first_remembered(self, level: Level) -> int:
        """The index of the oldest event that a level takes into account."""

    @functools.cached_property
    def by_rules(self) -> DealSampler:
        """Finds every deal that fits equally likely."""
        return self.reading.sampler()

    def tally(self, worlds: int, seed: int, by_play: bool = False) -> list[list[float]]:
        """For each face, the chance that each hand and then the deck has it."""
        return (self.by_play if by_play else self.by_rules).holding_chances(worlds, seed % 2**64)

    def imagine(self, seed: int) -> AskingPosition:
        hands, deck = self.by_rules.imagine(seed % 2**64)
        return type(self.view)(self.state._replace(hands=hands, deck=deck))

    def counter_move(self, moves: Sequence[int], seed: int) -> int:
        """Makes the ask that is likeliest to hit."""
        chances = self.tally(self.counter_worlds, seed)

        def chance(move: int) -> float:
            target, face = self.view.state.setup.split_move(move)
            return chances[face][target]

        return max(random.Random(seed).sample(moves, len(moves)), key=chance)
