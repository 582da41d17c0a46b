from blindhand.games.books_of_time.components.component_tables cimport Effect, EffectId, Tables
from blindhand.games.books_of_time.rules.world cimport Player, World
from blindhand.search.rules cimport Move


# Whether its condition holds, and the board has any pages that it costs.
cdef bint meets_condition(const Player* player, const Effect* effect) noexcept nogil

# Whether there is an effect, its condition holds and its price can be paid.
cdef bint is_usable(const Tables* tables, const Player* player, EffectId number) noexcept nogil

# `moves` has room for MAX_MOVES. None means that the top step, or the turn, has nothing to decide.
cdef int list_moves(const Tables* tables, const World* world, Move* moves) noexcept nogil
