from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint64_t

from blindhand.custom.calls cimport Calls, Method
from blindhand.custom.fast_random cimport Stream
from blindhand.search.rng cimport Rng
from blindhand.search.rules cimport Move, Outcome, Rules


cdef struct World:
    PyObject* state
    int mover
    int length  # moves since the root


cdef struct Numbered:  # a move that the search has met
    uint64_t key  # a hash of its notation
    uint64_t listing  # the last call of `list_moves` that gave it


cdef class CustomRules(Rules):
    cdef Calls calls
    cdef Method view, observation
    cdef bint view_changes_state
    cdef int move_cap
    cdef Stream stream
    cdef object random

    # A Move is a place in these. The moves at the root come first.
    cdef list notations
    cdef dict numbers
    cdef Numbered* numbered
    cdef uint64_t listings

    cdef Move number_of(self, notation) except -1
    cdef int number_moves(self, const World* world, Move* moves) except -1
    cdef int apply_number(self, World* world, Move move, Rng* rng) except -1
    cdef int apply(self, World* world, notation, Rng* rng) except -1
    cdef int64_t hash_of(self, Method method, const World* world, int seat) except -1
    cdef int draw(self, World* world, imagine, Rng* rng) except -1
    cdef int judge(self, World* world, list scores, Outcome* outcome) except -1
