"""What one move changes against another, measured in playouts and told in the game's own words.

Every declared number, and every card's last place, is a possible reason. Those are told that differ
beyond doubt, and that go furthest to explain why one move does better.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from blindhand.cards.declarations import Audience, Number
from blindhand.cards.hints.outlook import Outlook
from blindhand.cards.layout import Kind
from blindhand.cards.ruleset import Member, Setup
from blindhand.games.parts.advice import fact
from blindhand.games.seat_names import SeatNames
from blindhand.v1 import bot_pb2

_MOST_REASONS = 2
_FEWEST_ROUNDS = 16
_STANDARD_ERRORS = 3  # since of so many possible reasons some differ by chance
_LEAST_CHANCE, _LEAST_AMOUNT = 0.08, 0.3  # of a gap that is worth telling
_MOST_THAT_MATTER = 8
_SHARE_OF_THE_SCORE = 0.7  # a number that so often is the score explains nothing of it
_DOUBT_OF_THE_RARE = 2  # in playouts, so that one freak game makes nothing matter
_FIGURE = "\0"  # where a clause has its average

Floats = NDArray[np.float64]


class Measure(NamedTuple):
    """A Measure is one thing that can be said of how a playout went."""

    code: str
    clause: str
    values: NDArray[Any]
    about: str

    @property
    def is_chance(self) -> bool:
        return _FIGURE not in self.clause


class Reasons:
    def __init__(
        self,
        setup: Setup,
        seat: int,
        seats: SeatNames,
        now: Sequence[int],
        outlook: Outlook,
    ) -> None:
        """`now` has the numbers as they stand, and `outlook` has played two moves in turn."""
        self._setup, self._seat, self._seats, self._now = setup, seat, seats, now
        self._outlook, rounds = outlook, outlook.playouts // 2
        self._measures = (
            [*self._of_cards(), *self._of_numbers()] if rounds >= _FEWEST_ROUNDS else []
        )

        def by_round(values: NDArray[Any]) -> Floats:
            return values[: rounds * 2].reshape(rounds, 2).astype(np.float64)

        self._values = np.array([by_round(it.values) for it in self._measures])
        if self._measures:
            self._worths = _worths(self._values, by_round(outlook.rewards))

    def facts(self, ours: int, label: str, *, is_better: bool) -> list[bot_pb2.Fact]:
        """Contrasts the move in place `ours` with the other, which `label` words."""
        if not self._measures:
            return []
        values = self._values[..., ours], self._values[..., 1 - ours]
        gaps = values[0] - values[1]
        doubts = _STANDARD_ERRORS * gaps.std(1) / gaps.shape[1] ** 0.5
        least = [_LEAST_CHANCE if it.is_chance else _LEAST_AMOUNT for it in self._measures]
        is_clear = np.abs(gaps.mean(1)) > np.maximum(doubts, least)
        merits = is_clear * gaps.mean(1) * self._worths * (1 if is_better else -1)
        told = [it for it in np.argsort(-merits, kind="stable")[:_MOST_REASONS] if merits[it] > 0]
        return [
            _fact(self._measures[it], values[0][it], values[1][it], label) for it in sorted(told)
        ]

    def _of_numbers(self) -> Iterator[Measure]:
        outlook, played, own_counts = self._outlook, self._outlook.playouts, []
        scores = abs(outlook.scores[:played])
        for slot, member in enumerate(self._setup.numbers):
            declared, kind = member.family.declared, member.family.kind
            if not isinstance(declared, Number) or not declared.shown or not self._is_used(member):
                continue
            name, soon, last = (
                self._name(member),
                outlook.soon[:, slot],
                outlook.at_the_end[:, slot],
            )
            if kind == Kind.INT:
                if np.mean(abs(last[:played]) == scores) < _SHARE_OF_THE_SCORE:
                    clause = f"the game ends with {name} at {_FIGURE}"
                    yield Measure("number_ends", clause, last, member.name)
                yield Measure(
                    "number_rises",
                    f"your next turn finds {name} higher",
                    soon > self._now[slot],
                    member.name,
                )
                own_counts += [(member, last)] if member.key == self._seat else []
            elif kind == Kind.BOOL and isinstance(member.key, int):
                is_us = member.key == self._seat
                who = "you are" if is_us else f"{self._seats.name(member.key)} is"
                yield Measure(
                    "flag_soon", f"by your next turn {who} {declared.label}", soon != 0, member.name
                )
                yield Measure(
                    "flag_ends", f"by the end {who} {declared.label}", last != 0, member.name
                )
        for (one, first), (other, second) in itertools.combinations(own_counts, 2):
            clause = f"you end with {self._name(other)} equal to {self._name(one)}"
            yield Measure("number_matches", clause, first == second, f"{one.name} {other.name}")

    def _of_cards(self) -> Iterator[Measure]:
        deck, places = self._setup.layout.deck, self._outlook.places
        firsts = [card._number for card in deck.kinds]
        for number, pile in enumerate(self._setup.piles):
            if not isinstance(pile.key, int) or not self._is_used(pile):
                continue
            held = np.logical_or.reduceat(places == number, firsts, axis=1)
            if not held.any():
                continue
            who = "you end" if pile.key == self._seat else f"{self._seats.name(pile.key)} ends"
            is_open = pile.family.declared.seen_by == Audience.ALL
            up = "up with" if is_open else "up still holding"
            for suit in filter(None, self._setup.layout.suits):
                count = (places[:, [card._number for card in deck.of(suit)]] == number).sum(1)
                clause = f"{who} {up} {_FIGURE} {suit if suit.endswith('s') else f'{suit} cards'}"
                yield Measure("card_count", clause, count, f"{pile.name} {suit}")
            for index in np.flatnonzero(held.any(0) & ~held.all(0)):
                card = deck.kinds[index]
                name = f"{'a' if deck.of(card).top._number > card._kind else 'the'} {card.name}"
                yield Measure(
                    "card_ends", f"{who} {up} {name}", held[:, index], f"{pile.name} {card.id}"
                )

    def _is_used(self, member: Member) -> bool:
        return not isinstance(member.key, int) or member.key < self._setup.players

    def _name(self, member: Member) -> str:
        label, key = member.family.declared.label, member.key
        if isinstance(key, int):
            return f"your {label}" if key == self._seat else f"{self._seats.name(key)}'s {label}"
        return f"the {label}" if key is None else f"the {key} {label}"


def _worths(values: Floats, rewards: Floats) -> Floats:
    """Gives the reward that a unit of each measure is worth, or 0 unless it is among a few that
    clearly matter. This is forward stepwise regression, among playouts of the same move."""
    rows = (values - values.mean(1, keepdims=True)).reshape(len(values), -1)
    target = (rewards - rewards.mean(0)).ravel()
    unused, chosen = rows.copy(), []
    for _ in range(_MOST_THAT_MATTER):
        sizes = (unused**2).sum(1)
        explained = (unused @ target) ** 2 / (sizes + _DOUBT_OF_THE_RARE)
        best = int(explained.argmax())
        if explained[best] <= _STANDARD_ERRORS**2 * (target**2).mean():
            break
        chosen.append(best)
        row = unused[best] / sizes[best] ** 0.5
        target, unused = target - (row @ target) * row, unused - np.outer(unused @ row, row)
    worths = np.zeros(len(values))
    worths[chosen] = np.linalg.lstsq(rows[chosen].T, (rewards - rewards.mean(0)).ravel())[0]
    return worths


def _fact(measure: Measure, ours: Floats, theirs: Floats, label: str) -> bot_pb2.Fact:
    value, other = float(ours.mean()), float(theirs.mean())
    figures = (
        (f"{value:.0%}", f"{other:.0%}") if measure.is_chance else (f"{value:.1f}", f"{other:.1f}")
    )
    clause = measure.clause.replace(_FIGURE, figures[0])
    clause += f" in {figures[0]} of deals" if measure.is_chance else " on average"
    text = f"{clause[0].upper()}{clause[1:]}, against {figures[1]} if you {label}."
    values = {"value": round(value, 3), "other": round(other, 3), "playouts": len(ours)}
    return fact(measure.code, text, about=measure.about, **values)
