"""This module reduces facts to Constraints, which are described in constraints.pxd."""

cimport cython

from blindhand.games.asking.belief.facts cimport Fact
from blindhand.games.asking.rules.events cimport cards_of_set
from blindhand.search.bits cimport first_bits


@cython.final
cdef class Constraints:
    def __init__(self, Facts facts not None, const unsigned char[::1] is_used=None):
        """`is_used` has a flag for each fact. By default all are used."""
        cdef int card_set, index
        cdef Bits cards, alike
        if is_used is not None and len(is_used) != facts.count:
            raise ValueError("the flags are not for these facts")
        self.facts = facts
        for card_set in range(facts.shape.sets):
            self.first_bound[card_set + 1] = self.first_bound[card_set]
            alike = cards = facts.cards & cards_of_set(&facts.shape, card_set)
            while cards:
                self.allowed[pop_lowest_bit(&cards)] = first_bits(facts.place_count)
            index = facts.first_of[card_set]
            while index >= 0:
                if is_used is None or is_used[index]:
                    self.is_contradictory |= not apply(self, card_set, &facts.items[index], &alike)
                index = facts.items[index].next
            self.is_contradictory |= not tighten(self, card_set)


cdef int apply(Constraints self, int card_set, const Fact* fact, Bits* alike) except -1:
    """Returns False if the fact cannot hold. `alike` are the cards that no fact singled out."""
    cdef int size = count_bits(fact.cards)
    if fact.least > fact.most:
        return False
    if fact.most == 0:
        confine(self.allowed, fact.cards, ~fact.places)
    elif fact.least == size:
        confine(self.allowed, fact.cards, fact.places)
    elif not (
        self.facts.shape.copies > 1
        and fact.least == fact.most
        and single_out(self.allowed, fact, alike)
    ):
        add_bound(self, card_set, Bound(fact.places, fact.least))
        add_bound(self, card_set, Bound(~fact.places, size - fact.most))
    return True


cdef inline void confine(Bits* allowed, Bits cards, Bits places) noexcept:
    while cards:
        allowed[pop_lowest_bit(&cards)] &= places


cdef bint single_out(Bits* allowed, const Fact* fact, Bits* alike) noexcept:
    """Names the copies that make up an exact count, unless those named before leave it in doubt."""
    cdef Bits places, named = fact.cards & ~alike[0]
    cdef int wanted = fact.least
    while named:
        places = allowed[pop_lowest_bit(&named)]
        if straddles(places, fact.places):
            return False
        wanted -= places & fact.places != 0
    if not 0 <= wanted <= count_bits(alike[0]):
        return False
    for _ in range(wanted):
        allowed[pop_lowest_bit(alike)] &= fact.places
    confine(allowed, alike[0], ~fact.places)
    return True


cdef inline bint implies(const Bound* strong, const Bound* weak) noexcept:
    return strong.least >= weak.least and not strong.places & ~weak.places


cdef int add_bound(Constraints self, int card_set, Bound bound) except -1:
    """Keeps only bounds that no other implies, which limits their number however long the log."""
    cdef int i, first = self.first_bound[card_set], end = self.first_bound[card_set + 1]
    cdef int kept = first
    if bound.least <= 0:
        return 0
    for i in range(first, end):
        if implies(&self.bounds[i], &bound):
            return 0
    for i in range(first, end):
        if not implies(&bound, &self.bounds[i]):
            self.bounds[kept] = self.bounds[i]
            kept += 1
    if kept == MAX_BOUNDS:
        raise AssertionError("more bounds than a log can give")
    self.bounds[kept] = bound
    self.first_bound[card_set + 1] = kept + 1
    return 0


cdef bint tighten(Constraints self, int card_set) noexcept:
    """Makes the choices that the set's bounds force, and drops the bounds that are then settled."""
    cdef Bits cards = self.facts.cards & cards_of_set(&self.facts.shape, card_set)
    cdef int i, news = 1, first = self.first_bound[card_set], end = self.first_bound[card_set + 1]
    cdef int kept = first
    while news > 0:
        news = 0
        for i in range(first, end):
            news |= enforce(&self.bounds[i], cards, self.allowed)
    for i in range(first, end):
        if not is_settled(&self.bounds[i], cards, self.allowed):
            self.bounds[kept] = self.bounds[i]
            kept += 1
    self.first_bound[card_set + 1] = kept
    return news == 0
