"""Reading players from their asks, beyond what the sampler does.

The sampler takes one thing into account: a passed-up sure ask. But which set a player asks for, and
keeps quiet about, also says how much of it is in that hand, and it says different things of
different players. So the odds in a hint get a fitted correction. No reason rests on it.

A group is a set or a rank. `python -m blindhand.bench.hints habits GAME` fits the weights.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from operator import mul
from typing import NamedTuple

_FARTHEST = 3  # the largest correction in log odds, for logs unlike any in the fit

Reading = Callable[[int, float], float]
"""From a group and the sampled chance that a seat holds a card of it, to a factor for the odds."""


class GuessCount(NamedTuple):
    """A seat's asks that were not sure to hit, and those of them for a group that it had shown."""

    guesses: int = 0
    repeats: int = 0


_NONE_YET = GuessCount()


@dataclass
class _Player:
    shown: int = 0  # the groups that it is known to hold, a bit each
    tally: GuessCount = _NONE_YET
    last_seen: dict[int, GuessCount] = field(
        default_factory=dict
    )  # when it was last in each group's ask
    guesses_for: Counter[int] = field(default_factory=Counter)
    takes: int = 0  # asks that were sure to hit
    lapses: int = 0  # guesses made while it shared a group with a rival
    futile: int = 0  # asks that were sure to miss


class OpponentModel:
    def __init__(self, players: int, mine: Collection[int]) -> None:
        """`mine` are the groups that the reading seat holds."""
        self._mine = mine
        self._players = [_Player() for _ in range(players)]

    def note_ask(self, seat: int, group: int, *, is_sure: bool, is_futile: bool) -> None:
        player = self._players[seat]
        if is_sure:
            player.takes += 1
        else:
            guesses, repeats = player.tally
            player.tally = GuessCount(guesses + 1, repeats + (player.shown >> group & 1))
            player.guesses_for[group] += 1
            player.lapses += bool(player.shown & self._shown_by_others(seat))
            player.futile += is_futile
        player.shown |= 1 << group
        player.last_seen[group] = player.tally

    def note_loss(self, seat: int, group: int) -> None:
        """The seat is no longer known to hold any of the group."""
        player = self._players[seat]
        player.shown &= ~(1 << group)
        player.last_seen[group] = player.tally
        player.guesses_for[group] = 0

    def signs(self, seat: int, group: int, chance: float) -> tuple[float, ...]:
        """What the seat has done about the group. `chance` is the sampled one."""
        player, is_mine = self._players[seat], group in self._mine
        then = player.last_seen.get(group, _NONE_YET)
        silence = math.log1p(player.tally.guesses - then.guesses)
        if player.shown >> group & 1:
            asked = math.log1p(player.guesses_for[group])
            return 1, is_mine, asked, silence, 0, 0, 0, 0, 0, chance, 0
        repeats = math.log1p(player.tally.repeats - then.repeats)
        passed = silence * (self._shown_by_others(seat) >> group & 1)
        return 0, 0, 0, 0, 1, is_mine, silence, repeats, passed, 0, chance

    def traits(self, seat: int) -> tuple[float, ...]:
        """What kind of player it has been, at what kind of table."""
        player = self._players[seat]
        (guesses, repeats), takes, lapses = player.tally, player.takes, player.lapses
        lapse_rate, rigour = (lapses + 1) / (lapses + takes + 2), takes / (takes + 1) / (lapses + 1)
        rates = repeats / (guesses + 2), player.futile / (guesses + 2)
        return 1, 2 / len(self._players), lapse_rate, rigour, *rates

    def features(self, seat: int, group: int, chance: float) -> list[float]:
        signs, traits = self.signs(seat, group, chance), self.traits(seat)
        return [sign * trait for sign in signs for trait in traits]

    def reading(self, seat: int, weights: Sequence[Sequence[float]]) -> Reading:
        """`weights` are those of `features`, with a row for each sign."""
        traits = self.traits(seat)
        own = [sum(map(mul, row, traits)) for row in weights]

        def factor(group: int, chance: float) -> float:
            log_odds = sum(map(mul, own, self.signs(seat, group, chance)))
            return math.exp(min(max(log_odds, -_FARTHEST), _FARTHEST))

        return factor

    def _shown_by_others(self, seat: int) -> int:
        shown = 0
        for other, player in enumerate(self._players):
            shown |= player.shown if other != seat else 0
        return shown


class Option(NamedTuple):
    chance: float  # as sampled
    seat: int | None  # whose hand it is, or None for anywhere else


class Question(NamedTuple):
    """Where a card is: in exactly one of these places."""

    card: str
    group: int
    options: list[Option]
