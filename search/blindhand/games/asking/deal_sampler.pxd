# A random walk over the deals that fit the constraints, which visits each in proportion to its
# weight: uniformly, unless it is tilted.
#
# A sweep goes through the places in hidden hands, and proposes to swap the card in each with
# another. Swaps alone would not be enough, so it also proposes a few rotations of cards through
# each other's places. Any number of rotations of any length can come up, so every deal is within
# reach of every other. A proposal is exactly as likely as its reverse, so the Metropolis rule gives
# the right frequencies.

cimport cython
from libc.stdint cimport uint8_t

from blindhand.games.asking.constraints cimport MAX_BOUNDS, Bound, Constraints
from blindhand.games.asking.events cimport MAX_CARDS, MAX_SETS
from blindhand.games.asking.facts cimport Facts
from blindhand.search.bits cimport Bits
from blindhand.search.rng cimport Rng
from blindhand.search.rules cimport MAX_SEATS

cdef enum:  # the zones where a card can be, after the hands
    DECK = MAX_SEATS
    LAID
    ZONES


cdef struct Deal:  # where one thread's walk has got to
    uint8_t card_in[MAX_CARDS]  # by place
    Bits places[MAX_SETS]  # those of each set's cards


cdef struct Guard:  # the bounds that a card of one set can break as it leaves or enters one zone
    Bound leaving, entering


cdef struct Handover:  # one of these cards went from one zone to another
    Bits cards
    uint8_t source, destination


@cython.final
cdef class DealSampler:
    cdef Facts facts
    cdef Constraints constraints
    cdef bint is_tilted
    cdef float tilt[MAX_CARDS][ZONES]  # a factor in the weight of a deal with that card there
    cdef Bits allowed[MAX_CARDS]
    cdef Bound bounds[MAX_BOUNDS]
    cdef int first_bound[MAX_SETS + 1]  # by set
    cdef Guard guards[MAX_SETS][DECK + 1]
    cdef Bits crowded_sets  # those with more bounds than their guards hold
    cdef uint8_t set_of[MAX_CARDS]
    cdef uint8_t zone_of[MAX_CARDS]  # by place: who was dealt or drew it
    cdef Bits undrawn  # places

    cdef Deal first
    cdef uint8_t movable[MAX_CARDS]  # the places whose cards are in doubt, and matter; hands' first
    cdef int movable_count, in_hand_count
    cdef Bits partners[MAX_CARDS]  # the places with which each may swap
    cdef int passes  # through them, from one sample to the next

    cdef Bits certain[ZONES]  # the cards that are in each zone whatever the deal
    cdef Bits unseen  # all others
    cdef Handover handovers[MAX_CARDS]  # those in which it depends on the deal which copy went
    cdef int handover_count
    cdef bint is_fresh  # nobody has asked yet, so the unseen cards can simply be dealt
    cdef int to_deal[ZONES]

    cdef void start(self, Deal* deal, Rng* rng) noexcept nogil
    # Walks on, and gives the cards that are now in each of the ZONES.
    cdef void sample(self, Deal* deal, Bits* zones, Rng* rng) noexcept nogil
