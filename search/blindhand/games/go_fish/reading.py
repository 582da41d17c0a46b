"""Checks a log against the cards, and names the first event that cannot have happened."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.go_fish.events import Event, Hand, Lay, plural
from blindhand.games.go_fish.evidence import ContradictionError, Evidence
from blindhand.games.go_fish.order import Course, ImpossibleEventError, trace
from blindhand.games.go_fish.walk import Walk

# Only misses with no deck, over and over, make a log longer. This bounds the work of a refusal.
EVENTS_READ = 1000


class Reading(NamedTuple):
    """A log that fits."""

    course: Course
    evidence: Evidence
    walk: Walk


class Reader:
    """A log, and the position that it must lead to."""

    def __init__(
        self,
        log: Sequence[Event],
        sizes: Sequence[int],
        laid: Sequence[Sequence[int]],
        mover: int | None,
        hands: Mapping[int, Hand],
    ) -> None:
        self._log = log
        self._sizes = sizes
        self._layers = {rank: seat for seat, ranks in enumerate(laid) for rank in ranks}
        self._mover = mover
        self._hands = hands

    def read(self, start: int, explains: bool = True) -> Reading:
        """Reads the events from `start` on. To explain a failure takes many more readings."""
        start = max(start, len(self._log) - EVENTS_READ)
        self._check_lays(start)
        course, end = trace(self._log, start, self._sizes), len(self._log)
        if course.fault:
            earlier = self._first_fault(course, course.fault.index) if explains else None
            raise earlier or course.fault
        try:
            reading = self._weigh(course, end, self._hands)
        except ContradictionError as error:
            if not explains:
                raise InvalidArgumentError("players", str(error)) from None
            raise self._first_fault(course, end) or self._clash(start, str(error)) from None
        if self._mover is not None and self._mover not in course.movers:
            cause = f"after it seat {course.movers[0]} is to move, but to_move is {self._mover}"
            raise ImpossibleEventError(end - 1, cause)
        return reading

    def _weigh(self, course: Course, end: int, hands: Mapping[int, Hand]) -> Reading:
        later = {event.rank for event in self._log[course.first_ask :] if isinstance(event, Lay)}
        evidence = Evidence(course.sizes, self._layers.keys() - later)
        for event in self._log[course.first_ask : end]:
            evidence.note(event)
        for seat, hand in hands.items():
            evidence.note_hand(seat, hand)
        due = self._log[end] if end < len(self._log) else None
        evidence.close(due if isinstance(due, Lay) else None)
        walk = Walk(evidence)
        if not walk.is_possible:
            raise ContradictionError("no shuffle of the cards fits")
        return Reading(course, evidence, walk)

    def _check_lays(self, start: int) -> None:
        laid = set()
        for index, event in enumerate(self._log[start:], start):
            if isinstance(event, Lay):
                if event.rank in laid:
                    raise ImpossibleEventError(index, f"the {plural(event.rank)} were already laid")
                if self._layers.get(event.rank) != event.seat:
                    cause = f"the {plural(event.rank)} are not among the books of seat {event.seat}"
                    raise ImpossibleEventError(index, cause)
                laid.add(event.rank)

    def _objection(self, course: Course, end: int, hands: Mapping[int, Hand]) -> str:
        try:
            self._weigh(course, end, hands)
        except ContradictionError as error:
            return str(error)
        return ""

    def _first_fault(self, course: Course, end: int) -> ImpossibleEventError | None:
        """The first event before `end` that contradicts those before it."""

        def contradicts(index: int) -> bool:
            return bool(self._objection(course, index + 1, {}))

        index = bisect_left(range(end), True, course.first_ask, key=contradicts)
        if index >= end:
            return None
        return ImpossibleEventError(index, self._objection(course, index + 1, {}))

    def _clash(self, start: int, cause: str) -> InvalidArgumentError:
        """For a log that fails only against the hands: the event from which it does."""

        def fits_from(index: int) -> bool:
            course = trace(self._log, index, self._sizes)
            return not self._objection(course, len(self._log), self._hands)

        if not fits_from(len(self._log)):
            return InvalidArgumentError("players", "some hand would hold four of a rank unlaid")
        index = bisect_left(range(len(self._log)), True, start, key=fits_from) - 1
        return ImpossibleEventError(index, f"it does not lead to the hands given: {cause}")
