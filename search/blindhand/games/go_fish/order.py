"""What a spectator can check of a log: who acts when, and how many cards each seat has."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.go_fish.events import BOOK, Ask, Draw, Event, Lay


class ImpossibleEventError(InvalidArgumentError):
    def __init__(self, index: int, cause: str) -> None:
        super().__init__(f"log[{index}]", cause)
        self.index = index


class Course(NamedTuple):
    """How a log runs. The draws and lays before its first ask tell nothing of today's hands."""

    first_ask: int
    sizes: Sequence[int]
    """Of each hand and then the deck, just before that ask."""

    movers: Sequence[int]
    """The seats that may be to move at the end."""

    fault: ImpossibleEventError | None
    """The first event that is out of order."""


def dealt_size(players: int) -> int:
    return 7 if players == 2 else 5


def shift(sizes: list[int], event: Event, direction: int = 1) -> None:
    """Applies an event to the sizes of the hands and the deck, or undoes it for -1."""
    if isinstance(event, Ask):
        sizes[event.seat] += direction * event.received
        sizes[event.target] -= direction * event.received
    elif isinstance(event, Draw):
        sizes[event.seat] += direction
        sizes[-1] -= direction
    else:
        sizes[event.seat] -= direction * BOOK


def trace(log: Sequence[Event], start: int, final_sizes: Sequence[int]) -> Course:
    """Follows a log from `start`. Raises if the counts rule out even a beginning."""
    first_ask = next((i for i in range(start, len(log)) if isinstance(log[i], Ask)), len(log))
    opening_sizes = _rewind(log, first_ask, len(log), final_sizes)
    sizes = _rewind(log, start, first_ask, opening_sizes)
    movers = _open(log, start, first_ask, sizes)
    cursor = _Cursor(log, first_ask, opening_sizes)
    try:
        while cursor.index < len(log):
            movers = cursor.ask(movers)
    except ImpossibleEventError as fault:
        return Course(first_ask, opening_sizes, movers, fault)
    return Course(first_ask, opening_sizes, movers, None)


def _rewind(log: Sequence[Event], start: int, end: int, later: Sequence[int]) -> list[int]:
    sizes = list(later)
    for index in range(end - 1, start - 1, -1):
        event = log[index]
        shift(sizes, event, -1)
        if sizes[event.seat] < 0:
            cause = f"seat {event.seat} would now hold more cards than it does"
            raise ImpossibleEventError(index, cause)
    return sizes


def _open(log: Sequence[Event], start: int, first_ask: int, sizes: Sequence[int]) -> list[int]:
    """Who may ask first, given that the log may begin in the deal or halfway through a move."""
    if _could_end_a_deal(log[start:first_ask]):
        return list(range(len(sizes) - 1))
    seat = log[start].seat
    openings: list[Callable[[_Cursor], list[int]]] = [lambda cursor: cursor.give_turn(seat)]
    if isinstance(log[start], Draw):
        openings.append(lambda cursor: cursor.fish(seat))
    else:
        openings = [
            lambda cursor: cursor.finish(seat, True),
            lambda cursor: cursor.finish(seat, False),
        ]
    movers: list[int] = []
    faults = []
    for opening in openings:
        cursor = _Cursor(log, start, sizes)
        try:
            found = opening(cursor)
            if cursor.index < first_ask:
                raise ImpossibleEventError(cursor.index, "an ask must come next")
            movers += found
        except ImpossibleEventError as fault:
            faults.append(fault)
    if len(faults) == len(openings):
        raise max(faults, key=lambda fault: fault.index)
    return sorted(set(movers))


def _could_end_a_deal(events: Sequence[Event]) -> bool:
    """A book in the deal is laid, and up to four cards are drawn in its place."""
    seat, draws = events[0].seat if events else 0, 0
    for event in events:
        if isinstance(event, Lay):
            seat, draws = event.seat, 0
        elif event != Draw(seat, False) or (draws := draws + 1) > BOOK:
            return False
    return True


class _Cursor:
    """Reads events as the rules would write them. Steps give the seat then to move, if any."""

    def __init__(self, log: Sequence[Event], index: int, sizes: Sequence[int]) -> None:
        self.log = log
        self.index = index
        self.sizes = list(sizes)
        self.players = len(sizes) - 1

    def ask(self, movers: Sequence[int]) -> list[int]:
        event = self.log[self.index]
        if not movers:
            raise self._fault("the game was already over")
        if not isinstance(event, Ask):
            raise self._fault(f"an ask by seat {movers[0]} must come next")
        if event.seat not in movers:
            raise self._fault(f"it was the turn of seat {movers[0]}, not of seat {event.seat}")
        for seat in event.seat, event.target:
            if not self.sizes[seat]:
                raise self._fault(f"seat {seat} had no cards")
        if event.received > self.sizes[event.target]:
            raise self._fault(f"seat {event.target} had too few cards to give {event.received}")
        self._advance()
        if not event.received and self.sizes[-1]:
            return self.fish(event.seat)
        return self.finish(event.seat, True) if event.received else self._pass(event.seat)

    def fish(self, seat: int) -> list[int]:
        return self.finish(seat, self._draw(seat, "after its miss").caught)

    def finish(self, seat: int, keeps_turn: bool) -> list[int]:
        if isinstance(event := self._peek(), Lay) and event.seat == seat:
            if self.sizes[seat] < BOOK:
                raise self._fault(f"seat {seat} had fewer than four cards")
            self._advance()
        return self.give_turn(seat) if keeps_turn else self._pass(seat)

    def give_turn(self, seat: int) -> list[int]:
        while any(self.sizes):
            must_draw = not self.sizes[seat] and self.sizes[-1]
            if must_draw and self._draw(seat, "for its empty hand").caught:
                cause = "a draw for an empty hand catches nothing"
                raise ImpossibleEventError(self.index - 1, cause)
            if self.sizes[seat]:
                if sum(self.sizes[:-1]) > self.sizes[seat]:
                    return [seat]
                if not self.sizes[-1]:
                    cause = f"it leaves all the cards with seat {seat}, who would lay them"
                    raise ImpossibleEventError(self.index - 1, cause)
            seat = (seat + 1) % self.players
        return []

    def _pass(self, seat: int) -> list[int]:
        return self.give_turn((seat + 1) % self.players)

    def _draw(self, seat: int, why: str) -> Draw:
        event = self._peek()
        if not isinstance(event, Draw) or event.seat != seat:
            when = "is missing from the end of the log" if event is None else "must come next"
            raise self._fault(f"the draw by seat {seat} {why} {when}")
        self._advance()
        return event

    def _peek(self) -> Event | None:
        return self.log[self.index] if self.index < len(self.log) else None

    def _advance(self) -> None:
        shift(self.sizes, self.log[self.index])
        self.index += 1

    def _fault(self, cause: str) -> ImpossibleEventError:
        return ImpossibleEventError(min(self.index, len(self.log) - 1), cause)
