# The rules. Every function that ends at a decision lists its moves, since finding out that a
# decision is due costs as much as listing them. `moves` has room for MAX_MOVES.

from blindhand.games.books_of_time.components.component_tables cimport (
    EffectId, Goods, PageId, Tables,
)
from blindhand.games.books_of_time.rules.world cimport Player, World
from blindhand.search.rules cimport Move


# The effect that a legal move leads to, and the goods that it costs.
cdef EffectId effect_of(const Tables* tables, const World* world, Move move) noexcept nogil
cdef Goods price_of(const Tables* tables, const World* world, Move move) noexcept nogil

# Plays a legal move and all that follows without a choice. With no move left the game is over.
cdef int play_move(const Tables* tables, World* world, Move move, Move* moves) noexcept nogil

# The two halves of `play_move`: the first stops with no moves when the seat has finished, and the
# second then goes on to the next seat.
cdef int play_within_turn(const Tables* tables, World* world, Move move, Move* moves) noexcept nogil
cdef int pass_turn(const Tables* tables, World* world, Move* moves) noexcept nogil

# Puts a page into its book, where that is open.
cdef void insert(const Tables* tables, Player* player, PageId page) noexcept nogil

# Discards the pages in a set of places of the offer, and refills it.
cdef void replace_offer(World* world, int places) noexcept nogil

# Hands the mover the bonus of its first page, as `pass_turn` does in that phase.
cdef int begin_setup_bonus(const Tables* tables, World* world, Move* moves) noexcept nogil

# Carries out the mover's set-up choices ahead of time, with the offer still unknown.
cdef void preview_setup(const Tables* tables, World* world) noexcept nogil
