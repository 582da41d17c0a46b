"""Turns a log into the places in the shuffle that each card may have come from.

The hands and deck before the log's first ask count as the shuffle. A seat's own past draws are
not in the log, so they are places like any other, which its hand accounts for at the end.
"""

from collections.abc import Collection, Sequence

from blindhand.games.go_fish.events import BOOK, CARDS, RANKS, Ask, Draw, Event, Hand, Lay, plural

_ALL_RANKS = range(len(RANKS))


class ContradictionError(Exception):
    """Its text says what cannot be."""


class Evidence:
    """Sets of places and of cards are bit masks. Card 4r + i is of rank r."""

    def __init__(self, sizes: Sequence[int], gone: Collection[int]) -> None:
        """`sizes` are of each hand and then the deck; `gone` are the ranks already laid."""
        seats = range(len(sizes) - 1)
        self.owners: list[int | None] = [seat for seat in seats for _ in range(sizes[seat])]
        """Who was dealt or drew each place. None stands for the deck."""

        self.allowed: list[int | None] = [None] * CARDS
        self.shown = [[0] * len(RANKS) for _ in seats]
        """The cards that each seat is known to hold."""

        self.passed_up: list[tuple[int, int]] = []
        """A rank and some places. Had it been at one, their owner had a sure ask, yet guessed."""

        self.unseen = self.witnesses = self.loose_ranks = 0
        self.is_fresh = True

        self._size = sum(sizes)
        self._laid = set(gone)
        self._open: set[int] = set()  # the ranks that some seat is known to hold
        self._left = [0 if rank in gone else BOOK for rank in _ALL_RANKS]
        self._owned = [((1 << sizes[seat]) - 1) << sum(sizes[:seat]) for seat in seats]
        # A seat's hidden cards of a rank can be at its own places, less these.
        self._barred = [[0] * len(RANKS) for _ in seats]
        self._asked = 0
        self._is_fishing = False
        self._blind_draw = 0  # the place of the last event's card, if it was a draw of any rank

    def note(self, event: Event) -> None:
        if isinstance(event, Ask):
            self._note_ask(*event)
        elif isinstance(event, Draw):
            self._note_draw(*event)
        else:
            self._note_lay(*event)

    def note_hand(self, seat: int, hand: Hand) -> None:
        for rank, count in enumerate(hand):
            self._reveal(seat, rank, count)

    def close(self, due: Lay | None = None) -> None:
        """Places the unseen cards. No hand holds four of a rank, unless its lay is `due`."""
        deck = (1 << self._size) - (1 << len(self.owners))
        self.owners += [None] * (self._size - len(self.owners))
        for rank in _ALL_RANKS:
            if rank not in self._laid:
                self._place_unseen(rank, deck, may_be_four=due is not None and due.rank == rank)

    def _place_unseen(self, rank: int, deck: int, may_be_four: bool) -> None:
        left = self._left[rank]
        anywhere, hoarders = deck, []
        for seat, shown in enumerate(self.shown):
            hidden = self._hidden(seat, rank)
            anywhere |= hidden
            if shown[rank] + min(left, hidden.bit_count()) == BOOK and not may_be_four:
                hoarders.append(seat)
        self.unseen |= ((1 << left) - 1) << BOOK * rank
        if len(hoarders) > 1:
            self.loose_ranks |= 1 << rank
        elif hoarders and not left:
            raise ContradictionError(f"seat {hoarders[0]} would hold four {plural(rank)} unlaid")
        elif hoarders:
            self._take(rank, anywhere & ~self._owned[hoarders[0]], is_witness=True)
        while self._left[rank]:
            self._take(rank, anywhere)

    def _note_ask(self, seat: int, target: int, rank: int, received: int) -> None:
        if rank in self._laid:
            raise ContradictionError(f"the {plural(rank)} were already laid")
        self.is_fresh = False
        self._asked, self._is_fishing, self._blind_draw = rank, not received, 0
        if not self.shown[target][rank]:
            self._note_guess(seat, rank)
        if not self.shown[seat][rank]:
            if not self._hidden(seat, rank) or not self._left[rank]:
                raise ContradictionError(f"seat {seat} had no {plural(rank)}, so could not ask")
            self._take(rank, self._hidden(seat, rank), is_witness=True)
            self.shown[seat][rank] = 1
        self._reveal(target, rank, received)
        self.shown[target][rank] = 0
        self.shown[seat][rank] += received
        self._open.add(rank)

    def _note_guess(self, seat: int, asked: int) -> None:
        own, owned, barred = self.shown[seat], self._owned[seat], self._barred[seat]
        self.passed_up += [
            (rank, owned & ~barred[rank]) for rank in self._open if not own[rank] and rank != asked
        ]

    def _note_draw(self, seat: int, caught: bool) -> None:
        place = 1 << len(self.owners)
        self.owners.append(seat)
        is_fishing, self._is_fishing = self._is_fishing, False
        if caught:
            if not self._left[self._asked]:
                raise ContradictionError(f"no {plural(self._asked)} were left in the deck")
            self._take(self._asked, place)
            self.shown[seat][self._asked] += 1
            return
        self._owned[seat] |= place
        self._blind_draw = place
        if is_fishing:
            self._barred[seat][self._asked] |= place

    def _note_lay(self, seat: int, rank: int) -> None:
        if not self._blind_draw and rank != self._asked:
            raise ContradictionError(f"seat {seat} had gained no {plural(rank)} to make a book")
        if self._blind_draw:
            if not self._blind_draw & self._hidden(seat, rank) or not self._left[rank]:
                cause = f"seat {seat} had not just drawn one of the {plural(rank)}"
                raise ContradictionError(cause)
            self._take(rank, self._blind_draw)
            self.shown[seat][rank] += 1
        self._reveal(seat, rank, BOOK)
        self.shown[seat][rank] = 0
        self._laid.add(rank)
        self._open.discard(rank)

    def _hidden(self, seat: int, rank: int) -> int:
        return self._owned[seat] & ~self._barred[seat][rank]

    def _reveal(self, seat: int, rank: int, count: int) -> None:
        """The seat holds exactly so many of the rank."""
        shown, hidden = self.shown[seat][rank], self._hidden(seat, rank)
        if count < shown:
            cause = f"seat {seat} was known to hold at least {shown} of the {plural(rank)}"
            raise ContradictionError(cause)
        if count - shown > min(self._left[rank], hidden.bit_count()):
            raise ContradictionError(f"seat {seat} could not hold {count} of the {plural(rank)}")
        for _ in range(count - shown):
            self._take(rank, hidden)
        self.shown[seat][rank] = count
        self._barred[seat][rank] = self._owned[seat]

    def _take(self, rank: int, places: int, is_witness: bool = False) -> None:
        self._left[rank] -= 1
        card = BOOK * rank + self._left[rank]
        self.allowed[card] = places
        self.witnesses |= is_witness << card
