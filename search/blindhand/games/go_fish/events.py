"""Ranks, and the public events of a log."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from blindhand.core.errors import InvalidArgumentError
from blindhand.core.names import Names
from blindhand.games.state_fields import read_seat
from blindhand.v1 import go_fish_pb2

_NAMES = (
    *("Ace", "Two", "Three", "Four", "Five", "Six", "Seven"),
    *("Eight", "Nine", "Ten", "Jack", "Queen", "King"),
)
_PLURALS = tuple(name + ("es" if name.endswith("x") else "s") for name in _NAMES)
RANKS = Names(
    "rank", ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"), _NAMES, _PLURALS
)
BOOK = 4
CARDS = BOOK * len(RANKS)

Hand = tuple[int, ...]
"""How many cards of each rank."""

NO_CARDS: Hand = (0,) * len(RANKS)


def count_ranks(cards: Iterable[int]) -> Hand:
    counts = list(NO_CARDS)
    for rank in cards:
        counts[rank] += 1
    return tuple(counts)


def list_ranks(hand: Hand) -> list[int]:
    return [rank for rank, count in enumerate(hand) for _ in range(count)]


def ask_move(target: int, rank: int) -> int:
    return len(RANKS) * target + rank


def split_move(move: int) -> tuple[int, int]:
    """The target and the rank."""
    return divmod(move, len(RANKS))


def plural(rank: int) -> str:
    return _PLURALS[rank]


class Ask(NamedTuple):
    seat: int
    target: int
    rank: int
    received: int


class Draw(NamedTuple):
    seat: int
    caught: bool


class Lay(NamedTuple):
    seat: int
    rank: int


Event = Ask | Draw | Lay

_CANONICAL_EVENTS: dict[tuple[bytes, int], Event] = {}


def read_event(message: go_fish_pb2.GoFishEvent, players: int) -> Event:
    """Events as we write them are few, and a look-up is four times as fast as a check."""
    key = message.SerializeToString(), players
    if (event := _CANONICAL_EVENTS.get(key)) is None:
        event = _check_event(message, players)
        _CANONICAL_EVENTS[write_event(event).SerializeToString(), players] = event
    return event


def _check_event(message: go_fish_pb2.GoFishEvent, players: int) -> Event:
    kind = message.WhichOneof("event")
    try:
        if kind == "ask":
            return _read_ask(message.ask, players)
        if kind == "draw":
            return Draw(read_seat(message.draw, "seat", players), message.draw.caught)
        if kind == "lay":
            seat = read_seat(message.lay, "seat", players)
            return Lay(seat, RANKS.find(message.lay.rank, "rank"))
    except InvalidArgumentError as error:
        raise InvalidArgumentError(f"{kind}.{error.field}", error.cause) from None
    raise InvalidArgumentError("", "an event is an ask, a draw or a lay")


def _read_ask(ask: go_fish_pb2.GoFishAsk, players: int) -> Ask:
    seat, target = read_seat(ask, "seat", players), read_seat(ask, "target", players)
    if seat == target:
        raise InvalidArgumentError("target", f"seat {seat} cannot ask itself")
    if not ask.HasField("received"):
        raise InvalidArgumentError("received", "required, even if it is 0")
    if not 0 <= ask.received < BOOK:
        raise InvalidArgumentError("received", f"must be from 0 to 3, not {ask.received}")
    return Ask(seat, target, RANKS.find(ask.rank, "rank"), ask.received)


@functools.lru_cache(maxsize=None, typed=True)
def write_event(event: Event) -> go_fish_pb2.GoFishEvent:
    """The message is shared, so it is only to be copied."""
    if isinstance(event, Ask):
        seat, target, rank, received = event
        ask = go_fish_pb2.GoFishAsk(
            seat=seat, target=target, rank=RANKS.ids[rank], received=received
        )
        return go_fish_pb2.GoFishEvent(ask=ask)
    if isinstance(event, Draw):
        draw = go_fish_pb2.GoFishDraw(seat=event.seat, caught=event.caught)
        return go_fish_pb2.GoFishEvent(draw=draw)
    lay = go_fish_pb2.GoFishLay(seat=event.seat, rank=RANKS.ids[event.rank])
    return go_fish_pb2.GoFishEvent(lay=lay)
