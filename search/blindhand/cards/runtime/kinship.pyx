"""Compares the cards of a deck. kinship.pxd describes the result."""

cimport cython

from blindhand.search.bits cimport bit


@cython.final
cdef class Kinship:
    def __init__(self, Machine machine not None, ranks, rank_classes):
        """The lists are by card. The lowest cards are those of class 0."""
        cdef long[MAX_CARDS] rank
        cdef int card, other
        cdef long gap
        cdef bint is_lowest
        cdef Kin* kin
        self.machine, self.words = machine, machine.deck.words
        for card in range(machine.deck.size):
            rank[card] = ranks[card]
        for other in range(machine.deck.size):
            is_lowest = not rank_classes[other]
            for card in range(machine.deck.size):
                kin, gap = &self.of[other >> 6][card], rank[other] - rank[card]
                if machine.deck.suit[other] == machine.deck.suit[card] and is_lowest:
                    kin.lowest |= bit(other & 63)
                if not gap:
                    kin.alike |= bit(other & 63)
                elif machine.deck.suit[other] == machine.deck.suit[card]:
                    (&kin.above if gap > 0 else &kin.below)[0] |= bit(other & 63)
                    if abs(gap) <= 2:
                        kin.neighbours[2 * abs(gap) - 2 + (gap < 0)] |= bit(other & 63)
