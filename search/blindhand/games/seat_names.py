"""What labels, events and reasons call the seats."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from blindhand.core.errors import InvalidArgumentError, quote

MAX_SEAT_NAME = 40

# Either kind could make a name seem to end a sentence or a line, and pass for our own words.
_CONTROLS = {"Cc", "Zl", "Zp"}
_REORDERING = {"LRE", "RLE", "PDF", "LRO", "RLO", "LRI", "RLI", "FSI", "PDI"}


class SeatNames(NamedTuple):
    given: Sequence[str] = ()
    you: int | None = None
    """The seat that reads the text, and may be told its own secrets."""

    def name(self, seat: int) -> str:
        return "you" if seat == self.you else self._given(seat) or f"seat {seat}"

    def title(self, seat: int) -> str:
        """For the start of a sentence. A given name keeps its spelling."""
        return "You" if seat == self.you else self._given(seat) or f"Seat {seat}"

    def whose(self, seat: int) -> str:
        """For the start of a sentence."""
        return "Your" if seat == self.you else f"{self.title(seat)}'s"

    def _given(self, seat: int) -> str:
        return self.given[seat] if seat < len(self.given) else ""


UNNAMED = SeatNames()


def read_seat_names(given: Sequence[str], players: int, you: int | None = None) -> SeatNames:
    if len(given) > players:
        raise InvalidArgumentError("seat_names", f"has {len(given)} names for {players} seats")
    names = [name.strip() for name in given]
    for seat, name in enumerate(names):
        field = f"seat_names[{seat}]"
        if len(name) > MAX_SEAT_NAME:
            raise InvalidArgumentError(field, f"is longer than {MAX_SEAT_NAME} characters")
        if any(map(_steers, name)):
            raise InvalidArgumentError(field, f"{quote(name)} has a control character")
    return SeatNames(names, you)


def _steers(letter: str) -> bool:
    is_control = unicodedata.category(letter) in _CONTROLS
    return is_control or unicodedata.bidirectional(letter) in _REORDERING
