"""What games of hands, a deck and a public log read the same way."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.core.names import Names
from blindhand.v1 import game_pb2

T = TypeVar("T")

MAX_LOG_EVENTS = 20_000
# The notation, or the words of a label: "ask 1 Q", or "Ask seat 1 for Queens".
_ASK = re.compile(
    r"\s*ask\s+(seat\s+)?(?P<target>[0-9]{1,3})(?(1)\s+for)\s(?P<subject>.+)",
    re.IGNORECASE | re.DOTALL,
)


def check_seat(seat: int, players: int, field: str) -> int:
    if not 0 <= seat < players:
        raise InvalidArgumentError(field, f"no seat {seat}: the seats are 0 to {players - 1}")
    return seat


def read_seat(message: Message, field: str, players: int) -> int:
    """A seat that must be given."""
    if not message.HasField(field):
        raise InvalidArgumentError(field, "required, even if it is 0")
    return check_seat(getattr(message, field), players, field)


def read_size(message: Message, zone: str, most: int) -> int | None:
    """The size of a zone such as "hand", from its contents or `hand_size`; None if neither."""
    listed, field = len(getattr(message, zone)), f"{zone}_size"
    if not message.HasField(field):
        return listed or None
    size: int = getattr(message, field)
    if not 0 <= size <= most:
        raise InvalidArgumentError(field, f"must be from 0 to {most}, not {size}")
    if listed and listed != size:
        raise InvalidArgumentError(field, f"says {size}, but {zone} lists {listed} cards")
    return size


def complete_sizes(
    sizes: Sequence[int | None], in_play: int, from_whole_log: Callable[[], Sequence[int]]
) -> list[int]:
    """Works out the sizes left out of each hand and then the deck, and checks their sum."""
    missing = [zone for zone, size in enumerate(sizes) if size is None]
    rest = in_play - sum(size or 0 for size in sizes)
    if rest == 0 or (rest > 0 and len(missing) == 1):
        return [rest if size is None else size for size in sizes]
    if rest > 0 and missing:
        logged = list(from_whole_log())
        if sum(logged) != in_play or min(logged) < 0:
            cause = "required, since it follows neither from the other counts nor from a whole log"
            raise InvalidArgumentError(f"players[{missing[0]}].hand_size", cause)
        for zone, (size, by_log) in enumerate(zip(sizes, logged, strict=True)):
            if size not in (None, by_log):
                raise InvalidArgumentError(
                    f"players[{zone}].hand" if zone < len(sizes) - 1 else "deck_size",
                    f"{size} cards, but the deal and the log make it {by_log}; "
                    "if the log is not the whole game, give every seat's hand_size",
                )
        return logged
    hands = sum(size or 0 for size in sizes[:-1])
    raise InvalidArgumentError(
        "deck_size",
        f"the counts do not add up: {hands} cards in hands and {sizes[-1] or 0} in the deck, "
        f"but {in_play} are not yet laid",
    )


def read_ask(
    move: game_pb2.Move, game_field: str, subject: str, names: Names, players: int
) -> tuple[int, int]:
    """The target, and the number of the `subject` ("card" or "rank"), from either form."""
    forms = set()
    if (given := move.WhichOneof("game")) is not None:
        if given != game_field:
            raise InvalidArgumentError(given, f"the game is {game_field}")
        ask = getattr(move, game_field)
        with within(game_field):
            forms.add(
                (read_seat(ask, "target", players), names.find(getattr(ask, subject), subject))
            )
    if move.notation:
        parts = _ASK.fullmatch(move.notation)
        if parts is None:
            cause = f"expected 'ask <seat> <{subject}>', not {quote(move.notation)}"
            raise InvalidArgumentError("notation", cause)
        target = check_seat(int(parts["target"]), players, "notation")
        forms.add((target, names.find(parts["subject"], "notation")))
    if not forms:
        raise InvalidArgumentError("", f"needs a notation, or its {game_field} form")
    if len(forms) > 1:
        raise InvalidArgumentError("notation", f"is not the same move as {game_field}")
    return forms.pop()
