"""The public log, packed as the Event structs of events.pxd, and its wire form."""

import functools
import struct
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError, within
from blindhand.games.asking.logs.faults import Fault
from blindhand.games.asking.logs.log_scan import look_up_events
from blindhand.games.asking.rules.events import EVENT_SIZE, Kind, Waiver
from blindhand.games.asking.rules.state import Setup, StateMessage
from blindhand.games.state_fields import MAX_LOG_EVENTS, read_seat

_ASKS = Kind.HIT, Kind.MISS
_UNHEARD = Waiver.UNHEARD | Waiver.LACKS_FACE | Waiver.NO_MORE
_MOST_UNREADABLE = 30  # kinds, of which each is explained with a search for the nearest name


class Event(NamedTuple):
    kind: int
    seat: int
    target: int = 0
    subject: int = 0  # the face asked for, or the set laid
    cards: int = 0  # how many it moves
    waived: int = 0

    @property
    def is_ask(self) -> bool:
        return self.kind in _ASKS

    def shift(self, sizes: list[int], direction: int = 1) -> None:
        """Applies it to the sizes of the hands and then the deck, or undoes it for -1."""
        if cards := direction * self.cards:
            sizes[self.seat] += -cards if self.kind == Kind.LAY else cards
            if self.kind != Kind.LAY:
                sizes[self.target if self.kind == Kind.HIT else -1] -= cards


GAP = Event(Kind.GAP, 0)
_WAIVED = Event._fields.index("waived")


def ask_event(seat: int, target: int, face: int, received: int) -> Event:
    return Event(Kind.HIT if received else Kind.MISS, seat, target, face, received)


def draw_event(seat: int, caught: bool = False) -> Event:
    return Event(Kind.CATCH if caught else Kind.DRAW, seat, cards=1)


def lay_event(seat: int, card_set: int, cards: int) -> Event:
    return Event(Kind.LAY, seat, subject=card_set, cards=cards)


def events_in(log: bytes) -> Iterator[Event]:
    return map(Event._make, struct.iter_unpack(f"{EVENT_SIZE}B", log))


def event_at(log: bytes, index: int) -> Event:
    return Event(*log[index * EVENT_SIZE : (index + 1) * EVENT_SIZE])


def is_all_heard(log: bytes) -> bool:
    return Kind.GAP not in log[::EVENT_SIZE] and not log[_WAIVED::EVENT_SIZE].strip(b"\0")


def after_last_gap(log: bytes, *, or_unheard_hit: bool = False) -> int:
    """Returns the index of the event after the last gap, or 0 if there is no gap."""
    start = log[::EVENT_SIZE].rfind(Kind.GAP) + 1
    if or_unheard_hit and not is_all_heard(log[start * EVENT_SIZE :]):
        events = enumerate(events_in(log[start * EVENT_SIZE :]), start + 1)
        return max((end for end, event in events if event.waived and event.cards), default=start)
    return start


def packed(events: Iterable[Event]) -> bytes:
    return b"".join(map(bytes, events))


class LogCodec:
    """Remembers each distinct event, since every request repeats the whole log so far."""

    def __init__(self, setup: Setup, players: int) -> None:
        self._setup = setup
        self._players = players
        self._packed: dict[bytes, bytes] = {}  # by the event's wire form, if that is canonical
        self._as_state: dict[bytes, bytes] = {}  # a state that holds only that event

    def read(self, state: StateMessage, *, lenient: bool) -> tuple[bytes, list[Fault]]:
        """Packs the log. If `lenient`, what cannot be read of an event counts as unheard."""
        events = state.log
        if len(events) > MAX_LOG_EVENTS:
            cause = f"{len(events):,} events are more than {MAX_LOG_EVENTS:,}; send only the last"
            raise InvalidArgumentError("log", cause)
        log = look_up_events(state.SerializeToString(), state.LOG_FIELD_NUMBER, self._packed)
        if log is None or len(log) != len(events):  # it has fields that this version does not know
            log = [b""] * len(events)
        if all(log):
            return b"".join(log), []
        unknown = [index for index, event in enumerate(log) if not event]
        faults: list[Fault] = []
        unreadable: dict[bytes, tuple[bytes, str]] = {}  # what stands for each, and why
        for index in reversed(unknown) if lenient else unknown:
            wire_form = events[index].SerializeToString()
            if wire_form not in unreadable and len(unreadable) < _MOST_UNREADABLE:
                try:
                    log[index] = self._packed.get(wire_form) or self._learn(events[index])
                    continue
                except InvalidArgumentError as error:
                    if not lenient:
                        with within(f"log[{index}]"):
                            raise
                    unreadable[wire_form] = bytes(self._salvage(events[index])), str(error)
            log[index], why = unreadable.get(wire_form, (bytes(GAP), "too many are wrong"))
            faults.append(Fault("unreadable_event", index, detail=why))
        return b"".join(log), faults

    def write(self, log: bytes, state: StateMessage) -> None:
        events = [log[at : at + EVENT_SIZE] for at in range(0, len(log), EVENT_SIZE)]
        for event in set(events).difference(self._as_state):
            self._as_state[event] = self._state_with(Event(*event)).SerializeToString()
        state.MergeFromString(b"".join(map(self._as_state.__getitem__, events)))

    def _learn(self, message: Message) -> bytes:
        kind = message.WhichOneof("event")
        if kind is None:
            raise InvalidArgumentError("", "an event is an ask, a draw, a lay or a gap")
        with within(kind):
            event = self._event(kind, getattr(message, kind))
        self._packed[self._state_with(event).log[0].SerializeToString()] = bytes(event)
        return bytes(event)

    def _salvage(self, message: Any) -> Event:
        """An ask for an unknown card still says who asked whom, and how many cards moved."""
        try:
            return self._unheard_ask(message.ask)
        except InvalidArgumentError:
            return GAP

    def _event(self, kind: str, body: Any) -> Event:
        if kind == "gap":
            return GAP
        if kind == "ask":
            return self._ask(body)
        seat, sets = read_seat(body, "seat", self._players), self._setup.sets
        if kind == "draw":
            return draw_event(seat, body.caught)
        card_set = sets.find(getattr(body, sets.kind), sets.kind)
        return lay_event(seat, card_set, self._setup.book_size)

    def _ask(self, body: Any) -> Event:
        ask, faces = self._unheard_ask(body), self._setup.faces
        face, card_set = getattr(body, faces.kind), getattr(body, "set", "")
        if not body.unheard:
            if card_set:
                raise InvalidArgumentError("set", "give it only for a card that is unheard")
            return ask._replace(subject=faces.find(face, faces.kind), waived=0)
        if face:
            raise InvalidArgumentError(faces.kind, "leave it out, since it is unheard")
        if card_set:
            first_face = self._setup.faces_of(self._setup.sets.find(card_set, "set"))[0]
            return ask._replace(subject=first_face, waived=_UNHEARD)
        return ask

    def _unheard_ask(self, body: Message) -> Event:
        seat, target = (read_seat(body, field, self._players) for field in ("seat", "target"))
        if target == seat:
            raise InvalidArgumentError("target", f"seat {seat} cannot ask itself")
        if not body.HasField(field := self._setup.dialect.answer_field):
            raise InvalidArgumentError(field, "required, even for a miss")
        received, most = int(getattr(body, field)), self._setup.set_size - 1
        if not 0 <= received <= most:
            raise InvalidArgumentError(field, f"must be from 0 to {most}, not {received}")
        return ask_event(seat, target, 0, received)._replace(waived=_UNHEARD | Waiver.HOLDS_SET)

    def _state_with(self, event: Event) -> StateMessage:
        faces, sets = self._setup.faces, self._setup.sets
        state = type(self._setup.fields)()
        message: Any = state.log.add()
        if event.is_ask:
            message.ask.seat, message.ask.target = event.seat, event.target
            setattr(message.ask, self._setup.dialect.answer_field, event.cards)
            if not event.waived:
                setattr(message.ask, faces.kind, faces.ids[event.subject])
            else:
                message.ask.unheard = True
                if not event.waived & Waiver.HOLDS_SET:
                    message.ask.set = sets.ids[self._setup.set_of(event.subject)]
        elif event.kind == Kind.LAY:
            message.lay.seat = event.seat
            setattr(message.lay, sets.kind, sets.ids[event.subject])
        elif event.kind == Kind.GAP:
            message.gap.SetInParent()
        else:
            message.draw.seat = event.seat
            # Quartets had no such field once, and its states stay as they were.
            is_shown = self._setup.rules.catch_keeps_turn or self._setup.copies > 1
            if is_shown or event.kind == Kind.CATCH:
                message.draw.caught = event.kind == Kind.CATCH
        return state


log_codec = functools.lru_cache(maxsize=24)(LogCodec)
