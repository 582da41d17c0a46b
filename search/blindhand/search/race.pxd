# The scoreboard of a race between first moves.
#
# In each round every runner is played on the same world with the same random numbers. Most of
# the luck then cancels in the gap between two runners, so gaps are what the race compares.

cimport cython


cdef struct Tally:  # of one quantity
    double count
    double total
    double squares


cdef struct Result:  # of one playout, for the searching seat
    float reward
    float win
    float score


cdef struct Runner:
    double head_start  # total reward granted by the prior
    bint is_running
    Result latest
    Tally wins
    Tally scores


cdef struct Gap:  # one runner's results less another's, over the rounds that both ran
    Tally reward
    Tally win


@cython.final
cdef class Race:
    cdef readonly int size
    cdef int running  # how many runners are left
    cdef int rounds
    cdef bint drops_runners
    cdef Runner* runners
    cdef Gap* gaps  # size by size; only gaps[i][j] with i < j are kept

    cdef void record(self, int runner, Result result) noexcept nogil
    cdef int next_runner(self, int after) noexcept nogil
    cdef void finish_round(self) noexcept nogil
    cdef void drop_stragglers(self) noexcept nogil
    cdef Gap gap(self, int runner, int other) noexcept nogil
    cpdef double lead(self, int runner, int other) noexcept nogil
    cpdef int leader(self) noexcept nogil
