"""A belief is one seat's reading of a game of asking for cards, at one level of play."""

import functools
import math
import random
import zlib
from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, repeat, takewhile
from operator import itemgetter, neg
from typing import ClassVar

from blindhand.games.asking.ai.deal_likelihood import DealLikelihood
from blindhand.games.asking.ai.evaluator import AskingEvaluator, GuidedRules, GuidedSampler
from blindhand.games.asking.ai.model import AskingRules, AskingSampler
from blindhand.games.asking.ai.networks import shipped_bots
from blindhand.games.asking.ai.seat_memory import SeatMemory
from blindhand.games.asking.ai.styles import BEST, COUNTER, Style, erratic
from blindhand.games.asking.belief.deal_sampler import DealSampler
from blindhand.games.asking.hints.adviser import HeldChances, Tally
from blindhand.games.asking.hints.hedging import HedgedAdviser, find_lapses
from blindhand.games.asking.logs.faults import latest_faults
from blindhand.games.asking.logs.log_reading import read_log
from blindhand.games.asking.logs.log_repair import repair
from blindhand.games.asking.logs.reading import Reading
from blindhand.games.asking.position import AskingPosition
from blindhand.games.asking.rules.events import EVENT_SIZE, Kind
from blindhand.games.game import Level
from blindhand.games.parts.advice import AdviceOptions, Adviser, AdvisingBelief
from blindhand.games.parts.logs import LogBelief
from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.search.evaluator import Evaluator
from blindhand.search.limits import StopFlag
from blindhand.search.model import Model, SearchSettings
from blindhand.search.search import Budget, Line, Prior
from blindhand.v1 import bot_pb2

_ASKS = {Kind.HIT, Kind.MISS}
_DOUBT = 0.01  # an ask whose odds are this near to 0 or 1 counts as a sure miss or a sure hit
_OUT_OF_THE_RACE = 50  # logits behind the best, as every other move is when one is forced
_EARLY_ENDING_WIDTH = 8
_LOGITS_A_HIT = 30
_PROGRESS = {Kind.DRAW, Kind.CATCH, Kind.LAY}


def _best_first(logits: dict[int, float]) -> dict[int, float]:
    return dict(sorted(logits.items(), key=itemgetter(1), reverse=True))


class AskingBelief(AdvisingBelief, LogBelief):
    counter_worlds: ClassVar[int]
    """The `counter` baseline samples this many determinizations."""

    weights_package: ClassVar[str]
    settings = SearchSettings(
        root_width=4,
        root_margin=16,
        prior_weight=0.1,
        prior_floor=0.0009,
        exploration=0.1,
        tree_margin=3,
    )
    horizon = 3
    """A rollout lasts this many turns, and then the value network takes over."""

    levels: ClassVar[Mapping[Level, Style]]
    """Each level below the expert plays in one of these styles. None of them searches."""

    def __init__(self, view: AskingPosition, level: Level, lenient_log: bool) -> None:
        """Every level checks the whole log, so that all refuse the same states."""
        if view.seat is None:
            raise ValueError("only a seat's view has a belief")
        self.view, self.seat = view, view.seat
        self.reading = read_log(view.state, lenient=lenient_log)
        self.state = self.reading.state
        """This is the view's state, except for counts that had to be mended."""

        self.zone_sizes = (*self.state.hand_sizes, self.state.deck_size)
        self._faults = latest_faults([*view.faults, *self.reading.faults])
        # The latest events count too, since a frontend's tail may be of a fixed length.
        latest = bytes(self.state.hand_sizes) + self.state.log[-8 * EVENT_SIZE :]
        self.salt = zlib.crc32(latest, len(self.state.log)) % 2**20
        self._level, self._is_lenient = level, lenient_log
        self.bot = shipped_bots(self.weights_package)[view.players]

    @property
    def counts_cards(self) -> bool:
        """Under rules that defeat the policy, the expert's prior is the chance of a hit."""
        return False

    @functools.cached_property
    def memory(self) -> SeatMemory:
        return SeatMemory(self.reading, self.seat, self.bot.policy)

    @functools.cached_property
    def _evaluator(self) -> AskingEvaluator:
        style = self.levels.get(self._level, COUNTER if self.counts_cards else BEST)
        if not self.state.deck_size and set(self.reading.log[::EVENT_SIZE]) <= _ASKS:
            # The log may be a tail, and a seat that cannot see its misses would repeat them.
            style = erratic(style)
        return AskingEvaluator(self.bot.policy, self.bot.value, self.memory, style, self.horizon)

    @functools.cached_property
    def model(self) -> Model:  # type: ignore[override]
        sampler = GuidedSampler(self.state, self.memory, self.by_play)
        settings = self.settings
        if self._level in self.levels:
            settings = settings._replace(root_width=1)
        elif self._ends_early:
            settings = settings._replace(root_width=_EARLY_ENDING_WIDTH)
        return Model(GuidedRules(self.state), sampler, self._evaluator, settings)

    @property
    def plain_model(self) -> Model:
        sampler = AskingSampler(self.state, self.seat, self.by_play)
        return Model(AskingRules(self.state), sampler, Evaluator(), self.settings)

    def prior(self, moves: Sequence[int], seed: int, budget: Budget, stop: StopFlag) -> Prior:
        """Moves that are alike by symmetry have the same logit, and only one of them is raced."""
        raced = logits = self._logits(moves, seed)
        if self._level not in self.levels:
            if self.counts_cards:
                raced = logits = {move: _LOGITS_A_HIT * chance for move, chance in logits.items()}
            elif self._ends_early:
                raced = self._compressed(logits)
        raced = self._without_repeats(raced)
        lowest = max(raced.values()) - _OUT_OF_THE_RACE
        alike = takewhile(lambda group: group[0] > lowest, groupby(raced, raced.__getitem__))
        lines: dict[Line, float] = {(next(group),): logit for logit, group in alike}
        return Prior(self._with_sequels(logits), lines)

    def policy_move(self, moves: Sequence[int], seed: int) -> int:
        return next(iter(self._without_repeats(self._logits(moves, seed))))

    def _logits(self, moves: Sequence[int], seed: int) -> dict[int, float]:
        """Rates the moves, best first. Chance orders alike moves, or asking for a set's second card
        would give away its first."""
        logits = self._evaluator.logits(moves, seed % 2**64)
        lots = map(hash, zip(repeat(seed), moves))
        rated = sorted(zip(map(neg, logits), lots, moves, logits, strict=True))
        return {move: logit for _, _, move, logit in rated}

    def _without_repeats(self, logits: dict[int, float]) -> dict[int, float]:
        """With one ask a turn, the seats can take the same cards from each other for ever.

        So until a card is drawn or laid, no ask is made a third time while another is left.
        """
        setup, log = self.state.setup, self.state.log
        if not setup.rules.one_ask_per_turn:
            return logits
        made: Counter[tuple[int, int]] = Counter()
        for start in reversed(range(0, len(log), EVENT_SIZE)):
            kind, seat, target, face = log[start : start + 4]
            if kind in _PROGRESS:
                break
            made[target, face] += kind in _ASKS and seat == self.seat
        repeats = {move: made[setup.split_move(move)] // 2 for move in logits}
        fewest = min(repeats.values())
        return {move: logit for move, logit in logits.items() if repeats[move] == fewest}

    @property
    def _ends_early(self) -> bool:
        rules = self.state.setup.rules
        return rules.ends_with_deck or rules.ends_with_hand

    def _hit_chance(self, move: int) -> float:
        target, face = self.state.setup.split_move(move)
        return self.memory.chances[target][face]

    def _compressed(self, logits: dict[int, float]) -> dict[int, float]:
        """Brings the logits closer, so that rollouts decide where the policy is too sure of itself.

        With no deck a sure miss could stall the game, so it keeps its logit.
        """
        top = max(logits.values())
        nearer = {
            move: top - math.log1p(top - logit)
            for move, logit in logits.items()
            if self.state.deck_size or self._hit_chance(move) > _DOUBT
        }
        return _best_first(logits | nearer)

    def _with_sequels(self, logits: dict[int, float]) -> dict[int, float]:
        """Sure asks for one set may come in any order. One is raced; hints list the rest next."""
        setup, (best, top) = self.state.setup, next(iter(logits.items()))
        if setup.rules.one_ask_per_turn or self._hit_chance(best) <= 1 - _DOUBT:
            return logits

        sure = [
            setup.ask_move(target, face)
            for face in setup.faces_of(setup.set_of(setup.split_move(best)[1]))
            for target, chances in enumerate(self.memory.chances)
            if chances[face] > 1 - _DOUBT
        ]
        return _best_first(logits | {move: top for move in sure if move in logits})

    def adviser(self, options: AdviceOptions) -> Adviser:
        whole = self._adviser_for(self.reading, self.tally, self.memory.chances, options)
        faults = [*self.view.faults, *self.reading.faults]
        if (lapses := find_lapses(self.reading, faults, is_lenient=self._is_lenient)) is None:
            return whole
        tail = repair(self.state, lapses.end)
        sampler, memory = tail.sampler(), SeatMemory(tail, self.seat, self.bot.policy)

        def tally(worlds: int, seed: int) -> list[list[float]]:
            return sampler.holding_chances(worlds, seed % 2**64)

        since = self._adviser_for(tail, tally, memory.chances, options)
        return HedgedAdviser(self.state.setup, self.seat, whole, since, lapses)

    @abstractmethod
    def _adviser_for(
        self, reading: Reading, tally: Tally, modelled: HeldChances, options: AdviceOptions
    ) -> Adviser: ...

    def log_warnings(self, seats: SeatNames = UNNAMED) -> list[bot_pb2.LogWarning]:
        return [fault.warning(self.state.setup, seats) for fault in self._faults]

    @functools.cached_property
    def by_rules(self) -> DealSampler:
        """This sampler draws every deal that fits equally often."""
        return self.reading.sampler()

    @functools.cached_property
    def by_play(self) -> DealSampler:
        """This sampler weighs the deals that fit by the opponent model."""
        if not self.reading.log:
            return self.by_rules
        return DealLikelihood(self.memory, self.bot.policy, self.bot.deals).tilt(self.by_rules)

    def tally(self, worlds: int, seed: int, by_play: bool = False) -> list[list[float]]:
        """Returns, for each face, the chance that each hand and then the deck has it."""
        return (self.by_play if by_play else self.by_rules).holding_chances(worlds, seed % 2**64)

    def imagine(self, seed: int) -> AskingPosition:
        hands, deck = self.by_rules.imagine(seed % 2**64)
        return type(self.view)(self.state._replace(hands=hands, deck=deck))

    def counter_move(self, moves: Sequence[int], seed: int, budget: Budget, stop: StopFlag) -> int:
        """Makes the ask that is likeliest to hit."""
        chances = self.tally(self.counter_worlds, seed)

        def chance(move: int) -> float:
            target, face = self.view.state.setup.split_move(move)
            return chances[face][target]

        return max(random.Random(seed).sample(moves, len(moves)), key=chance)
