# Playouts for a game of which nothing is known but its Rules. See rollouts.pyx.

from blindhand.search.rng cimport Rng
from blindhand.search.rules cimport Move, Outcome


# What a game can add to its playouts. Each method is called only if its flag is set.
cdef class Heuristics:
    cdef readonly bint has_prior, has_choice, has_value

    # A weight for each move, from what the mover sees.
    cdef int prior(self, void* world, const Move* moves, int count, float* weights) except -1 nogil
    # The index of a quick, sensible move.
    cdef int choice(self, void* world, const Move* moves, int count, Rng* rng) except -1 nogil
    # The wins and scores that an unfinished game is likely to end with.
    cdef int value(self, void* world, Outcome* outcome) except -1 nogil
