"""Hints for a log with something missing, in which a card may have moved unseen.

The bot reads such a log as if no card had moved that need not have. A hint mixes those odds with
the odds by the events since, and calls certain only what those events prove.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from blindhand.games.asking.logs.log import after_last_gap, events_in
from blindhand.games.asking.logs.reading import Reading
from blindhand.games.asking.rules.events import EVENT_SIZE, Kind, Waiver
from blindhand.games.asking.rules.state import Setup
from blindhand.games.parts.advice import Adviser, fact
from blindhand.v1 import bot_pb2

_DOUBT_A_LAPSE = 0.08  # the weight that each one takes from all that went before
_MOST_DOUBT = 0.4
_UNLESS_MOVED = {"sure_hit": ("likely_hit", "succeed"), "sure_miss": ("likely_miss", "miss")}


class Lapses(NamedTuple):
    end: int
    """The events from this index on are whole."""

    doubts: Sequence[float]
    """For each face, the events before `end` count for this much less."""


def find_lapses(reading: Reading) -> Lapses | None:
    """Finds the gaps, unheard hits and faults of a log, if it has any."""
    setup, log = reading.state.setup, reading.state.log
    length = len(log) // EVENT_SIZE
    faults = [each for each in reading.faults if each.code != "undeclared_rules"]
    end = after_last_gap(log, or_unheard_hit=True)
    counts = [int(bool(faults))] * len(setup.faces)  # one slip often makes several faults
    for event in events_in(log[: end * EVENT_SIZE]):
        if event.kind == Kind.GAP or (event.waived and event.cards):
            is_set_heard = event.is_ask and not event.waived & Waiver.HOLDS_SET
            heard = setup.faces_of(setup.set_of(event.subject))
            for face in heard if is_set_heard else range(len(counts)):
                counts[face] += 1
    if not any(counts):
        return None
    end = max([end, *(length if each.event is None else each.event + 1 for each in faults)])
    return Lapses(end, [min(count * _DOUBT_A_LAPSE, _MOST_DOUBT) for count in counts])


class HedgedAdviser(Adviser):
    def __init__(self, setup: Setup, whole: Adviser, since: Adviser, lapses: Lapses) -> None:
        """`whole` has read the whole log, and `since` only the events after the lapses."""
        self._setup, self._whole, self._since, self._doubts = setup, whole, since, lapses.doubts

    def belief(self) -> list[bot_pb2.CardBelief]:
        beliefs, since = self._whole.belief(), {each.card: each for each in self._since.belief()}
        for belief in beliefs:
            doubt, other = self._doubts[self._setup.faces.exact[belief.card]], since[belief.card]
            for odds, more in (belief.by_rules, other.by_rules), (belief.by_play, other.by_play):
                pairs = zip(odds.hands, more.hands, strict=True)
                odds.hands[:] = [_mixed(*pair, doubt) for pair in pairs]
                odds.deck = _mixed(odds.deck, more.deck, doubt)
        return beliefs

    def success_chance(self, move: int) -> float:
        whole, since = self._whole.success_chance(move), self._since.success_chance(move)
        return _mixed(whole or 0, since or 0, self._doubt(move))

    def likeness(self, move: int) -> Hashable:
        return self._whole.likeness(move), self._since.likeness(move), self._doubt(move)

    def facts(self, move: int) -> list[bot_pb2.Fact]:
        facts = self._whole.facts(move)
        if not self._doubt(move):
            return facts
        if (proven := self._since.facts(move))[0].code in _UNLESS_MOVED:
            return proven
        if facts[0].code in _UNLESS_MOVED:
            code, verb = _UNLESS_MOVED[facts[0].code]
            facts[0] = fact(code, f"Will {verb}, unless a card moved in what the log missed.")
        return facts

    def _doubt(self, move: int) -> float:
        return self._doubts[self._setup.split_move(move)[1]]


def _mixed(whole: float, since: float, doubt: float) -> float:
    return whole + doubt * (since - whole)
