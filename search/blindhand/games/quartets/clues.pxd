# What a log says about the shuffle.
#
# A place is a slot that one card filled when the log began: first those of each hand, then the
# deck's from the top. The log shows which seat drew each. A deal puts one card in each place,
# and fits the log if every card is in a place allowed to it and every clause is met.

cimport cython

from blindhand.games.quartets.rules cimport MAX_CARDS, MAX_SETS
from blindhand.search.bits cimport Bits
from blindhand.search.rules cimport MAX_SEATS

cdef enum:
    # A seat adds at most two clauses for each number of a set's cards still unshown, and a hunch.
    MAX_CLAUSES = MAX_SEATS * (2 * 5 + 1) + 1


cdef struct Clause:  # about one set: is at least one of its cards in one of that card's places?
    Bits places[4]
    float if_met  # a deal's weight is the product of these over all clauses
    float if_unmet  # 0 for a rule; a hunch has no 0 on either side


cdef struct Clauses:
    int count
    Clause items[MAX_CLAUSES]


@cython.final
cdef class Clues:
    cdef int players
    cdef Bits cards  # those not laid when the log began
    cdef Bits unshown  # those of them that nobody has been seen to hold
    cdef Bits shown[MAX_SEATS]  # the others, by who holds them now
    cdef int place_count
    cdef Bits places_of[MAX_SEATS]  # dealt to each seat, or drawn by it
    cdef Bits open_places  # those of the seats whose hands are known
    cdef Bits allowed[MAX_CARDS]
    cdef Clauses clauses[MAX_SETS]


cdef inline bint is_met(const Clause* clause, const Bits* places) noexcept nogil:
    """`places` has the place, or the possible places, of each of the set's four cards."""
    return (
        clause.places[0] & places[0] | clause.places[1] & places[1]
        | clause.places[2] & places[2] | clause.places[3] & places[3]
    ) != 0
