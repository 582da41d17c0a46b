# One thread's share of a search: all that it changes, and the loop that minds the limits.

cimport cython
from libc.stdint cimport int64_t

from blindhand.search.evaluator cimport Evaluator
from blindhand.search.limits cimport StopFlag
from blindhand.search.rng cimport Rng
from blindhand.search.rules cimport Move, Rules
from blindhand.search.sampler cimport Sampler
from blindhand.search.tree cimport Tree


@cython.no_gc_clear
cdef class Worker:
    cdef Rules rules
    cdef Sampler sampler
    cdef Evaluator evaluator
    cdef readonly Tree tree
    cdef readonly int64_t playouts
    cdef readonly int64_t capped_playouts
    cdef readonly int64_t total_depth  # decisions made in the tree, the first move included
    cdef bint is_finished  # no playout could add anything
    cdef int clock_mask  # the clock is read when the count of playouts has none of these bits
    cdef Rng rng

    cdef bint is_started
    cdef void* chain
    cdef void* scratch
    cdef void* sampled  # a world as it was drawn
    cdef void* world  # and as it is played on

    cdef Move* first_moves
    cdef int first_count
    cdef Move* moves  # the legal moves at a node
    cdef int* edges  # their edges
    cdef float* logits

    cdef int weigh_first_moves(self) except -1 nogil
    cdef int start(self) except -1 nogil
    cdef int loop(
        self, int64_t playouts, double deadline, bint until_full, StopFlag stop
    ) except -1 nogil
    cdef int expand(self, int node, const Move* moves, int count) except -1 nogil
    cdef int playout(self) except -1 nogil
