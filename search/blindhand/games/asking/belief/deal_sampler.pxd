# Deals that fit the constraints, and the hands and the deck that each leads to.

cimport cython
from libc.stdint cimport uint8_t

from blindhand.games.asking.belief.constraints cimport Constraints
from blindhand.games.asking.belief.deal_walk cimport ZONES, Deal, Walk
from blindhand.games.asking.belief.facts cimport Facts
from blindhand.games.asking.rules.events cimport MAX_CARDS
from blindhand.search.bits cimport Bits
from blindhand.search.rng cimport Rng


cdef struct Handover:  # one of these cards went from one zone to another
    Bits cards
    uint8_t source, destination


@cython.final
cdef class DealSampler:
    cdef Facts facts
    cdef Constraints constraints
    cdef Walk walk
    cdef Deal first

    cdef Bits certain[ZONES]  # the cards that are in each zone whatever the deal
    cdef Bits unseen  # all others
    cdef Handover handovers[MAX_CARDS]  # those in which it depends on the deal which copy went
    cdef int handover_count
    cdef bint is_fresh  # nobody has asked yet, so the unseen cards can simply be dealt
    cdef int to_deal[ZONES]

    cdef void start(self, Deal* deal, Rng* rng) noexcept nogil
    # Walks on with no sample, for callers to whom a sample's likeness to the last costs more.
    cdef void mix(self, Deal* deal, Rng* rng) noexcept nogil
    # Walks on, and gives the cards that are now in each of the ZONES.
    cdef void sample(self, Deal* deal, Bits* zones, Rng* rng) noexcept nogil
