"""Finds one deal that fits the clues, or shows that there is none.

A bipartite matching puts every card in an allowed place. If that leaves a rule unmet, the
search branches on which card is to meet it. Rules that have caused dead ends are branched on
first, and the search restarts with more patience each time, so that an unlucky early choice
is not explored for long.
"""

cimport cython
from libc.stdint cimport int8_t
from libc.string cimport memcpy, memset

from blindhand.games.quartets.clues cimport MAX_CLAUSES, Clause, Clues, is_met
from blindhand.games.quartets.rules cimport MAX_CARDS, MAX_SETS
from blindhand.search.bits cimport Bits, bit, first_bits, lowest_bit, pop_lowest_bit
from blindhand.search.rng cimport Rng, random_below, seeded

cdef int FIRST_PATIENCE = 100  # branches
cdef int MOST_BRANCHES = 100_000  # bounds the time that a made-up log can take


cdef struct Attempt:
    Bits allowed[MAX_CARDS]
    Bits place_of[MAX_CARDS]  # one bit, or none
    int8_t card_in[MAX_CARDS]  # by place
    Bits free_places


cdef struct Rule:
    const Clause* clause
    int first_card  # of its set
    int dead_ends


def find_deal(Clues clues not None):
    """The card in each place, or None. Also how many branches that took."""
    cdef Solver solver = Solver(clues)
    cdef bint is_found
    with nogil:
        is_found = solver.run()
    deal = (<char*>solver.solution.card_in)[:clues.place_count] if is_found else None
    return deal, solver.branches


@cython.final
cdef class Solver:
    cdef Bits cards
    cdef Attempt blank, solution
    cdef Rule rules[MAX_SETS * MAX_CLAUSES]
    cdef int rule_count
    cdef int branches, give_up_at
    cdef Rng rng

    def __init__(self, Clues clues):
        cdef int card_set, i
        cdef const Clause* clause
        self.cards = clues.cards
        self.rng = seeded(0)
        memset(&self.blank, 0, sizeof(Attempt))
        memcpy(self.blank.allowed, clues.allowed, sizeof(clues.allowed))
        self.blank.free_places = first_bits(clues.place_count)
        for card_set in range(MAX_SETS):
            for i in range(clues.clauses[card_set].count):
                clause = &clues.clauses[card_set].items[i]
                if clause.if_unmet == 0:
                    self.rules[self.rule_count] = Rule(clause, 4 * card_set, 0)
                    self.rule_count += 1

    cdef bint run(self) noexcept nogil:
        cdef int patience = FIRST_PATIENCE
        while self.branches < MOST_BRANCHES:
            self.give_up_at = min(self.branches + patience, MOST_BRANCHES)
            if self.solve(self.blank):
                return True
            if self.branches < self.give_up_at:  # every branch was tried
                return False
            patience += patience // 4
        return False

    cdef bint solve(self, Attempt attempt) noexcept nogil:
        self.branches += 1
        if not (self.apply_forced_choices(&attempt) and match(&attempt, self.cards)):
            return False
        cdef Rule* rule = self.worst_unmet_rule(&attempt)
        if rule == NULL:
            self.solution = attempt
            return True

        cdef int turn, card, first = random_below(&self.rng, 4)
        cdef Bits allowed, places
        for turn in range(first, first + 4):
            card, places = rule.first_card + turn % 4, rule.clause.places[turn % 4]
            allowed = attempt.allowed[card]
            if allowed & places and self.branches < self.give_up_at:
                attempt.allowed[card] = allowed & places
                if self.solve(attempt):
                    return True
                attempt.allowed[card] = allowed & ~places
        rule.dead_ends += self.branches < self.give_up_at
        return False

    cdef bint apply_forced_choices(self, Attempt* attempt) noexcept nogil:
        """Where only one card can meet a rule, it must. False if none can."""
        cdef int i, k, able, last_able = 0
        cdef Bits* allowed
        cdef const Bits* places
        cdef bint is_changed = True
        while is_changed:
            is_changed = False
            for i in range(self.rule_count):
                allowed = &attempt.allowed[self.rules[i].first_card]
                places = &self.rules[i].clause.places[0]
                able = 0
                for k in range(4):
                    if allowed[k] & places[k]:
                        able, last_able = able + 1, k
                if able == 0:
                    self.rules[i].dead_ends += 1
                    return False
                if able == 1 and allowed[last_able] & ~places[last_able]:
                    allowed[last_able] &= places[last_able]
                    is_changed = True
        return True

    cdef Rule* worst_unmet_rule(self, const Attempt* attempt) noexcept nogil:
        cdef Rule* worst = NULL
        cdef int i
        for i in range(self.rule_count):
            if not is_met(self.rules[i].clause, &attempt.place_of[self.rules[i].first_card]):
                if worst == NULL or self.rules[i].dead_ends > worst.dead_ends:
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
