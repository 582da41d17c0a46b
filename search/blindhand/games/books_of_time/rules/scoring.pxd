# Objectives and final scoring.

from libc.stdint cimport uint8_t, uint16_t

from blindhand.games.books_of_time.components.component_tables cimport (
    MAX_LEAVES, MAX_TILE_PAGES, Tables, Tile,
)
from blindhand.games.books_of_time.rules.world cimport Book, Player, World

cpdef enum:
    POINTS_A_LEAF = 2  # at the top of a track
    TOKENS_A_POINT = 5


cdef struct Score:
    int points
    int objectives
    int tracks
    int leftovers
    int total
    int tiles_met  # a set of colours


cdef struct Fits:  # a book beside a sequence, with room to try some more pages in it
    int size
    uint16_t places[MAX_LEAVES + MAX_TILE_PAGES]  # that each leaf could fill


# The fewest pages that the book must gain to fulfil the tile, if each could go in anywhere.
cdef int pages_missing(const Tables* tables, const Book* book, const Tile* tile) noexcept nogil
# The same from the symbols alone, whatever their order.
cdef int symbols_missing(const uint8_t* symbols, const Tile* tile) noexcept nogil
# How many places of a sequence, out of the set `places`, the book has filled.
cdef int places_filled(const Tile* tile, const Fits* fits, int places) noexcept nogil

cdef Score final_score(const Tables* tables, const Player* player) noexcept nogil
# Fills in each seat's total, and returns the set of seats that share the win.
cdef int find_winners(const Tables* tables, const World* world, int* totals) noexcept nogil


cdef inline int all_places(const Tile* tile) noexcept nogil:
    return (1 << tile.size) - 1


cdef inline void find_fits(
    const Tables* tables, const Book* book, const Tile* tile, Fits* fits
) noexcept nogil:
    cdef int leaf
    fits.size = book.size
    for leaf in range(book.size):
        fits.places[leaf] = tile.places[tables.pages[book.leaves[leaf]].symbol]


cdef inline int track_points(const Tables* tables, const Book* book, int colour) noexcept nogil:
    return POINTS_A_LEAF * book.size * (book.track == tables.colours[colour].top)
