# A game's policy and value at one table, with the rewards that they were fitted to.

cimport cython

from blindhand.cards.ai.features cimport MAX_INPUTS, Features, Sight
from blindhand.cards.runtime.machine cimport Machine
from blindhand.cards.runtime.world cimport LARGEST_WORLD, MAX_MOVES, Action, Seats, World
from blindhand.learning.kernels cimport Input
from blindhand.learning.network cimport MAX_WIDTH, Network
from blindhand.search.rules cimport MAX_SEATS, Outcome

cpdef enum:  # the value's outputs
    REWARD
    WIN
    SCORE
    RESULTS


cdef struct Desk:  # what a thread needs to work out one decision
    Sight sight
    float sums[MAX_WIDTH]  # of the first layer, for the context
    Input inputs[MAX_INPUTS]
    Action actions[MAX_MOVES]
    float logits[MAX_MOVES]
    long long spare[LARGEST_WORLD >> 3]


@cython.final
cdef class Player:
    cdef Machine machine
    cdef Features features
    cdef Network policy, value
    cdef Seats allies[MAX_SEATS]
    cdef float win_weight  # from 0, for points alone, to 1
    cdef float mean_margin, margin_unit, mean_score, score_unit

    # After a listing, it puts the legal actions on the desk, and gives how many there are.
    cdef int lay_out_actions(self, const World* world, Desk* desk) noexcept nogil
    # It fills in the logits of the first actions on the desk.
    cdef int rate(self, const World* world, Desk* desk, int count) except -1 nogil
    # These are the value's outputs, for the seat to move and then for a seat at the end.
    cdef void foresee(self, const World* world, Desk* desk, float* results) noexcept nogil
    cdef void judge(self, const Outcome* outcome, int seat, float* results) noexcept nogil

    # These are the steps of the methods above, which a fit learns from. Each leaves its inputs on
    # the desk, and gives how many there are. The first puts the context's sums there too, and the
    # others write those sums with one row added.
    cdef int start_sums(
        self, Network network, const World* world, Desk* desk, bint is_critic
    ) noexcept nogil
    cdef int rate_move(self, const World* world, Desk* desk, int move, float* sums) except -1 nogil
    cdef int pool_suit(self, Desk* desk, int suit, float* sums, float* pooled) noexcept nogil
    cdef void add_row(
        self, Network network, const Desk* desk, int inputs, float* sums
    ) noexcept nogil
