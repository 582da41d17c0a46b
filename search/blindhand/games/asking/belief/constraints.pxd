# Facts, boiled down to what the solver and the sampler work with. A deal fits if every card is in
# a place allowed to it and every bound is met.
#
# Where a face has several copies, a fact that gives an exact count singles out so many of them.
# Every way to lay the faces out then stands for the same number of deals.

cimport cython

from blindhand.games.asking.belief.facts cimport Facts
from blindhand.games.asking.rules.events cimport MAX_CARDS, MAX_SETS
from blindhand.search.bits cimport Bits, bit, count_bits, pop_lowest_bit
from blindhand.search.rules cimport MAX_SEATS

cdef enum:
    # A seat's places only grow, so it leaves at most two bounds for each number of a set's cards.
    # A place that was drawn leaves at most two as well.
    MAX_BOUNDS = (MAX_SEATS + 2) * 2 * MAX_CARDS


cdef struct Bound:  # at least so many of a set's cards are in these places
    Bits places
    int least


@cython.final
cdef class Constraints:
    cdef Facts facts
    cdef bint is_contradictory  # plainly so; the solver finds the rest
    cdef Bits allowed[MAX_CARDS]
    cdef Bound bounds[MAX_BOUNDS]
    cdef int first_bound[MAX_SETS + 1]  # by set


cdef inline bint straddles(Bits allowed, Bits places) noexcept nogil:
    return allowed & places and allowed & ~places


cdef inline bint is_settled(const Bound* bound, Bits cards, const Bits* allowed) noexcept nogil:
    """Whether the set with these cards meets the bound in every deal."""
    cdef int doubtful = 0, total = count_bits(cards)
    cdef Bits elsewhere, ways_out = 0
    while cards:
        elsewhere = allowed[pop_lowest_bit(&cards)] & ~bound.places
        doubtful += elsewhere != 0
        ways_out |= elsewhere
    return total - min(doubtful, count_bits(ways_out)) >= bound.least


cdef inline int enforce(const Bound* bound, Bits cards, Bits* allowed) noexcept nogil:
    """If just enough cards can meet a bound, they must. -1 if too few can, 1 if that is news."""
    cdef Bits able = 0, changed = 0
    cdef int card
    while cards:
        card = pop_lowest_bit(&cards)
        able |= bit(card) if allowed[card] & bound.places else 0
    if count_bits(able) != bound.least:
        return -(count_bits(able) < bound.least)
    while able:
        card = pop_lowest_bit(&able)
        changed |= allowed[card] & ~bound.places
        allowed[card] &= bound.places
    return changed != 0
