"""The hints of Quartets and Go Fish share their odds, and the order of their reasons.

A face is what an ask names: a card in Quartets, a rank in Go Fish. A zone is a hand or, after the
last seat, the deck.
"""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from blindhand.games.asking.rules.state import Setup
from blindhand.games.parts.advice import AdviceOptions, Adviser, counted, fact, whereabouts
from blindhand.v1 import bot_pb2

Odds = dict[int, list[float]]
"""Odds give, for the first of each kind of face, the chance that each zone has it."""

Tally = Callable[[int, int], Sequence[Sequence[float]]]
"""A Tally takes a count of worlds and a seed, and gives how often each zone has each face."""

HeldChances = Sequence[Sequence[float]]
"""The opponent model gives these by seat and face: the chance that the face is held."""

_WORTH_A_WORD = 0.04  # as a gap between two chances
_FIRST_BATCH, _BATCH = 400, 1200  # of samples, between looks at the clock


class Unseen(NamedTuple):
    copies: int
    kind: Hashable
    """Faces that nothing tells apart have the same kind."""


class Stakes(NamedTuple):
    gain: bot_pb2.Fact
    giveaway: Sequence[bot_pb2.Fact]
    completes: bool


class AskingAdviser(Adviser, ABC):
    def __init__(
        self,
        setup: Setup,
        unseen: Mapping[int, Unseen],
        tally: Tally,
        modelled: HeldChances,
        options: AdviceOptions,
    ) -> None:
        self._setup, self._names = setup, setup.faces
        self._name, self._title = options.seats.name, options.seats.title
        self._split = setup.split_move
        self._unseen = unseen
        self._tally, self._modelled = tally, modelled
        self._options = options
        by_kind: dict[Hashable, list[int]] = {}
        for face, each in unseen.items():
            by_kind.setdefault(each.kind, []).append(face)
        self._alike = {alike[0]: alike for alike in by_kind.values()}
        self._first_alike = {face: by_kind[each.kind][0] for face, each in unseen.items()}
        self._places = {face: self._possible_zones(face) for face in self._alike}

    def belief(self) -> list[bot_pb2.CardBelief]:
        odds = {
            first: (whereabouts(by_rules), whereabouts(self._by_play[first]))
            for first, by_rules in self._by_rules.items()
        }
        return [
            bot_pb2.CardBelief(
                card=self._names.ids[face],
                name=self._names.names[face],
                copies=self._unseen[face].copies,
                by_rules=odds[first][0],
                by_play=odds[first][1],
            )
            for face, first in self._first_alike.items()
        ]

    def success_chance(self, move: int) -> float:
        target, face = self._split(move)
        return self._by_play[self._first_alike[face]][target] if face in self._unseen else 0

    def likeness(self, move: int) -> Hashable:
        target, face = self._split(move)
        return target, self._first_alike.get(face, face)

    def facts(self, move: int) -> list[bot_pb2.Fact]:
        target, face = self._split(move)
        gain, giveaway, completes = self._stakes(target, face)
        if proof := self._why_held(target, face):
            sure_hit = fact("sure_hit", "Certain to succeed.")
            return [sure_hit, proof, gain, *(() if completes else giveaway)]
        if face not in self._unseen or target not in self._places[self._first_alike[face]]:
            proof = self._why_lacking(target, face) or self._hand_known(target)
            return [fact("sure_miss", "Certain to miss."), proof, *giveaway]
        clues = self._clues(target, face)
        if clues[-1].code == "unplaced":
            clues += self._against_the_count(move, clues[-1])
        return [*clues, gain, *giveaway]

    def _against_the_count(self, move: int, unplaced: bot_pb2.Fact) -> list[bot_pb2.Fact]:
        """Says so if the chance of success is not what that count of cards suggests."""
        held, total = (int(unplaced.args[name]) for name in ("held", "total"))
        copies = min(self._unseen[self._split(move)[1]].copies, total)
        by_count = 1 - math.comb(total - copies, held) / math.comb(total, held)
        if abs(gap := self.success_chance(move) - by_count) < _WORTH_A_WORD:
            return []
        code, likely = ("likelier", "more") if gap > 0 else ("less_likely", "less")
        text = f"By that alone the chance is {by_count:.0%}, but the play so far makes it {likely}."
        return [fact(code, text, percent=round(100 * by_count))]

    @functools.cached_property
    def _sampled(self) -> tuple[Odds, int]:
        """Returns the odds by the rules alone, and how many determinizations they rest on."""
        seed, wanted = self._options.seed, self._options.samples
        samples = min(wanted, _FIRST_BATCH)
        shares = np.array(self._tally(samples, seed))
        while samples < wanted and not self._options.is_late():
            more = min(wanted - samples, _BATCH)
            samples += more
            shares += (self._tally(more, seed + samples) - shares) * (more / samples)
        rows = shares.tolist()
        return {first: _pooled(rows, alike) for first, alike in self._alike.items()}, samples

    @functools.cached_property
    def _by_rules(self) -> Odds:
        sampled, samples = self._sampled
        odds = {}
        for first, shares in sampled.items():
            chances = [0.0] * len(shares)
            for zone in self._places[first]:
                chances[zone] = _unproven(shares[zone], samples)
            odds[first] = self._with_proofs(first, chances)
        return odds

    @functools.cached_property
    def _by_play(self) -> Odds:
        """These odds are the opponent model's, except where all of the sampled worlds agreed."""
        sampled, odds = self._sampled[0], {}
        for first, by_rules in self._by_rules.items():
            chances = list(by_rules)
            for seat, read in enumerate(self._modelled):
                if 0 < by_rules[seat] < 1 and 0 < sampled[first][seat] < 1:
                    chances[seat] = min(max(read[first], 0.001), 0.999)
            odds[first] = self._consistent(first, chances)
        return odds

    def _unplaced(self, seat: int, held: int, total: int) -> bot_pb2.Fact:
        cards = counted(total, "card")
        text = f"{self._title(seat)} holds {held} of the {cards} that you cannot place."
        return fact("unplaced", text, seat=seat, held=held, total=total)

    def _hand_known(self, seat: int) -> bot_pb2.Fact:
        return fact("hand_known", f"Every card of {self._name(seat)} is accounted for.", seat=seat)

    @abstractmethod
    def _possible_zones(self, face: int, /) -> list[int]: ...

    @abstractmethod
    def _with_proofs(self, face: int, chances: list[float], /) -> list[float]:
        """Makes sampled chances agree with what is certain."""

    @abstractmethod
    def _consistent(self, face: int, chances: list[float], /) -> list[float]:
        """Makes chances that were estimated hand by hand fit the copies that there are."""

    @abstractmethod
    def _why_held(self, seat: int, face: int, /) -> bot_pb2.Fact | None:
        """Says why the seat must hold the face, or returns None if that is not certain."""

    @abstractmethod
    def _why_lacking(self, seat: int, face: int, /) -> bot_pb2.Fact | None:
        """Says why the seat lacks the face, or returns None if its hand merely has no room."""

    @abstractmethod
    def _clues(self, seat: int, face: int, /) -> list[bot_pb2.Fact]:
        """Lists the facts that bear on whether the seat holds the face."""

    @abstractmethod
    def _stakes(self, target: int, face: int, /) -> Stakes: ...


def _pooled(rows: Sequence[Sequence[float]], alike: Sequence[int]) -> list[float]:
    """Returns the mean of some rows which, by symmetry, differ only by noise."""
    if len(alike) == 1:
        return list(rows[alike[0]])
    return [sum(column) / len(alike) for column in zip(*map(rows.__getitem__, alike), strict=True)]


def _unproven(share: float, samples: int) -> float:
    """Keeps a sampled share off 0 and 1, since what no sample showed may still happen."""
    least = 0.25 / samples
    return least if share == 0 else 1 - least if share == 1 else share
