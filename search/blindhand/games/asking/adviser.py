"""What the hints of Quartets and Go Fish share: the odds, and the order of the reasons.

A subject is what an ask names: a card in Quartets, a rank in Go Fish. A zone is a hand or, after
the last seat, the deck.
"""

import functools
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from blindhand.games.advice import Adviser, Brief, counted, fact, whereabouts
from blindhand.games.asking.opponent_model import OpponentModel, Question
from blindhand.games.asking.state import Setup
from blindhand.v1 import bot_pb2

Odds = dict[int, list[float]]
"""For the first of each kind of subject, the chance that each zone has it."""


class Tally(Protocol):
    def __call__(self, worlds: int, seed: int, by_play: bool) -> Sequence[Sequence[float]]:
        """For each subject, the share of sampled worlds in which each zone has it."""


class Unseen(NamedTuple):
    copies: int
    kind: Hashable
    """Equal for subjects that nothing tells apart."""


class Stakes(NamedTuple):
    gain: bot_pb2.Fact
    giveaway: Sequence[bot_pb2.Fact]
    completes: bool


class AskingAdviser(Adviser, ABC):
    opponents: OpponentModel

    def __init__(
        self, setup: Setup, unseen: Mapping[int, Unseen], tally: Tally, brief: Brief
    ) -> None:
        self._names = setup.faces
        self._split = setup.split_move
        self._unseen = unseen
        self._tally = tally
        self._brief = brief
        by_kind: dict[Hashable, list[int]] = {}
        for subject, each in unseen.items():
            by_kind.setdefault(each.kind, []).append(subject)
        self._alike = {alike[0]: alike for alike in by_kind.values()}
        self._first_alike = {subject: by_kind[each.kind][0] for subject, each in unseen.items()}
        self._places = {subject: self._possible_zones(subject) for subject in self._alike}

    def belief(self) -> list[bot_pb2.CardBelief]:
        odds = {
            first: (whereabouts(by_rules), whereabouts(self._by_play[first]))
            for first, by_rules in self._sampled(by_play=False).items()
        }
        return [
            bot_pb2.CardBelief(
                card=self._names.ids[subject],
                name=self._names.names[subject],
                copies=self._unseen[subject].copies,
                by_rules=odds[first][0],
                by_play=odds[first][1],
            )
            for subject, first in self._first_alike.items()
        ]

    def success_chance(self, move: int) -> float:
        target, subject = self._split(move)
        return self._by_play[self._first_alike[subject]][target]

    def likeness(self, move: int) -> Hashable:
        target, subject = self._split(move)
        return target, self._first_alike[subject]

    def facts(self, move: int) -> list[bot_pb2.Fact]:
        target, subject = self._split(move)
        gain, giveaway, completes = self._stakes(target, subject)
        if proof := self._why_held(target, subject):
            sure_hit = fact("sure_hit", "Certain to succeed.")
            return [sure_hit, proof, gain, *(() if completes else giveaway)]
        if target not in self._places[self._first_alike[subject]]:
            proof = self._why_lacking(target, subject) or _hand_known(target)
            return [fact("sure_miss", "Certain to miss."), proof, *giveaway]
        return [*self._clues(target, subject), gain, *giveaway]

    @functools.cached_property
    def _by_play(self) -> Odds:
        return self._corrected(self._sampled(by_play=True))

    def _sampled(self, *, by_play: bool) -> Odds:
        seed, samples = self._brief.seed, self._brief.samples
        by_subject, odds = self._tally(samples, seed, by_play), {}
        for first, alike in self._alike.items():
            shares = _pooled(by_subject, alike)
            chances = [0.0] * len(shares)
            for zone in self._places[first]:
                chances[zone] = _unproven(shares[zone], samples)
            odds[first] = self._with_proofs(first, chances)
        return odds

    @abstractmethod
    def questions(self) -> Iterator[Question]:
        """What the fit of the opponent model learns from."""

    @abstractmethod
    def _possible_zones(self, subject: int, /) -> list[int]: ...

    @abstractmethod
    def _with_proofs(self, subject: int, chances: list[float], /) -> list[float]:
        """Sampled chances, made to agree with what is certain."""

    @abstractmethod
    def _corrected(self, odds: Odds) -> Odds:
        """By the opponent model."""

    @abstractmethod
    def _why_held(self, seat: int, subject: int, /) -> bot_pb2.Fact | None:
        """None unless the seat is certain to hold it."""

    @abstractmethod
    def _why_lacking(self, seat: int, subject: int, /) -> bot_pb2.Fact | None:
        """None if it is only that the seat's hand has no room."""

    @abstractmethod
    def _clues(self, seat: int, subject: int, /) -> list[bot_pb2.Fact]:
        """What bears on a guess."""

    @abstractmethod
    def _stakes(self, target: int, subject: int, /) -> Stakes: ...


def unplaced(seat: int, held: int, total: int) -> bot_pb2.Fact:
    text = f"Seat {seat} holds {held} of the {counted(total, 'card')} that you cannot place."
    return fact("unplaced", text, seat=seat, held=held, total=total)


def _hand_known(seat: int) -> bot_pb2.Fact:
    return fact("hand_known", f"Every card of seat {seat} is accounted for.", seat=seat)


def _pooled(rows: Sequence[Sequence[float]], alike: Sequence[int]) -> Sequence[float]:
    """The mean of some rows which, by symmetry, differ only by noise."""
    if len(alike) == 1:
        return rows[alike[0]]
    return [sum(column) / len(alike) for column in zip(*map(rows.__getitem__, alike), strict=True)]


def _unproven(share: float, samples: int) -> float:
    """A sampled share, kept off 0 and 1: what no sample showed may still happen."""
    least = 0.25 / samples
    return least if share == 0 else 1 - least if share == 1 else share
