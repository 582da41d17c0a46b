# The policy: each move is worth the value of where it leads.
#
# It works on a blind copy of the world, from which all that the mover cannot see is gone, so no
# choice can lean on the order of the deck or the chronicle.

cimport cython
from libc.stdint cimport uint64_t

from blindhand.games.books_of_time.ai.features cimport Clock
from blindhand.games.books_of_time.ai.value cimport Accumulator, Value
from blindhand.games.books_of_time.components.component_tables cimport Tables
from blindhand.games.books_of_time.rules.world cimport World
from blindhand.search.rules cimport Move

cpdef enum:
    WHOLE_GAME = 100  # turns
    UNCONSIDERED = 1000  # points: how far below the best a move is put that is not worth a look


@cython.final
cdef class Policy:
    cdef readonly Value value
    cdef const Tables* tables
    cdef int foresight  # it plays as if it had at most this many more turns
    cdef bint is_counter  # it values only the score if the game ended now, and not by the network
    cdef uint64_t seed  # breaks the counter's ties

    cdef float score_now(self, const World* blind) noexcept nogil
    cdef float value_of(self, const World* blind, Clock clock, Accumulator* sums) noexcept nogil
    # Of any seat, as if its latest turn were over.
    cdef float value_between_turns(self, const World* world, int seat) noexcept nogil
    cdef float value_after(self, World* blind, Move move, Accumulator* sums) noexcept nogil

    # These take the legal moves, or some of them.
    cdef void weigh_blind(
        self, const World* blind, const Move* moves, int count, float* values, Accumulator* sums
    ) noexcept nogil
    cdef void weigh(
        self, const World* world, const Move* moves, int count, float* values, Accumulator* sums
    ) noexcept nogil


cdef void blindfold(const Tables* tables, const World* world, World* blind) noexcept nogil
# Plays a move, and gives the moves that follow it in the same turn. It ends set-up at once.
cdef int play_blind(const Tables* tables, World* blind, Move move, Move* moves) noexcept nogil
cdef Clock clock_of(const World* blind, int moves) noexcept nogil
# Equal for positions of one turn that the value cannot tell apart.
cdef uint64_t key_of(const Tables* tables, const World* blind, bint is_finished) noexcept nogil
