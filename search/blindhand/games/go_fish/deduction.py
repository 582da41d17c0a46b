"""What a careful player can prove from the log, and the event behind each proof."""

from collections.abc import Iterable
from typing import NamedTuple

from blindhand.games.asking.events import Kind
from blindhand.games.asking.log import Event
from blindhand.games.asking.opponent_model import OpponentModel
from blindhand.games.asking.state import State
from blindhand.games.go_fish.ranks import BOOK, RANKS


class Holding(NamedTuple):
    """A seat has at least so many of a rank. With no event, they can be nowhere else."""

    cards: int
    event: int | None


class Deductions:
    """Keys are a seat and a rank."""

    def __init__(self, view: State, seat: int, events: Iterable[tuple[int, Event]]) -> None:
        hand, sizes = view.hands[seat] or b"", (*view.hand_sizes, view.deck_size)
        self.holdings: dict[tuple[int, int], Holding] = {}
        self.lacks: dict[tuple[int, int], tuple[int, int]] = {}  # the event, and draws until then
        self.mentioned: set[int] = set()
        self._draws = [0] * len(view.laid)  # of cards that stayed secret
        self._asked = 0
        self.opponents = OpponentModel(len(view.laid), set(hand))
        for index, event in events:
            self._note(index, event)

        laid = {rank for ranks in view.laid for rank in ranks}
        self.unseen = [BOOK * (rank not in laid) - hand.count(rank) for rank in range(len(RANKS))]
        self._loose = list(self.unseen)
        self.unplaced = [0 if zone == seat else size for zone, size in enumerate(sizes)]
        """How many cards of each rival, and then of the deck, are not among `holdings`."""

        for (holder, rank), holding in self.holdings.items():
            if holder != seat and rank not in laid:
                self._loose[rank] -= holding.cards
                self.unplaced[holder] -= holding.cards
        while not view.deck_size and any(map(self._place_by_elimination, range(len(RANKS)))):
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
            seat, target, self._asked, received = event[1:5]
            self.mentioned.add(event.subject)
            is_sure = (target, event.subject) in self.holdings
            is_futile = self.draws_since(target, event.subject) == 0
            self.opponents.note_ask(seat, event.subject, is_sure=is_sure, is_futile=is_futile)
            self.opponents.note_loss(target, event.subject)
            self.holdings.setdefault((seat, event.subject), Holding(1, index))
            if received:
                self._gain(seat, event.subject, received, index)
            self.holdings.pop((target, event.subject), None)
            self.lacks[target, event.subject] = index, self._draws[target]
            self.lacks.pop((seat, event.subject), None)
        elif event.kind == Kind.CATCH:
            self._gain(event.seat, self._asked, 1, index)
        elif event.kind == Kind.DRAW:
            self._draws[event.seat] += 1
        else:
            self.opponents.note_loss(event.seat, event.subject)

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
