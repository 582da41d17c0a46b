# Plans the rest of a turn.
#
# It works on a blind copy of the world, from which all that the mover cannot see is gone, so no
# plan can lean on the order of the deck or the chronicle. Moves are weighed by the value of where
# they lead, and those within some slack, in points, of the best are followed to the turn's end.

from libc.stdint cimport uint64_t

from blindhand.games.books_of_time.ai.value cimport Accumulator, Net
from blindhand.games.books_of_time.components.component_tables cimport Tables
from blindhand.games.books_of_time.rules.world cimport World
from blindhand.search.rules cimport Move

cdef enum:
    MEMORY_SIZE = 8192
    ALL_TURNS = 100


cdef struct Line:  # the best way to go on from a position
    Move move
    float value
    uint64_t ending  # the key of the position that it leads to


cdef struct Memory:
    uint64_t key
    float slack
    Line line


cdef struct Planner:
    const Net* net
    int foresight  # it plays as if it had at most this many more turns
    bint is_counter  # it values only the score if the game ended now, and not by the network
    bint is_learning  # it may decline a gift, so that the network finds out what that costs
    uint64_t seed  # breaks the counter's ties
    int allowance  # when this many positions have been weighed, only best moves are followed
    Memory memory[MEMORY_SIZE]  # so that a position reached in another order is searched once


cdef void start_planner(Planner* planner, const Net* net, int foresight) noexcept nogil
cdef void blindfold(const Tables* tables, const World* world, World* blind) noexcept nogil

# The value of a seat's position between its turns.
cdef float standing(const Planner* planner, const World* world, int seat) noexcept nogil

# Plays a move in a blind world, and gives the value of where it leads. `sums` must be
# cleared or from an earlier position, and is left describing the new one. `count` becomes the
# number of moves there, or 0 if the turn is over.
cdef float try_move(
    const Planner* planner, World* blind, Move move, Accumulator* sums, Move* moves, int* count
) noexcept nogil

# The rest take the legal moves, or some of them, in any world.

# The policy, which looks one move ahead. Moves not worth a look get minus infinity.
cdef void weigh_moves(
    const Planner* planner, const World* world, const Move* moves, int count, float* values
) noexcept nogil
cdef Move policy_move(
    const Planner* planner, const World* world, const Move* moves, int count
) noexcept nogil

# The best line that starts with each move, and the first move of the best. Moves that are not
# followed have the value of the policy, and an ending of 0.
cdef void plan_each(
    Planner* planner, const World* world, const Move* moves, int count, float slack, Line* lines
) noexcept nogil
cdef Move plan(
    Planner* planner, const World* world, const Move* moves, int count, float slack
) noexcept nogil
