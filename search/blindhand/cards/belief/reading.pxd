# What the play so far says of where the unseen cards lie.
#
# A world's log odds, beyond those by the rules, have two parts. Each card has a tilt for each pile.
# And since players keep cards that go together, each hidden hand has a worth as a whole, from one
# layer of units. A swap only adds a few rows to the units' sums, so it costs very little. They are
# whole numbers, which add up alike on every processor.

cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t

from blindhand.cards.runtime.kinship cimport Kinship
from blindhand.cards.runtime.world cimport MAX_CARDS, MAX_PILES, Cards, holds
from blindhand.search.rng cimport Rng

cpdef enum:
    HAND_UNITS = 32


cdef struct Units:
    int16_t of[HAND_UNITS]


cdef struct Hand:
    Units sums
    Cards cards
    int32_t worth


cdef struct Unseen:  # the cards that the seat has never seen, each standing for its own path
    int count
    uint8_t cards[MAX_CARDS]
    uint8_t face[MAX_CARDS]  # by card: the one that is to take its path
    bint has_limits
    Cards barred[MAX_CARDS]  # by card: the faces that cannot


cdef inline bint may_take(const Unseen* unseen, int path, int face) noexcept nogil:
    return not (unseen.has_limits and holds(&unseen.barred[path], face))


@cython.final
cdef class Reading:
    cdef Kinship kinship
    cdef float trust  # from 0 to 1
    cdef float* tilts  # by pile and then by card
    cdef Units of_pile[MAX_PILES]  # its sums, were it empty
    cdef Units of_card[MAX_CARDS]  # these three are added to them
    cdef Units of_pair, of_three
    cdef Units weights[MAX_PILES]  # of the units; 0 for a pile that is no hidden hand

    # Tries so many swaps of the unseen cards' faces for each of them. `place` has the pile at the
    # end of each path.
    cdef void lean(self, Unseen* unseen, const uint8_t* place, int swaps, Rng* rng) noexcept nogil

    cdef void _add(self, Hand* hand, int card) noexcept nogil
    cdef Hand _exchanged(self, const Hand* hand, int pile, int gone, int come) noexcept nogil


cdef Units to_units(const float* numbers) noexcept nogil
