"""The base of every game's model. The interface is described in model.pxd."""

from libc.math cimport INFINITY
from libc.stdlib cimport abort


cdef class Model:
    """Cython has no abstract methods, so those that a game must supply abort here."""

    def __cinit__(self):
        if type(self) is Model:
            raise TypeError("Model is abstract")
        self.race_width = 6
        self.race_margin = INFINITY
        self.head_start = 1
        self.exploration = 1

    cdef void start_sampling(self, void* sampler, Rng* rng) noexcept nogil:
        pass

    cdef void sample(self, void* sampler, void* world, Rng* rng) noexcept nogil:
        abort()

    cdef int to_move(self, const void* world) noexcept nogil:
        abort()

    cdef int list_moves(self, const void* world, Move* moves) noexcept nogil:
        abort()

    cdef uint32_t play(self, void* world, Move move, Rng* rng) noexcept nogil:
        abort()

    cdef void judge(self, const void* world, Outcome* outcome) noexcept nogil:
        abort()

    cdef void rate_moves(
        self, const void* world, const Move* moves, int count, float* ratings
    ) noexcept nogil:
        abort()

    cdef void rate_first_moves(
        self, void* sampler, void* world, const Move* moves, int count, float* ratings, Rng* rng
    ) noexcept nogil:
        self.sample(sampler, world, rng)
        self.rate_moves(world, moves, count, ratings)

    cdef bint play_out(self, void* world, Rng* rng) noexcept nogil:
        abort()

    cdef bint play_out_randomly(self, void* world, Rng* rng) noexcept nogil:
        abort()
