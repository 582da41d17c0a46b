# The choice at the root: a race between candidates, each a move or a planned line of moves.
#
# In each round every candidate is played on the same world with the same random numbers. Most of
# the luck then cancels in the gap between two candidates, so gaps are what the race compares.

cimport cython

from blindhand.search.rules cimport Move


cpdef enum Quantity:  # what a playout gives the searching seat
    REWARD
    WIN
    SCORE
    MARGIN  # of its score over its rivals'
    LENGTH

cdef enum:
    QUANTITIES = 5


cdef struct Tally:
    double count
    double total
    double squares


cdef struct Result:
    double of[QUANTITIES]


cdef struct Tallies:
    Tally of[QUANTITIES]


cdef struct Candidate:
    const Move* moves
    int length
    double prior_bonus  # total reward granted by the prior
    bint is_running
    Result latest
    Tallies results


@cython.final
cdef class RootSelection:
    cdef readonly int size
    cdef object lines
    cdef Move* moves  # of all the lines, end to end
    cdef Candidate* candidates
    # Size by size: one candidate's results less a later one's, over the rounds that both ran.
    # It is NULL in a race that is not paired, which has no `leader` and drops nobody by itself.
    cdef Tallies* gaps
    cdef bint drops_candidates
    cdef double bonus_growth  # the share by which each round adds to the priors' bonuses
    # In rewards. Unless it is 0, a candidate drops out once its contest with the best is settled.
    cdef double playout_cost
    cdef int running  # how many candidates are left
    cdef readonly int rounds
    cdef int current  # whose playout is next, or `size` between rounds

    cdef bint is_between_rounds(self) noexcept nogil
    # The candidate whose playout is next, and then the result of that playout.
    cdef const Candidate* next_candidate(self) noexcept nogil
    cdef void record(self, const Result* result) noexcept nogil
    cpdef bint has_settled(self) noexcept nogil

    cdef void pass_turn(self) noexcept nogil
    cdef int running_after(self, int candidate) noexcept nogil
    cdef void finish_round(self) noexcept nogil
    cdef void drop_stragglers(self) noexcept nogil
    cdef void drop_settled(self) noexcept nogil
    cdef Tally gap_between(self, int candidate, int other, int quantity) noexcept nogil
    cdef double lead(self, int candidate, int other) noexcept nogil
    cpdef int leader(self) noexcept nogil
