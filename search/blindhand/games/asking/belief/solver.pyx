"""Finds one deal that fits the constraints, or shows that there is none.

A bipartite matching puts every card in an allowed place. If that leaves a bound unmet, the
search branches on which card is to help meet it. Bounds that have caused dead ends are branched on
first, and the search restarts with more patience each time, so that an unlucky early choice
is not explored for long.
"""

cimport cython
from libc.stdint cimport int8_t
from libc.string cimport memcpy

from blindhand.games.asking.belief.constraints cimport MAX_BOUNDS, Bound, Constraints, enforce
from blindhand.games.asking.rules.events cimport MAX_CARDS, cards_of_set
from blindhand.search.bits cimport Bits, bit, count_bits, first_bits, lowest_bit, pop_lowest_bit
from blindhand.search.rng cimport Rng, random_bit, seeded

cdef int FIRST_PATIENCE = 100  # branches


cdef struct Attempt:
    Bits allowed[MAX_CARDS]
    Bits place_of[MAX_CARDS]  # one bit, or none
    int8_t card_in[MAX_CARDS]  # by place
    Bits free_places


cdef struct Rule:
    const Bound* bound
    Bits cards  # of its set
    int dead_ends


def find_deal(Constraints constraints not None, int most_branches):
    """The card in each place, or None if none is found. Also how many branches that took."""
    if constraints.is_contradictory:
        return None, 0
    cdef Solver solver = Solver(constraints)
    cdef bint is_found
    with nogil:
        is_found = solver.run(most_branches)
    deal = (<char*>solver.solution.card_in)[:constraints.facts.place_count] if is_found else None
    return deal, solver.branches


@cython.final
cdef class Solver:
    cdef Bits cards
    cdef Attempt blank, solution
    cdef Rule rules[MAX_BOUNDS]
    cdef int rule_count
    cdef int branches, give_up_at
    cdef Rng rng

    def __init__(self, Constraints constraints):
        cdef int card_set, i
        cdef Bits cards
        self.cards = constraints.facts.cards
        self.rng = seeded(0)
        memcpy(self.blank.allowed, constraints.allowed, sizeof(constraints.allowed))
        self.blank.free_places = first_bits(constraints.facts.place_count)
        for card_set in range(constraints.facts.shape.sets):
            cards = self.cards & cards_of_set(&constraints.facts.shape, card_set)
            self.rule_count = constraints.first_bound[card_set + 1]
            for i in range(constraints.first_bound[card_set], self.rule_count):
                self.rules[i] = Rule(&constraints.bounds[i], cards, 0)

    cdef bint run(self, int most_branches) noexcept nogil:
        cdef int patience = FIRST_PATIENCE
        while self.branches < most_branches:
            self.give_up_at = min(self.branches + patience, most_branches)
            if self.solve(self.blank):
                return True
            if self.branches < self.give_up_at:  # every branch was tried
                return False
            if patience == FIRST_PATIENCE and self.is_overcrowded():
                return False
            patience += patience // 4
        return False

    cdef bint is_overcrowded(self) noexcept nogil:
        """Whether some places must hold more cards than they are, which no branching shows soon."""
        cdef int i, j, needed, most
        cdef Bits places, cards, counted
        for i in range(self.rule_count):
            places, needed, counted = self.rules[i].bound.places & self.blank.free_places, 0, 0
            most = 0
            for j in range(self.rule_count):
                if not self.rules[j].cards & counted:
                    needed, most = needed + most, self.confined(self.rules[j].cards, places)
                    counted |= self.rules[j].cards
                if not self.rules[j].bound.places & self.blank.free_places & ~places:
                    most = max(most, self.rules[j].bound.least)
            cards = self.cards & ~counted
            if needed + most + self.confined(cards, places) > count_bits(places):
                return True
        return False

    cdef int confined(self, Bits cards, Bits places) noexcept nogil:
        cdef int count = 0
        while cards:
            count += not self.blank.allowed[pop_lowest_bit(&cards)] & ~places
        return count

    cdef bint solve(self, Attempt attempt) noexcept nogil:
        self.branches += 1
        if not (self.apply_forced_choices(&attempt) and match(&attempt, self.cards)):
            return False
        cdef Rule* rule = self.worst_unmet_rule(&attempt)
        if rule == NULL:
            self.solution = attempt
            return True

        cdef Bits allowed, others, places = rule.bound.places, outside = 0, cards = rule.cards
        cdef int card, other
        while cards:
            card = pop_lowest_bit(&cards)
            outside |= 0 if attempt.place_of[card] & places else bit(card)
        while outside and self.branches < self.give_up_at:
            card = random_bit(&self.rng, outside)
            outside ^= bit(card)
            allowed = attempt.allowed[card]
            if allowed & places:
                attempt.allowed[card] = allowed & places
                if self.solve(attempt):
                    return True
                attempt.allowed[card], others = allowed, rule.cards
                while others:  # a card with the same choices would fare no better
                    other = pop_lowest_bit(&others)
                    if attempt.allowed[other] == allowed:
                        attempt.allowed[other] &= ~places
        rule.dead_ends += self.branches < self.give_up_at
        return False

    cdef bint apply_forced_choices(self, Attempt* attempt) noexcept nogil:
        cdef int i, news = 1
        while news:
            news = 0
            for i in range(self.rule_count):
                news |= enforce(self.rules[i].bound, self.rules[i].cards, attempt.allowed)
                if news < 0:
                    self.rules[i].dead_ends += 1
                    return False
        return True

    cdef Rule* worst_unmet_rule(self, const Attempt* attempt) noexcept nogil:
        cdef Rule* worst = NULL
        cdef Bits cards, places
        cdef int i, inside
        for i in range(self.rule_count):
            if worst == NULL or self.rules[i].dead_ends > worst.dead_ends:
                cards, places, inside = self.rules[i].cards, self.rules[i].bound.places, 0
                while cards:
                    inside += attempt.place_of[pop_lowest_bit(&cards)] & places != 0
                if inside < self.rules[i].bound.least:
                    worst = &self.rules[i]
        return worst


cdef bint match(Attempt* attempt, Bits cards) noexcept nogil:
    """Moves as few cards as it takes to have each in an allowed place."""
    cdef Bits tried, homeless = 0
    cdef int card
    while cards:
        card = pop_lowest_bit(&cards)
        if not attempt.place_of[card] & attempt.allowed[card]:
            attempt.free_places |= attempt.place_of[card]
            homeless |= bit(card)
    while homeless:
        tried = 0
        if not find_place(attempt, pop_lowest_bit(&homeless), &tried):
            return False
    return True


cdef bint find_place(Attempt* attempt, int card, Bits* tried) noexcept nogil:
    """Kuhn's augmenting path: a free place, or one whose card can move on."""
    cdef Bits free = attempt.allowed[card] & attempt.free_places
    cdef int place
    if free:
        place = lowest_bit(free)
        attempt.free_places ^= bit(place)
    else:
        while True:
            if not attempt.allowed[card] & ~tried[0]:
                return False
            place = lowest_bit(attempt.allowed[card] & ~tried[0])
            tried[0] |= bit(place)
            if find_place(attempt, attempt.card_in[place], tried):
                break
    attempt.place_of[card] = bit(place)
    attempt.card_in[place] = card
    return True
