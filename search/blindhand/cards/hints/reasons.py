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
_LEAST_GAP = 0.08
_SAME_STORY = 0.7  # the correlation at which a second reason only repeats the first


class Measure(NamedTuple):
    """A Measure is one thing that can be said of how a playout went."""

    code: str
    clause: str
    values: NDArray[Any]
    about: str
    is_chance: bool = True


class Reasons:
    def __init__(
        self, setup: Setup, seat: int, seats: SeatNames, now: Sequence[int], outlook: Outlook, moves: int
    ) -> None:
        """`now` has the numbers as they stand, and `outlook` has played `moves` moves in turn."""
        self._setup, self._seat, self._seats, self._now = setup, seat, seats, now
        self._moves, self._outlook = moves, outlook
        self._rounds = outlook.playouts // moves
        self._measures = [*self._of_numbers(), *self._of_cards()]

    def facts(self, ours: int, theirs: int, label: str, *, is_better: bool) -> list[bot_pb2.Fact]:
        """Contrasts two of the moves, given by their places. `label` words the second."""
        if self._rounds < _FEWEST_ROUNDS or not self._measures:
            return []
        rounds, shape = self._rounds, (-1, self._rounds, self._moves)
        table = np.array([it.values[: rounds * self._moves] for it in self._measures], np.float64)
        table = table.reshape(shape)
        rewards = self._outlook.rewards[: rounds * self._moves].reshape(shape)[0]
        gaps, reward_gaps = table[..., ours] - table[..., theirs], rewards[:, ours] - rewards[:, theirs]
        means, spreads = gaps.mean(1), gaps.std(1)
        is_clear = np.abs(means) > np.maximum(_STANDARD_ERRORS * spreads / rounds**0.5, _LEAST_GAP)

        # What a unit of each is worth shows in how it varies with the reward, whatever the move.
        deviations = (table - table.mean(1, keepdims=True)).reshape(len(table), -1)
        paired = gaps - means[:, None]
        worth = paired @ (reward_gaps - reward_gaps.mean()) + deviations @ (rewards - rewards.mean(0)).ravel() / 4
        worth /= (paired**2).sum(1) + (deviations**2).sum(1) / 4 + 1
        merits = np.where(is_clear, means * worth * (1 if is_better else -1), 0)

        told: list[int] = []
        for index in np.argsort(-merits, kind="stable")[: np.count_nonzero(merits > 0)]:
            if len(told) < _MOST_REASONS and all(_likeness(deviations[index], deviations[it]) < _SAME_STORY for it in told):
                told.append(int(index))
        return [
            self._fact(self._measures[it], table[it, :, ours].mean(), table[it, :, theirs].mean(), label)
            for it in told
        ]

    def _fact(self, measure: Measure, ours: float, theirs: float, label: str) -> bot_pb2.Fact:
        figures = f"in {ours:.0%} of deals, against {theirs:.0%}"
        if not measure.is_chance:
            figures = f"at {ours:.1f} on average, against {theirs:.1f}"
        text = f"{measure.clause[0].upper()}{measure.clause[1:]} {figures} if you {label}."
        values = {"value": round(ours, 3), "other": round(theirs, 3), "playouts": self._rounds}
        return fact(measure.code, text, about=measure.about, **values)

    def _of_numbers(self) -> Iterator[Measure]:
        outlook, own_counts = self._outlook, []
        for slot, member in enumerate(self._setup.numbers):
            declared, kind = member.family.declared, member.family.kind
            if not isinstance(declared, Number) or not declared.shown or not self._is_used(member):
                continue
            name, soon, last = self._name(member), outlook.soon[:, slot], outlook.at_the_end[:, slot]
            if kind == Kind.INT:
                yield Measure("number_ends", f"the game ends with {name}", last, member.name, False)
                yield Measure("number_rises", f"your next turn finds {name} higher", soon > self._now[slot], member.name)
                own_counts += [(member, last)] if member.key == self._seat else []
            elif kind == Kind.BOOL and isinstance(member.key, int):
                is_us = member.key == self._seat
                who = "you are" if is_us else f"{self._seats.name(member.key)} is"
                yield Measure("flag_soon", f"by your next turn {who} {declared.label}", soon != 0, member.name)
                yield Measure("flag_ends", f"by the end {who} {declared.label}", last != 0, member.name)
        for (one, first), (other, second) in itertools.combinations(own_counts, 2):
            clause = f"you end with {self._name(other)} equal to {self._name(one)}"
            yield Measure("numbers_match", clause, first == second, f"{one.name} {other.name}")

    def _of_cards(self) -> Iterator[Measure]:
        deck, places = self._setup.layout.deck, self._outlook.places
        firsts = [card._number for card in deck.kinds]
        for number, pile in enumerate(self._setup.piles):
            if not isinstance(pile.key, int) or not self._is_used(pile):
                continue
            held = np.logical_or.reduceat(places == number, firsts, axis=1)
            who = "you end" if pile.key == self._seat else f"{self._seats.name(pile.key)} ends"
            is_open = pile.family.declared.seen_by == Audience.ALL
            for index in np.flatnonzero(held.any(0) & ~held.all(0)):
                card = deck.kinds[index]
                name = f"{'a' if deck.of(card).top._number > card._kind else 'the'} {card.name}"
                clause = f"{who} up with {name}" if is_open else f"{who} up still holding {name}"
                yield Measure("card_ends", clause, held[:, index], f"{pile.name} {card.id}")

    def _is_used(self, member: Member) -> bool:
        return not isinstance(member.key, int) or member.key < self._setup.players

    def _name(self, member: Member) -> str:
        label, key = member.family.declared.label, member.key
        if isinstance(key, int):
            return f"your {label}" if key == self._seat else f"{self._seats.name(key)}'s {label}"
        return f"the {label}" if key is None else f"the {key} {label}"


def _likeness(one: NDArray[np.float64], other: NDArray[np.float64]) -> float:
    return float(abs(one @ other) / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))
