from cpython.object cimport PyObject
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from blindhand.custom.calls cimport Calls, Method
from blindhand.custom.fast_random cimport Stream
from blindhand.search.rng cimport Rng
from blindhand.search.rules cimport Move, Outcome, Rules

cdef enum:
    SLOTS = 2048  # moves are told apart by a hash of seat and notation, and may share a slot


cdef struct World:
    PyObject* state
    PyObject* listed  # its legal moves, once they have been asked for
    int mover
    int length  # moves since the root
    uint64_t noise  # the seed of the playout policy's choices, which all copies share
    uint8_t played[SLOTS]  # how often each move has been
    float waited[SLOTS]  # how much of its wait it has used up since then; see evaluator.pyx


cdef class CustomRules(Rules):
    cdef Calls calls
    cdef Method observe
    cdef bint copies_to_observe
    cdef list first_moves
    cdef int move_cap
    cdef Stream stream
    cdef object random

    cdef list legal_moves(self, World* world)
    cdef int advance(self, World* world, move, Rng* rng) except -1
    cdef int64_t observation(self, World* world, int seat) except -1
    cdef int judge(self, World* world, list scores, Outcome* outcome) except -1


cdef inline uint32_t slot_of(uint64_t move_hash, int seat) noexcept:
    return ((move_hash + seat) * 0x9E3779B97F4A7C15ULL >> 32) % SLOTS
