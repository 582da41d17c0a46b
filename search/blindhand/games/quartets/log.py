"""The public log: four bytes an event, as the Event struct in rules.pxd, and its wire form."""

import functools
import struct
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from blindhand.core.errors import InvalidArgumentError, within
from blindhand.games.quartets.deck import Deck
from blindhand.games.state_fields import MAX_LOG_EVENTS, read_seat
from blindhand.v1 import quartets_pb2

EVENT_SIZE = 4


class Kind(IntEnum):
    HIT = 0
    MISS = 1
    DRAW = 2
    LAY = 3


class Event(NamedTuple):
    kind: int
    seat: int
    target: int = 0
    subject: int = 0  # the card asked for, or the set laid


def events_in(log: bytes) -> Iterator[Event]:
    return map(Event._make, struct.iter_unpack("4B", log))


class LogCodec:
    """Remembers each distinct event, since every request repeats the whole log so far."""

    def __init__(self, deck: Deck, players: int) -> None:
        self._deck = deck
        self._players = players
        self._packed: dict[bytes, bytes] = {}  # by the event's wire form, if that is canonical
        self._as_state: dict[bytes, bytes] = {}  # a QuartetsState holding only that event

    def read(
        self, events: Sequence[quartets_pb2.QuartetsEvent], *, lenient: bool
    ) -> tuple[bytes, list[str]]:
        """The packed log. If `lenient`, only what follows an unreadable event, with a warning."""
        if len(events) > MAX_LOG_EVENTS:
            cause = f"{len(events):,} events are more than {MAX_LOG_EVENTS:,}; send only the last"
            raise InvalidArgumentError("log", cause)
        known = self._packed.get
        packed = [known(event.SerializeToString(), b"") for event in events]
        unknown = [index for index, event in enumerate(packed) if not event]
        for index in reversed(unknown) if lenient else unknown:  # either way, one error at most
            try:
                with within(f"log[{index}]"):
                    packed[index] = self._learn(events[index])
            except InvalidArgumentError as error:
                if not lenient:
                    raise
                warning = f"ignored the first {index + 1} of {len(events)} events, because {error}"
                return b"".join(packed[index + 1 :]), [warning]
        return b"".join(packed), []

    def write(self, log: bytes, state: quartets_pb2.QuartetsState) -> None:
        events = [log[at : at + EVENT_SIZE] for at in range(0, len(log), EVENT_SIZE)]
        for event in set(events).difference(self._as_state):
            only_event = quartets_pb2.QuartetsState(log=[self._message(Event(*event))])
            self._as_state[event] = only_event.SerializeToString()
        state.MergeFromString(b"".join(map(self._as_state.__getitem__, events)))

    def _learn(self, message: quartets_pb2.QuartetsEvent) -> bytes:
        kind = message.WhichOneof("event")
        if kind is None:
            raise InvalidArgumentError("", "must hold one of ask, draw and lay")
        with within(kind):
            event = self._event(message, read_seat(getattr(message, kind), "seat", self._players))
        self._packed[self._message(event).SerializeToString()] = bytes(event)
        return bytes(event)

    def _event(self, message: quartets_pb2.QuartetsEvent, seat: int) -> Event:
        if message.HasField("draw"):
            return Event(Kind.DRAW, seat)
        if message.HasField("lay"):
            return Event(Kind.LAY, seat, subject=self._deck.sets.find(message.lay.set, "set"))
        target = read_seat(message.ask, "target", self._players)
        if target == seat:
            raise InvalidArgumentError("target", f"seat {seat} cannot ask itself")
        if not message.ask.HasField("hit"):
            raise InvalidArgumentError("hit", "required, even if it is false")
        card = self._deck.cards.find(message.ask.card, "card")
        return Event(Kind.HIT if message.ask.hit else Kind.MISS, seat, target, card)

    def _message(self, event: Event) -> quartets_pb2.QuartetsEvent:
        message = quartets_pb2.QuartetsEvent()
        if event.kind == Kind.DRAW:
            message.draw.seat = event.seat
        elif event.kind == Kind.LAY:
            message.lay.seat, message.lay.set = event.seat, self._deck.sets.ids[event.subject]
        else:
            message.ask.seat, message.ask.target = event.seat, event.target
            message.ask.card = self._deck.cards.ids[event.subject]
            message.ask.hit = event.kind == Kind.HIT
        return message


log_codec = functools.lru_cache(maxsize=12)(LogCodec)
