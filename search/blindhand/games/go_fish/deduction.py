"""What a careful player can prove from the log, and the event behind each proof."""

from typing import NamedTuple

from blindhand.games.asking.hints.log_notes import LogNotes
from blindhand.games.asking.logs.log import Event
from blindhand.games.asking.logs.reading import Reading
from blindhand.games.asking.rules.events import Kind, Waiver


class Holding(NamedTuple):
    """A seat has at least so many of a rank. With no event, they can be nowhere else."""

    cards: int
    event: int | None


class Deductions(LogNotes):
    """Keys are a seat and a rank."""

    _notes = ("holdings", "lacks", "mentioned", "_draws", "_asked")

    def __init__(self, reading: Reading, seat: int) -> None:
        view = reading.state
        hand, sizes = view.hands[seat] or b"", (*view.hand_sizes, view.deck_size)
        self.holdings: dict[tuple[int, int], Holding] = {}
        self.lacks: dict[tuple[int, int], tuple[int, int]] = {}  # the event, and draws until then
        self.mentioned: set[int] = set()
        self._draws = [0] * len(view.laid)  # of cards that stayed secret
        self._asked = 0
        self._rules, ranks = view.setup.rules, range(len(view.setup.faces))
        self._note_all(reading)

        gone = hand + b"".join(view.laid) * view.setup.book_size
        self.unseen = [view.setup.copies - gone.count(rank) for rank in ranks]
        self._loose = list(self.unseen)
        self.unplaced = [0 if zone == seat else size for zone, size in enumerate(sizes)]
        """How many cards of each rival, and then of the deck, are not among `holdings`."""

        for (holder, rank), holding in self.holdings.items():
            if holder != seat:
                self._loose[rank] -= holding.cards
                self.unplaced[holder] -= holding.cards
        while not view.deck_size and any(map(self._place_by_elimination, ranks)):
            pass

    def draws_since(self, seat: int, rank: int) -> int | None:
        """How many unseen cards a seat has drawn since it last had none of a rank, if ever."""
        lack = self.lacks.get((seat, rank))
        return None if lack is None else self._draws[seat] - lack[1]

    def loose(self, rank: int) -> int:
        """How many cards of a rank are in no known place."""
        return self._loose[rank]

    def places(self, rank: int) -> list[int]:
        """Where those may be. The deck comes after the last seat."""
        zones = enumerate(self.unplaced) if self._loose[rank] else ()
        return [zone for zone, room in zones if room and self.draws_since(zone, rank) != 0]

    def _note(self, index: int, event: Event) -> None:
        if event.is_ask:
            self._note_ask(index, event)
        elif event.kind == Kind.LAY:
            self.holdings.pop((event.seat, event.subject), None)
        elif event.kind == Kind.CATCH and not event.waived & Waiver.DRAWN_FACE:
            self._gain(event.seat, self._asked, 1, index)
        else:
            self._draws[event.seat] += 1

    def _note_ask(self, index: int, event: Event) -> None:
        _, seat, target, rank, received, waived = event
        self._asked = rank
        self.mentioned.add(rank)
        holds_rank = not (self._rules.ask_any_set or waived & Waiver.HOLDS_SET)
        if holds_rank and (seat, rank) not in self.holdings:
            self._gain(seat, rank, 1, index)
        if received:
            self._gain(seat, rank, received, index)
        had = self.holdings.pop((target, rank), None)
        if not (waived & Waiver.NO_MORE or (received and self._rules.give_one)):
            self.lacks[target, rank] = index, self._draws[target]
        elif had and had.cards > received:
            self.holdings[target, rank] = Holding(had.cards - received, index)

    def _gain(self, seat: int, rank: int, cards: int, event: int | None) -> None:
        before = self.holdings.get((seat, rank), Holding(0, None))
        self.holdings[seat, rank] = Holding(before.cards + cards, event)
        if event is not None:
            self.lacks.pop((seat, rank), None)

    def _place_by_elimination(self, rank: int) -> bool:
        if len(places := self.places(rank)) != 1:
            return False
        self._gain(places[0], rank, self._loose[rank], None)
        self.unplaced[places[0]] -= self._loose[rank]
        self._loose[rank] = 0
        return True
