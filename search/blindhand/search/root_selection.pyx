"""The choice at the root. It is described in root_selection.pxd."""

cimport cython
from libc.math cimport sqrt
from libc.stdlib cimport free

from blindhand.search.memory cimport allocate, allocate_zeros

cdef int ROUNDS_BETWEEN_DROPS = 8
cdef double STANDARD_ERRORS_TO_DROP = 2.5
cdef int FINALISTS = 2


cdef inline void count_in(Tally* tally, double value) noexcept nogil:
    tally.count += 1
    tally.total += value
    tally.squares += value * value


cdef inline void count_gap(Tallies* tallies, Result result, Result other) noexcept nogil:
    count_in(&tallies.reward, result.reward - other.reward)
    count_in(&tallies.win, result.win - other.win)
    count_in(&tallies.score, result.score - other.score)


cdef inline Tally sum_of(Tally one, Tally other) noexcept nogil:
    return Tally(one.count + other.count, one.total + other.total, one.squares + other.squares)


cdef inline void merge(Tallies* tallies, Tallies other) noexcept nogil:
    tallies.reward = sum_of(tallies.reward, other.reward)
    tallies.win = sum_of(tallies.win, other.win)
    tallies.score = sum_of(tallies.score, other.score)


cdef inline double error_of_total(Tally tally) noexcept nogil:
    return sqrt(max(0.0, tally.squares - tally.total * tally.total / tally.count))


cdef tuple as_tuples(Tallies all):
    return (
        (int(all.reward.count), all.reward.total, all.reward.squares),
        (int(all.win.count), all.win.total, all.win.squares),
        (int(all.score.count), all.score.total, all.score.squares),
    )


@cython.final
cdef class RootSelection:
    def __cinit__(self, lines, prior_bonuses, bint drops_candidates, double bonus_growth=0):
        """Each line must be legal in every world."""
        cdef int i, used = 0
        self.size = self.running = self.current = len(lines)
        if not self.size:
            raise ValueError("a search needs a move")
        self.lines, self.drops_candidates, self.bonus_growth = lines, drops_candidates, bonus_growth
        self.moves = <Move*>allocate(sum(map(len, lines)) * sizeof(Move))
        self.candidates = <Candidate*>allocate_zeros(self.size * sizeof(Candidate))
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

    cdef void record(self, Result result) noexcept nogil:
        self.candidates[self.current].latest = result
        count_gap(&self.candidates[self.current].results, result, Result(0, 0, 0))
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
        cdef const Candidate* each = self.candidates
        cdef int j, i = self.running_after(-1)
        while i < self.size:
            j = self.running_after(i)
            while j < self.size:
                count_gap(&self.gaps[i * self.size + j], each[i].latest, each[j].latest)
                j = self.running_after(j)
            i = self.running_after(i)
        self.rounds += 1
        if self.drops_candidates and self.rounds > ROUNDS_BETWEEN_DROPS:
            if self.rounds % ROUNDS_BETWEEN_DROPS == 0:
                self.drop_stragglers()

    cdef void drop_stragglers(self) noexcept nogil:
        cdef int i, leader = self.leader()
        cdef double noise
        for i in range(self.size - 1, -1, -1):
            if self.running > FINALISTS and self.candidates[i].is_running and i != leader:
                noise = error_of_total(self.gap_between(leader, i).reward)
                if self.lead(leader, i) >= STANDARD_ERRORS_TO_DROP * noise:
                    self.candidates[i].is_running = False
                    self.running -= 1

    cdef Tallies gap_between(self, int candidate, int other) noexcept nogil:
        cdef Tallies gap = self.gaps[min(candidate, other) * self.size + max(candidate, other)]
        if candidate > other:
            gap.reward.total *= -1
            gap.win.total *= -1
            gap.score.total *= -1
        return gap

    cdef double lead(self, int candidate, int other) noexcept nogil:
        """How far `candidate` is ahead in total reward, priors included."""
        cdef Tally gap = self.gap_between(candidate, other).reward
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
        return self.lead(candidate, other) / max(self.gap_between(candidate, other).reward.count, 1)

    def merged(self, others):
        """The sum of several threads' races between the same candidates."""
        bonuses = [self.candidates[i].prior_bonus for i in range(self.size)]
        cdef RootSelection part, whole
        whole = RootSelection(self.lines, bonuses, False, self.bonus_growth)
        for i in range(self.size):
            whole.candidates[i].is_running = False
        for part in [self, *others]:
            if part.size != self.size:
                raise ValueError("the races have different candidates")
            for i in range(self.size):
                merge(&whole.candidates[i].results, part.candidates[i].results)
                whole.candidates[i].is_running |= part.candidates[i].is_running
            for i in range(self.size * self.size):
                merge(&whole.gaps[i], part.gaps[i])
        return whole

    def results(self, int candidate):
        """Tallies of the reward, the win and the score."""
        return as_tuples(self.candidates[candidate].results)

    def gap(self, int candidate, int other):
        return as_tuples(self.gap_between(candidate, other))
