"""A race between first moves. Its layout is described in race.pxd."""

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
cdef class Race:
    def __cinit__(self, head_starts, bint drops_runners):
        self.size = self.running = len(head_starts)
        self.drops_runners = drops_runners
        self.runners = <Runner*>calloc(self.size, sizeof(Runner))
        self.gaps = <Gap*>calloc(<size_t>self.size * self.size, sizeof(Gap))
        if self.runners == NULL or self.gaps == NULL:
            raise MemoryError()
        for i in range(self.size):
            self.runners[i].head_start = head_starts[i]
            self.runners[i].is_running = True

    def __dealloc__(self):
        free(self.runners)
        free(self.gaps)

    cdef void record(self, int runner, Result result) noexcept nogil:
        self.runners[runner].latest = result
        count_in(&self.runners[runner].wins, result.win)
        count_in(&self.runners[runner].scores, result.score)

    cdef int next_runner(self, int after) noexcept nogil:
        """The next one still running, or `size` at the end of the round. -1 gives the first."""
        cdef int runner = after + 1
        while runner < self.size and not self.runners[runner].is_running:
            runner += 1
        return runner

    cdef void finish_round(self) noexcept nogil:
        cdef Gap* gap
        cdef int j, i = self.next_runner(-1)
        while i < self.size:
            j = self.next_runner(i)
            while j < self.size:
                gap = &self.gaps[i * self.size + j]
                count_in(&gap.reward, self.runners[i].latest.reward - self.runners[j].latest.reward)
                count_in(&gap.win, self.runners[i].latest.win - self.runners[j].latest.win)
                j = self.next_runner(j)
            i = self.next_runner(i)
        self.rounds += 1
        if self.drops_runners and self.rounds % ROUNDS_BETWEEN_DROPS == 0:
            self.drop_stragglers()

    cdef void drop_stragglers(self) noexcept nogil:
        cdef int runner, leader = self.leader()
        cdef double noise
        for runner in range(self.size - 1, -1, -1):
            if self.running > FINALISTS and self.runners[runner].is_running and runner != leader:
                noise = error_of_total(self.gap(leader, runner).reward)
                if self.lead(leader, runner) >= STANDARD_ERRORS_TO_DROP * noise:
                    self.runners[runner].is_running = False
                    self.running -= 1

    cdef Gap gap(self, int runner, int other) noexcept nogil:
        cdef Gap gap = self.gaps[min(runner, other) * self.size + max(runner, other)]
        if runner > other:
            gap.reward.total = -gap.reward.total
            gap.win.total = -gap.win.total
        return gap

    cpdef double lead(self, int runner, int other) noexcept nogil:
        """How far `runner` is ahead in total reward, head starts included."""
        cdef double head_start = self.runners[runner].head_start - self.runners[other].head_start
        return self.gap(runner, other).reward.total + head_start

    cpdef int leader(self) noexcept nogil:
        """The winner of a knockout in the prior's order, in which a tie changes nothing."""
        cdef int leader = self.next_runner(-1)
        cdef int challenger = self.next_runner(leader)
        while challenger < self.size:
            if self.lead(challenger, leader) > 0:
                leader = challenger
            challenger = self.next_runner(challenger)
        return leader

    def absorb(self, Race other not None):
        """Adds in another thread's race between the same runners."""
        if other.size != self.size:
            raise ValueError("the races have different runners")
        cdef int i
        for i in range(self.size):
            merge(&self.runners[i].wins, other.runners[i].wins)
            merge(&self.runners[i].scores, other.runners[i].scores)
            self.runners[i].is_running |= other.runners[i].is_running
        for i in range(self.size * self.size):
            merge(&self.gaps[i].reward, other.gaps[i].reward)
            merge(&self.gaps[i].win, other.gaps[i].win)

    def copy(self):
        cdef Race race = Race([self.runners[i].head_start for i in range(self.size)], False)
        for i in range(self.size):
            race.runners[i].is_running = False
        race.absorb(self)
        return race

    def wins(self, int runner):
        return as_tuple(self.runners[runner].wins)

    def scores(self, int runner):
        return as_tuple(self.runners[runner].scores)

    def reward_gap(self, int runner, int other):
        return as_tuple(self.gap(runner, other).reward)

    def win_gap(self, int runner, int other):
        return as_tuple(self.gap(runner, other).win)
