"""The public log, packed as the Event structs of events.pxd, and its wire form."""

import functools
import struct
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError, within
from blindhand.games.asking.events import EVENT_SIZE, Kind
from blindhand.games.asking.state import Setup, StateMessage
from blindhand.games.state_fields import MAX_LOG_EVENTS, read_seat


class Event(NamedTuple):
    kind: int
    seat: int
    target: int = 0
    subject: int = 0  # the face asked for, or the set laid
    cards: int = 0  # how many it moves
    waived: int = 0

    @property
    def is_ask(self) -> bool:
        return self.kind in (Kind.HIT, Kind.MISS)


def ask_event(seat: int, target: int, face: int, received: int) -> Event:
    return Event(Kind.HIT if received else Kind.MISS, seat, target, face, received)


def draw_event(seat: int, caught: bool = False) -> Event:
    return Event(Kind.CATCH if caught else Kind.DRAW, seat, cards=1)


def lay_event(seat: int, card_set: int, cards: int) -> Event:
    return Event(Kind.LAY, seat, subject=card_set, cards=cards)


def events_in(log: bytes) -> Iterator[Event]:
    return map(Event._make, struct.iter_unpack(f"{EVENT_SIZE}B", log))


def numbered(tail: bytes, logged: int) -> Iterator[tuple[int, Event]]:
    """The last events of a log of `logged`, each with its index."""
    return enumerate(events_in(tail), logged - len(tail) // EVENT_SIZE)


def packed(events: Iterable[Event]) -> bytes:
    return b"".join(map(bytes, events))


class LogCodec:
    """Remembers each distinct event, since every request repeats the whole log so far."""

    def __init__(self, setup: Setup, players: int) -> None:
        self._setup = setup
        self._players = players
        self._packed: dict[bytes, bytes] = {}  # by the event's wire form, if that is canonical
        self._as_state: dict[bytes, bytes] = {}  # a state that holds only that event

    def read(self, state: StateMessage, *, lenient: bool) -> tuple[bytes, list[str]]:
        """The packed log. If `lenient`, only what follows an unreadable event, with a warning."""
        events = state.log
        if len(events) > MAX_LOG_EVENTS:
            cause = f"{len(events):,} events are more than {MAX_LOG_EVENTS:,}; send only the last"
            raise InvalidArgumentError("log", cause)
        known = self._packed.get
        log = [known(event.SerializeToString(), b"") for event in events]
        unknown = [index for index, event in enumerate(log) if not event]
        for index in reversed(unknown) if lenient else unknown:  # either way, one error at most
            try:
                with within(f"log[{index}]"):
                    log[index] = self._learn(events[index])
            except InvalidArgumentError as error:
                if not lenient:
                    raise
                warning = f"ignored the first {index + 1} of {len(events)} events, because {error}"
                return b"".join(log[index + 1 :]), [warning]
        return b"".join(log), []

    def write(self, log: bytes, state: StateMessage) -> None:
        events = [log[at : at + EVENT_SIZE] for at in range(0, len(log), EVENT_SIZE)]
        for event in set(events).difference(self._as_state):
            self._as_state[event] = self._state_with(Event(*event)).SerializeToString()
        state.MergeFromString(b"".join(map(self._as_state.__getitem__, events)))

    def _learn(self, message: Message) -> bytes:
        kind = message.WhichOneof("event")
        if kind is None:
            raise InvalidArgumentError("", "an event is an ask, a draw or a lay")
        with within(kind):
            event = self._event(kind, getattr(message, kind))
        self._packed[self._state_with(event).log[0].SerializeToString()] = bytes(event)
        return bytes(event)

    def _event(self, kind: str, body: Any) -> Event:
        faces, sets = self._setup.faces, self._setup.sets
        seat = read_seat(body, "seat", self._players)
        if kind == "draw":
            return draw_event(seat, getattr(body, "caught", False))
        if kind == "lay":
            card_set = sets.find(getattr(body, sets.kind), sets.kind)
            return lay_event(seat, card_set, self._setup.book_size)
        target, field = read_seat(body, "target", self._players), self._setup.dialect.answer_field
        if target == seat:
            raise InvalidArgumentError("target", f"seat {seat} cannot ask itself")
        if not body.HasField(field):
            raise InvalidArgumentError(field, "required, even for a miss")
        received, most = int(getattr(body, field)), self._setup.book_size - 1
        if not 0 <= received <= most:
            raise InvalidArgumentError(field, f"must be from 0 to {most}, not {received}")
        return ask_event(seat, target, faces.find(getattr(body, faces.kind), faces.kind), received)

    def _state_with(self, event: Event) -> StateMessage:
        faces, sets = self._setup.faces, self._setup.sets
        state = type(self._setup.fields)()
        message: Any = state.log.add()
        if event.is_ask:
            message.ask.seat, message.ask.target = event.seat, event.target
            setattr(message.ask, faces.kind, faces.ids[event.subject])
            setattr(message.ask, self._setup.dialect.answer_field, event.cards)
        elif event.kind == Kind.LAY:
            message.lay.seat = event.seat
            setattr(message.lay, sets.kind, sets.ids[event.subject])
        else:
            message.draw.seat = event.seat
            # Quartets had no such field once, and its states stay as they were.
            is_shown = self._setup.rules.catch_keeps_turn or self._setup.copies > 1
            if is_shown or event.kind == Kind.CATCH:
                message.draw.caught = event.kind == Kind.CATCH
        return state


log_codec = functools.lru_cache(maxsize=24)(LogCodec)
