from libc.stdint cimport uint8_t

from blindhand.games.books_of_time.ai.features cimport TILES_SEEN, Goals, Yields
from blindhand.games.books_of_time.components.component_tables cimport MAX_SYMBOLS, Tables, Tile
from blindhand.games.books_of_time.rules.world cimport World


cdef struct Need:  # what a tile still asks for, as pages are counted towards it one by one
    const Tile* tile
    int missing
    uint8_t symbols[MAX_SYMBOLS + 1]  # those that count so far


cdef struct Needs:
    int count
    Need tiles[TILES_SEEN]


# The goals of one of the mover's books are described in these three steps. Each fills in its own
# fields, which must be 0, and counts more pages towards `needs`: those of the book, those of its
# colour on the board, and those of its colour on offer. It depends on nothing else.
cdef void describe_book_goals(
    const Tables* tables, const World* world, int colour, Needs* needs, Goals* goals
) noexcept nogil
cdef void describe_board_goals(
    const Tables* tables, const Yields* yields, const World* world, int colour, Needs* needs,
    Goals* goals,
) noexcept nogil
cdef void describe_offer_goals(
    const Tables* tables, const Yields* yields, const World* world, int colour, Needs* needs,
    Goals* goals,
) noexcept nogil

# The places of the offer whose pages bring none of the mover's objectives nearer.
cdef int useless_offer(const Tables* tables, const World* world) noexcept nogil
