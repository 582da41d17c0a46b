# The belief: a random walk over the shuffles that fit the log. docs/go-fish.md explains it.
#
# A place is one card's spot in the shuffle: it was dealt to a seat, drawn by a seat, or is still
# in the deck. The log leaves each card a set of places. Card 4r + i is of rank r.

cimport cython
from libc.stdint cimport uint8_t

from blindhand.games.go_fish.rules cimport CARDS, RANKS, Table
from blindhand.search.bits cimport Bits
from blindhand.search.rules cimport MAX_SEATS
from blindhand.search.rng cimport Rng

cdef enum:
    DECK = MAX_SEATS - 1  # as the owner of a place


cdef struct Shuffle:
    uint8_t place_of[CARDS]
    uint8_t card_at[CARDS]
    Bits places[RANKS]  # where each rank's cards are
    float weights[RANKS]  # each rank's factor in the shuffle's weight


@cython.final
cdef class Walk:
    cdef int players
    cdef int size  # how many places there are
    cdef Bits cards  # those that have a place; the rest were laid before the log began
    cdef Bits unseen  # those that the log has not shown
    cdef Bits witnesses  # those that stand for "at least one card of this rank is here"
    cdef Bits loose_ranks  # those that could end up four in one hand, though they must not
    cdef Bits allowed[CARDS]
    cdef uint8_t owner[CARDS]  # by place
    cdef Bits owned[MAX_SEATS]  # the same, by owner
    cdef Bits doubted[RANKS]  # the places at which play makes a rank less likely
    cdef float likelihood[RANKS][CARDS]  # and by how much
    cdef uint8_t movable[CARDS]  # the cards whose places bear on where the unseen ones are
    cdef int movable_count
    cdef bint is_fresh  # nothing is known but one hand, so the rest can simply be dealt
    cdef int to_deal[MAX_SEATS]  # how many unseen cards each owner has
    cdef readonly bint is_possible
    cdef Shuffle first

    cdef void start(self, Shuffle* shuffle, Rng* rng) noexcept nogil
    cdef void advance(self, Shuffle* shuffle, Rng* rng) noexcept nogil
    # Adds the unseen cards to a table that holds the rest.
    cdef void deal(self, Shuffle* shuffle, Table* table, Rng* rng) noexcept nogil
