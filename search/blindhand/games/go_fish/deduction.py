"""What a careful player can prove from the log, and the event behind each proof."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from blindhand.games.asking.opponent_model import OpponentModel
from blindhand.games.go_fish.events import BOOK, RANKS, Ask, Draw, Event, Hand, list_ranks


class SeatView(NamedTuple):
    seat: int
    hand: Hand
    sizes: Sequence[int]  # of each hand, and then of the deck
    laid: Sequence[Sequence[int]]


class Holding(NamedTuple):
    """A seat has at least so many of a rank. With no event, they can be nowhere else."""

    cards: int
    event: int | None


class Deductions:
    """Keys are a seat and a rank."""

    def __init__(self, view: SeatView, events: Iterable[tuple[int, Event]]) -> None:
        self.holdings: dict[tuple[int, int], Holding] = {}
        self.lacks: dict[tuple[int, int], tuple[int, int]] = {}  # the event, and draws until then
        self.mentioned: set[int] = set()
        self._draws = [0] * len(view.laid)  # of cards that stayed secret
        self._asked = 0
        self.opponents = OpponentModel(len(view.laid), set(list_ranks(view.hand)))
        for index, event in events:
            self._note(index, event)

        laid = {rank for ranks in view.laid for rank in ranks}
        self.unseen = [BOOK * (rank not in laid) - own for rank, own in enumerate(view.hand)]
        self._loose = list(self.unseen)
        self.unplaced = [0 if zone == view.seat else size for zone, size in enumerate(view.sizes)]
        """How many cards of each rival, and then of the deck, are not among `holdings`."""

        for (holder, rank), holding in self.holdings.items():
            if holder != view.seat and rank not in laid:
                self._loose[rank] -= holding.cards
                self.unplaced[holder] -= holding.cards
        while not view.sizes[-1] and any(map(self._place_by_elimination, range(len(RANKS)))):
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
        if isinstance(event, Ask):
            seat, target, self._asked, received = event
            self.mentioned.add(event.rank)
            is_sure = (target, event.rank) in self.holdings
            is_futile = self.draws_since(target, event.rank) == 0
            self.opponents.note_ask(seat, event.rank, is_sure=is_sure, is_futile=is_futile)
            self.opponents.note_loss(target, event.rank)
            self.holdings.setdefault((seat, event.rank), Holding(1, index))
            if received:
                self._gain(seat, event.rank, received, index)
            self.holdings.pop((target, event.rank), None)
            self.lacks[target, event.rank] = index, self._draws[target]
            self.lacks.pop((seat, event.rank), None)
        elif isinstance(event, Draw) and event.caught:
            self._gain(event.seat, self._asked, 1, index)
        elif isinstance(event, Draw):
            self._draws[event.seat] += 1
        else:
            self.opponents.note_loss(event.seat, event.rank)

    def _gain(self, seat: int, rank: int, cards: int, event: int | None) -> None:
        before = self.holdings.get((seat, rank), Holding(0, None))
        self.holdings[seat, rank] = Holding(before.cards + cards, event)

    def _place_by_elimination(self, rank: int) -> bool:
        if len(places := self.places(rank)) != 1:
            return False
        self._gain(places[0], rank, self._loose[rank], None)
        self.unplaced[places[0]] -= self._loose[rank]
        self._loose[rank] = 0
        return True
