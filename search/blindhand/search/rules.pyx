"""The base of every game's rules. The interface is described in rules.pxd."""

from libc.math cimport INFINITY
from libc.string cimport memcpy

from blindhand.search.rng cimport scramble


cdef class Rules:
    def __cinit__(self):
        self.deadline = INFINITY

    cdef int copy_world(self, void* target, const void* source) except -1 nogil:
        memcpy(target, source, self.world_size)
        return 0

    cdef void free_world(self, void* world) noexcept nogil:
        pass

    cdef int to_move(self, const void* world) except -2 nogil:
        raise NotImplementedError

    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil:
        raise NotImplementedError

    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil:
        raise NotImplementedError

    cdef int advance(self, void* world, Move move, Rng* rng) except -1 nogil:
        self.play(world, move, 0, rng)

    cdef int64_t knowledge(self, const void* world, int seat) except -1 nogil:
        raise NotImplementedError

    cdef uint64_t key_of(self, Move move) noexcept nogil:
        return scramble(move + 1)

    cdef int score(self, const void* world, Outcome* outcome) except -1 nogil:
        raise NotImplementedError

    cdef int play_out_randomly(self, void* world, Rng* rng) except -1 nogil:
        raise NotImplementedError
