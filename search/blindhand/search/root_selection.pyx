"""The choice at the root. It is described in root_selection.pxd."""

cimport cython
from libc.math cimport sqrt
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from blindhand.search.memory cimport allocate, allocate_zeros
from blindhand.search.settling cimport is_settled

import numpy as np

cdef int ROUNDS_BETWEEN_DROPS = 8
cdef double STANDARD_ERRORS_TO_DROP = 2.5
cdef int FINALISTS = 2


cdef inline void count_in(Tally* tally, double value) noexcept nogil:
    tally.count += 1
    tally.total += value
    tally.squares += value * value


cdef inline void count_result(Candidate* candidate) noexcept nogil:
    cdef int q
    for q in range(QUANTITIES):
        count_in(&candidate.results.of[q], candidate.latest.of[q])


cdef inline void count_gap(Tallies* tallies, const Result* one, const Result* other) noexcept nogil:
    cdef int q
    for q in range(QUANTITIES):
        count_in(&tallies.of[q], one.of[q] - other.of[q])


cdef inline void merge(Tallies* tallies, const Tallies* other) noexcept nogil:
    cdef int q
    for q in range(QUANTITIES):
        tallies.of[q].count += other.of[q].count
        tallies.of[q].total += other.of[q].total
        tallies.of[q].squares += other.of[q].squares


cdef inline double squared_deviations(Tally tally) noexcept nogil:
    return max(0.0, tally.squares - tally.total * tally.total / tally.count)


cdef tuple as_tuple(Tally tally):
    return int(tally.count), tally.total, tally.squares


@cython.final
cdef class RootSelection:
    def __cinit__(
        self, lines, prior_bonuses, bint drops_candidates, double bonus_growth=0,
        bint is_paired=True, double playout_cost=0,
    ):
        """Each line must be legal in every world."""
        cdef int i, used = 0
        self.size = self.running = self.current = len(lines)
        if not self.size:
            raise ValueError("a search needs a move")
        self.lines, self.drops_candidates, self.bonus_growth = lines, drops_candidates, bonus_growth
        self.playout_cost = playout_cost
        self.moves = <Move*>allocate(sum(map(len, lines)) * sizeof(Move))
        self.candidates = <Candidate*>allocate_zeros(self.size * sizeof(Candidate))
        if is_paired:
            self.gaps = <Tallies*>allocate_zeros(<size_t>self.size * self.size * sizeof(Tallies))
        for i in range(self.size):
            self.candidates[i].moves, self.candidates[i].length = &self.moves[used], len(lines[i])
            self.candidates[i].prior_bonus, self.candidates[i].is_running = prior_bonuses[i], True
            for move in lines[i]:
                self.moves[used] = move
                used += 1

    def __dealloc__(self):
        free(self.moves)
        free(self.candidates)
        free(self.gaps)

    cdef bint is_between_rounds(self) noexcept nogil:
        return self.current == self.size

    cdef const Candidate* next_candidate(self) noexcept nogil:
        if self.is_between_rounds():
            self.current = self.running_after(-1)
        return &self.candidates[self.current]

    cdef void record(self, const Result* result) noexcept nogil:
        self.candidates[self.current].latest = result[0]
        if self.gaps != NULL or not self.rounds:
            count_result(&self.candidates[self.current])
        self.pass_turn()

    cpdef bint has_settled(self) noexcept nogil:
        return self.playout_cost > 0 and self.running == 1

    cdef void pass_turn(self) noexcept nogil:
        self.current = self.running_after(self.current)
        if self.is_between_rounds():
            self.finish_round()

    cdef int running_after(self, int candidate) noexcept nogil:
        """The next one still running, or `size` if there is none. -1 gives the first."""
        candidate += 1
        while candidate < self.size and not self.candidates[candidate].is_running:
            candidate += 1
        return candidate

    cdef void finish_round(self) noexcept nogil:
        """With no gaps, totals are compared, so after the first round only whole rounds count."""
        cdef Candidate* each = self.candidates
        cdef int j, i = self.running_after(-1)
        while i < self.size:
            if self.gaps != NULL:
                j = self.running_after(i)
                while j < self.size:
                    count_gap(&self.gaps[i * self.size + j], &each[i].latest, &each[j].latest)
                    j = self.running_after(j)
            elif self.rounds:
                count_result(&each[i])
            i = self.running_after(i)
        self.rounds += 1
        if self.playout_cost:
            self.drop_settled()
        elif self.drops_candidates and self.rounds > ROUNDS_BETWEEN_DROPS:
            if self.rounds % ROUNDS_BETWEEN_DROPS == 0:
                self.drop_stragglers()

    cdef void drop_stragglers(self) noexcept nogil:
        cdef int i, leader = self.leader()
        cdef double noise
        for i in range(self.size - 1, -1, -1):
            if self.running > FINALISTS and self.candidates[i].is_running and i != leader:
                noise = sqrt(squared_deviations(self.gap_between(leader, i, REWARD)))
                if self.lead(leader, i) >= STANDARD_ERRORS_TO_DROP * noise:
                    self.candidates[i].is_running = False
                    self.running -= 1

    cdef void drop_settled(self) noexcept nogil:
        cdef int i, leader = self.leader()
        cdef Tally gap
        for i in range(self.size):
            if self.candidates[i].is_running and i != leader:
                gap = self.gap_between(leader, i, REWARD)
                if is_settled(
                    self.lead(leader, i), squared_deviations(gap), gap.count, self.playout_cost
                ):
                    self.candidates[i].is_running = False
                    self.running -= 1

    cdef Tally gap_between(self, int candidate, int other, int quantity) noexcept nogil:
        if self.gaps == NULL:
            return Tally(0, 0, 0)
        cdef int pair = min(candidate, other) * self.size + max(candidate, other)
        cdef Tally gap = self.gaps[pair].of[quantity]
        gap.total *= -1 if candidate > other else 1
        return gap

    cdef double lead(self, int candidate, int other) noexcept nogil:
        """How far `candidate` is ahead in total reward, priors included."""
        cdef Tally gap = self.gap_between(candidate, other, REWARD)
        cdef double bonus = self.candidates[candidate].prior_bonus
        bonus -= self.candidates[other].prior_bonus
        return gap.total + bonus * (1 + self.bonus_growth * gap.count)

    cpdef int leader(self) noexcept nogil:
        """The winner of a knockout in the prior's order, in which a tie changes nothing."""
        cdef int leader = self.running_after(-1)
        cdef int challenger = self.running_after(leader)
        while challenger < self.size:
            if self.lead(challenger, leader) > 0:
                leader = challenger
            challenger = self.running_after(challenger)
        return leader

    def mean_lead(self, int candidate, int other):
        rounds = self.gap_between(candidate, other, REWARD).count
        return self.lead(candidate, other) / max(rounds, 1)

    def drop(self, candidates):
        for candidate in candidates:
            self.running -= self.candidates[candidate].is_running
            self.candidates[candidate].is_running = False
        if not self.is_between_rounds() and not self.candidates[self.current].is_running:
            self.pass_turn()

    def reopen(self):
        """Lets all the candidates back into a settled race, which then does not settle again."""
        for i in range(self.size):
            self.candidates[i].is_running = True
        self.running, self.playout_cost = self.size, 0

    def forget(self):
        """Starts the tallies again, with a new round."""
        for i in range(self.size):
            memset(&self.candidates[i].results, 0, sizeof(Tallies))
        if self.gaps != NULL:
            memset(self.gaps, 0, <size_t>self.size * self.size * sizeof(Tallies))
        self.rounds, self.current = 0, self.size

    def merged(self, others):
        """The sum of several threads' races between the same candidates."""
        cdef int i
        bonuses = [self.candidates[i].prior_bonus for i in range(self.size)]
        cdef RootSelection part, whole
        whole = RootSelection(self.lines, bonuses, False, self.bonus_growth, self.gaps != NULL)
        for i in range(self.size):
            whole.candidates[i].is_running = False
        for part in [self, *others]:
            if part.size != self.size or (part.gaps == NULL) != (self.gaps == NULL):
                raise ValueError("the races are not alike")
            for i in range(self.size):
                merge(&whole.candidates[i].results, &part.candidates[i].results)
                whole.candidates[i].is_running |= part.candidates[i].is_running
            for i in range(self.size * self.size if self.gaps != NULL else 0):
                merge(&whole.gaps[i], &part.gaps[i])
        return whole

    def tallies(self):
        """Gives an array of all the results, by candidate, quantity and field of a Tally."""
        table = np.empty((self.size, QUANTITIES, 3))
        cdef double[:, :, ::1] cells = table
        cdef int i
        for i in range(self.size):
            memcpy(&cells[i, 0, 0], &self.candidates[i].results, sizeof(Tallies))
        return table

    def results(self, int candidate):
        """Gives a tally of each Quantity."""
        return [as_tuple(self.candidates[candidate].results.of[q]) for q in range(QUANTITIES)]

    def gap(self, int candidate, int other):
        return [as_tuple(self.gap_between(candidate, other, q)) for q in range(QUANTITIES)]
