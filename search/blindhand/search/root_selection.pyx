"""Root selection: a race between first moves. Its layout is described in root_selection.pxd."""

cimport cython
from libc.math cimport sqrt
from libc.stdlib cimport calloc, free

cdef int ROUNDS_BETWEEN_DROPS = 16
cdef double STANDARD_ERRORS_TO_DROP = 2.5
cdef int FINALISTS = 2


cdef inline void count_in(Tally* tally, double value) noexcept nogil:
    tally.count += 1
    tally.total += value
    tally.squares += value * value


cdef inline void merge(Tally* tally, Tally other) noexcept nogil:
    tally.count += other.count
    tally.total += other.total
    tally.squares += other.squares


cdef inline double error_of_total(Tally tally) noexcept nogil:
    return sqrt(max(0.0, tally.squares - tally.total * tally.total / tally.count))


cdef tuple as_tuple(Tally tally):
    return int(tally.count), tally.total, tally.squares


@cython.final
cdef class RootSelection:
    def __cinit__(self, prior_bonuses, bint drops_candidates):
        self.size = self.running = len(prior_bonuses)
        self.drops_candidates = drops_candidates
        self.candidates = <Candidate*>calloc(self.size, sizeof(Candidate))
        self.gaps = <Gap*>calloc(<size_t>self.size * self.size, sizeof(Gap))
        if self.candidates == NULL or self.gaps == NULL:
            raise MemoryError()
        for i in range(self.size):
            self.candidates[i].prior_bonus = prior_bonuses[i]
            self.candidates[i].is_running = True

    def __dealloc__(self):
        free(self.candidates)
        free(self.gaps)

    cdef void record(self, int candidate, Result result) noexcept nogil:
        self.candidates[candidate].latest = result
        count_in(&self.candidates[candidate].wins, result.win)
        count_in(&self.candidates[candidate].scores, result.score)

    cdef int next_candidate(self, int after) noexcept nogil:
        """The next one still running, or `size` at the end of the round. -1 gives the first."""
        cdef int candidate = after + 1
        while candidate < self.size and not self.candidates[candidate].is_running:
            candidate += 1
        return candidate

    cdef void finish_round(self) noexcept nogil:
        cdef Gap* gap
        cdef Result first, second
        cdef int j, i = self.next_candidate(-1)
        while i < self.size:
            j = self.next_candidate(i)
            while j < self.size:
                gap = &self.gaps[i * self.size + j]
                first, second = self.candidates[i].latest, self.candidates[j].latest
                count_in(&gap.reward, first.reward - second.reward)
                count_in(&gap.win, first.win - second.win)
                j = self.next_candidate(j)
            i = self.next_candidate(i)
        self.rounds += 1
        if self.drops_candidates and self.rounds % ROUNDS_BETWEEN_DROPS == 0:
            self.drop_stragglers()

    cdef void drop_stragglers(self) noexcept nogil:
        cdef int candidate, leader = self.leader()
        cdef double noise
        for candidate in range(self.size - 1, -1, -1):
            if candidate == leader or self.running <= FINALISTS:
                continue
            if self.candidates[candidate].is_running:
                noise = error_of_total(self.gap(leader, candidate).reward)
                if self.lead(leader, candidate) >= STANDARD_ERRORS_TO_DROP * noise:
                    self.candidates[candidate].is_running = False
                    self.running -= 1

    cdef Gap gap(self, int candidate, int other) noexcept nogil:
        cdef Gap gap = self.gaps[min(candidate, other) * self.size + max(candidate, other)]
        if candidate > other:
            gap.reward.total = -gap.reward.total
            gap.win.total = -gap.win.total
        return gap

    cpdef double lead(self, int candidate, int other) noexcept nogil:
        """How far `candidate` is ahead in total reward, priors included."""
        cdef double prior_bonus = self.candidates[candidate].prior_bonus
        prior_bonus -= self.candidates[other].prior_bonus
        return self.gap(candidate, other).reward.total + prior_bonus

    cpdef int leader(self) noexcept nogil:
        """The winner of a knockout in the prior's order, in which a tie changes nothing."""
        cdef int leader = self.next_candidate(-1)
        cdef int challenger = self.next_candidate(leader)
        while challenger < self.size:
            if self.lead(challenger, leader) > 0:
                leader = challenger
            challenger = self.next_candidate(challenger)
        return leader

    def absorb(self, RootSelection other not None):
        """Adds in another thread's race between the same candidates."""
        if other.size != self.size:
            raise ValueError("the races have different candidates")
        cdef int i
        for i in range(self.size):
            merge(&self.candidates[i].wins, other.candidates[i].wins)
            merge(&self.candidates[i].scores, other.candidates[i].scores)
            self.candidates[i].is_running |= other.candidates[i].is_running
        for i in range(self.size * self.size):
            merge(&self.gaps[i].reward, other.gaps[i].reward)
            merge(&self.gaps[i].win, other.gaps[i].win)

    def copy(self):
        bonuses = [self.candidates[i].prior_bonus for i in range(self.size)]
        cdef RootSelection race = RootSelection(bonuses, False)
        for i in range(self.size):
            race.candidates[i].is_running = False
        race.absorb(self)
        return race

    def wins(self, int candidate):
        return as_tuple(self.candidates[candidate].wins)

    def scores(self, int candidate):
        return as_tuple(self.candidates[candidate].scores)

    def reward_gap(self, int candidate, int other):
        return as_tuple(self.gap(candidate, other).reward)

    def win_gap(self, int candidate, int other):
        return as_tuple(self.gap(candidate, other).win)
