# A random walk over the deals that fit the clues, which visits each in proportion to its weight:
# uniformly, unless there are hunches.
#
# A step proposes to rotate some cards through each other's places. A proposal is exactly as
# likely as its reverse, so the Metropolis rule gives the right frequencies. Most proposals swap
# two cards, but any number of rotations of any length can come up, so every deal is within
# reach of every other. Swaps alone would not be enough.

cimport cython
from libc.stdint cimport uint8_t

from blindhand.games.quartets.clues cimport Clues
from blindhand.games.quartets.rules cimport MAX_CARDS, MAX_SETS, Table
from blindhand.search.bits cimport Bits
from blindhand.search.rng cimport Rng


cdef struct Deal:
    Bits place_of[MAX_CARDS]  # one bit
    uint8_t card_in[MAX_CARDS]  # by place
    float weights[MAX_SETS]  # of each set's clauses


@cython.final
cdef class Walk:
    cdef Clues clues
    cdef Deal first
    cdef uint8_t movable[MAX_CARDS]  # the cards whose place is in doubt, and matters
    cdef int movable_count
    cdef uint8_t holder_of[MAX_CARDS]  # by place; MAX_SEATS for the deck

    cdef void start(self, Deal* deal, Rng* rng) noexcept nogil
    cdef void sweep(self, Deal* deal, Rng* rng) noexcept nogil
    cdef void lay_out(self, const Deal* deal, Table* table, Rng* rng) noexcept nogil
    cdef int holder(self, const Deal* deal, int card) noexcept nogil
    cdef void step(self, Deal* deal, Rng* rng) noexcept nogil
