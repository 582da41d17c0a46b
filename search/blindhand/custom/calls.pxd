from libc.stdint cimport uint64_t

cdef enum:
    MAX_MOVES = 10000


cdef class Method:
    cdef object function
    cdef str game, name
    cdef uint64_t label

    cdef object of1(self, a)
    cdef object of2(self, a, b)
    cdef object of3(self, a, b, c)
    cdef object nonsense(self, result, str wanted)


cdef class Calls:
    cdef readonly object game
    cdef dict methods
    cdef Method _to_move, _moves, _play, _scores
    # None where the game has no such method.
    cdef Method _copy, _winners, _prior, _playout_move, _value, _observation

    cpdef int to_move(self, state, int players) except -2
    cpdef list moves(self, state)
    cpdef int play(self, state, move, rng) except -1
    cpdef list scores(self, state, int players)
    cpdef list scores_so_far(self, state, int players)
    cpdef object copy(self, state)
    cpdef list winners(self, state, int players)
    cpdef list prior(self, state, list moves)
    cpdef object playout_move(self, state, list moves, rng)
    cpdef list value(self, state, int players)
