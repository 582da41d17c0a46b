# The scoreboard of a race between first moves.
#
# In each round every candidate is played on the same world with the same random numbers. Most of
# the luck then cancels in the gap between two candidates, so gaps are what the race compares.

cimport cython


cdef struct Tally:  # of one quantity
    double count
    double total
    double squares


cdef struct Result:  # of one playout, for the searching seat
    float reward
    float win
    float score


cdef struct Candidate:
    double prior_bonus  # total reward granted by the prior
    bint is_running
    Result latest
    Tally wins
    Tally scores


cdef struct Gap:  # one candidate's results less another's, over the rounds that both ran
    Tally reward
    Tally win


@cython.final
cdef class RootSelection:
    cdef readonly int size
    cdef int running  # how many candidates are left
    cdef int rounds
    cdef bint drops_candidates
    cdef Candidate* candidates
    cdef Gap* gaps  # size by size; only gaps[i][j] with i < j are kept

    cdef void record(self, int candidate, Result result) noexcept nogil
    cdef int next_candidate(self, int after) noexcept nogil
    cdef void finish_round(self) noexcept nogil
    cdef void drop_stragglers(self) noexcept nogil
    cdef Gap gap(self, int candidate, int other) noexcept nogil
    cpdef double lead(self, int candidate, int other) noexcept nogil
    cpdef int leader(self) noexcept nogil
