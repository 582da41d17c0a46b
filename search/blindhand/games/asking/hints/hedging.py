"""Hints for a log with something missing, in which a card may have moved unseen.

The bot reads such a log as if no card had moved that need not have. A hint mixes those odds with
the odds by the events since, and calls certain only what those events prove.
"""

import functools
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from blindhand.games.asking.logs.faults import Fault
from blindhand.games.asking.logs.log import after_last_gap, events_in
from blindhand.games.asking.logs.reading import Reading
from blindhand.games.asking.logs.zone_sizes import sizes_by_log
from blindhand.games.asking.rules.events import EVENT_SIZE, Kind, Waiver
from blindhand.games.asking.rules.state import Setup
from blindhand.games.parts.advice import Adviser, fact, whereabouts
from blindhand.v1 import bot_pb2

_DOUBT_A_LAPSE = 0.08  # the weight that each one takes from all that went before
_MOST_DOUBT = 0.4
_UNLESS_MOVED = {"sure_hit": ("likely_hit", "succeed"), "sure_miss": ("likely_miss", "miss")}
_PROOFS_BY_SIZES = ("only_card", "only_holder", "only_holder_of_rank", "hand_known", "rank_known")
# These faults are met where the log goes wrong. Any other may come of a slip at any later time.
_FAULTS_AT_THE_SLIP = ("unreadable_event", "out_of_turn", "missing_draw", "extra_draw", "late_lay")


class Lapses(NamedTuple):
    end: int
    """The events from this index on are whole."""

    doubts: Sequence[float]
    """For each face, the events before `end` count for this much less."""

    has_guessed_sizes: bool


def find_lapses(reading: Reading, faults: Sequence[Fault], *, is_lenient: bool) -> Lapses | None:
    """Finds the gaps, unheard hits and faults of a log, if it has any."""
    setup, log = reading.state.setup, reading.state.log
    length = len(log) // EVENT_SIZE
    faults = [each for each in faults if each.code != "undeclared_rules"]
    end = after_last_gap(log, or_unheard_hit=True)
    if is_lenient and not faults and not end and _may_lack_a_hit(reading):
        return Lapses(length, [_DOUBT_A_LAPSE] * len(setup.faces), has_guessed_sizes=False)
    counts = [int(bool(faults))] * len(setup.faces)  # one slip often makes several faults
    for event in events_in(log[: end * EVENT_SIZE]):
        if event.kind == Kind.GAP or (event.waived and event.cards):
            is_set_heard = event.is_ask and not event.waived & Waiver.HOLDS_SET
            heard = setup.faces_of(setup.set_of(event.subject))
            for face in heard if is_set_heard else range(len(counts)):
                counts[face] += 1
    if not any(counts):
        return None
    slips = [each for each in faults if each.code != "sizes_guessed"]
    end = max([end, *(_end_of_doubt(each, length) for each in slips)]) or length
    doubts = [min(count * _DOUBT_A_LAPSE, _MOST_DOUBT) for count in counts]
    return Lapses(end, doubts, has_guessed_sizes=len(slips) < len(faults))


def _end_of_doubt(fault: Fault, length: int) -> int:
    if fault.event is None or fault.code not in _FAULTS_AT_THE_SLIP:
        return length
    return fault.event + 1


def _may_lack_a_hit(reading: Reading) -> bool:
    """A whole log less one hit can still be true, as the tail of a game whose first ask hit.

    It then starts from the deal, but for some cards that have gone from one hand to another.
    """
    state = reading.state
    if not state.log:
        return False
    by_log = sizes_by_log(state.log, state.setup, len(state.hands), 0)
    errors = [size - due for size, due in zip(state.hand_sizes, by_log, strict=False)]
    return sum(errors) == 0 and by_log[-1] == state.deck_size and sum(map(bool, errors)) == 2


class HedgedAdviser(Adviser):
    def __init__(
        self, setup: Setup, seat: int, whole: Adviser, since: Adviser, lapses: Lapses
    ) -> None:
        """`whole` has read the whole log, and `since` only the events after the lapses."""
        self._setup, self._seat, self._whole, self._since = setup, seat, whole, since
        self._doubts, self._has_guessed_sizes = lapses.doubts, lapses.has_guessed_sizes

    def belief(self) -> list[bot_pb2.CardBelief]:
        return list(self._beliefs.values())

    def success_chance(self, move: int) -> float:
        target, face = self._setup.split_move(move)
        return self._beliefs[face].by_play.hands[target] if face in self._beliefs else 0

    def likeness(self, move: int) -> Hashable:
        return self._whole.likeness(move), self._since.likeness(move), self._doubt(move)

    def facts(self, move: int) -> list[bot_pb2.Fact]:
        facts = self._whole.facts(move)
        if not self._doubt(move):
            return facts
        if self._is_proven(move):
            return self._since.facts(move)
        if facts[0].code in _UNLESS_MOVED:
            code, verb = _UNLESS_MOVED[facts[0].code]
            facts[0] = fact(code, f"Will {verb}, unless a card moved in what the log missed.")
        return facts

    @functools.cached_property
    def _beliefs(self) -> dict[int, bot_pb2.CardBelief]:
        beliefs = {}
        for belief, other in zip(self._whole.belief(), self._since.belief(), strict=True):
            beliefs[face := self._setup.faces.exact[belief.card]] = belief
            for odds, more in (belief.by_rules, other.by_rules), (belief.by_play, other.by_play):
                since = [*more.hands, more.deck]
                since = self._for_any_sizes(face, since) if self._has_guessed_sizes else since
                pairs = zip([*odds.hands, odds.deck], since, strict=True)
                odds.CopyFrom(whereabouts([a + self._doubts[face] * (b - a) for a, b in pairs]))
        return beliefs

    def _for_any_sizes(self, face: int, chances: list[float]) -> list[float]:
        """Evens out the odds of the rivals of whom no event proves anything."""
        seats = [
            seat
            for seat in range(len(chances) - 1)
            if seat != self._seat and not self._is_proven(self._setup.ask_move(seat, face))
        ]
        mean = sum(chances[seat] for seat in seats) / max(len(seats), 1)
        if self._setup.copies > 1:  # a seat that has one may have the rest too
            mean = min(mean, 0.5)
        return [mean if zone in seats else chance for zone, chance in enumerate(chances)]

    def _is_proven(self, move: int) -> bool:
        facts = self._since.facts(move)
        if facts[0].code not in _UNLESS_MOVED:
            return False
        return not (self._has_guessed_sizes and facts[1].code in _PROOFS_BY_SIZES)

    def _doubt(self, move: int) -> float:
        return self._doubts[self._setup.split_move(move)[1]]
