"""How far a book is from its objectives, counting the pages on the board and on offer."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memmove, memset

from blindhand.games.books_of_time.ai.features cimport TILES_SEEN, Goal, Yield, add
from blindhand.games.books_of_time.components.component_tables cimport (
    COLOURS, GROUPS, MAX_LEAVES, MAX_SYMBOLS, NO_SYMBOL, SEQUENCE_WITH_GAPS, UNBROKEN_SEQUENCE,
    Page, PageId, Tile, colour_of,
)
from blindhand.games.books_of_time.rules.scoring cimport (
    pages_missing, places_filled, symbols_missing,
)
from blindhand.games.books_of_time.rules.world cimport (
    OFFER_SIZE, Book, Player, is_gap, mover_of, stack_of, tokens_in,
)


cdef struct Need:  # what a tile still asks for, as pages are counted towards it one by one
    const Tile* tile
    int missing
    uint8_t symbols[MAX_SYMBOLS + 1]  # those that count so far


cdef inline bint is_sequence(const Tile* tile) noexcept nogil:
    return tile.kind == SEQUENCE_WITH_GAPS or tile.kind == UNBROKEN_SEQUENCE


cdef Need need_of(const Tables* tables, const Book* book, const Tile* tile) noexcept nogil:
    cdef Need need
    cdef int symbol, rest, place, places = (1 << tile.size) - 1
    need.tile, need.missing = tile, pages_missing(tables, book, tile)
    memcpy(need.symbols, book.symbols, sizeof(need.symbols))
    if is_sequence(tile) and need.missing > symbols_missing(book.symbols, tile):
        # Some pages are out of order. Count only the places that the book cannot do without.
        for symbol in range(MAX_SYMBOLS):
            need.symbols[symbol] = tile.amounts[symbol]
            rest = tile.places[symbol]
            while rest:
                place = rest & -rest
                rest ^= place
                if places_filled(tables, book, tile, places ^ place) == tile.size - need.missing:
                    places ^= place
                    need.symbols[symbol] -= 1
    return need


cdef inline bint count_in(Need* need, int symbol) noexcept nogil:
    """Whether one more page with this symbol helps."""
    cdef bint helps
    if symbol == NO_SYMBOL or need.missing == 0:
        return False
    need.symbols[symbol] += 1
    if need.tile.kind == GROUPS:
        helps = symbols_missing(need.symbols, need.tile) < need.missing
    else:
        helps = need.symbols[symbol] <= need.tile.amounts[symbol]
    need.missing -= helps
    return helps


cdef inline float helpful_symbols(const Need* need, int symbols) noexcept nogil:
    cdef Need trial
    cdef int symbol, helpful = 0
    for symbol in range(symbols if need.missing else 0):
        trial = need[0]
        helpful += count_in(&trial, symbol)
    return helpful / <float>max(symbols, 1)


cdef int missing_with(
    const Tables* tables, const Book* book, const Tile* tile, PageId page, int leaf
) noexcept nogil:
    """How many pages a sequence would lack, with this one written at `leaf`."""
    cdef Book longer = book[0]
    if book.size == MAX_LEAVES:
        return tile.size
    memmove(&longer.leaves[leaf + 1], &longer.leaves[leaf], book.size - leaf)
    longer.leaves[leaf] = page
    longer.size += 1
    return pages_missing(tables, &longer, tile)


cdef void describe_goal(
    const Tables* tables, const World* world, int colour, const Tile* tile, Goal* goal
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef const Book* book = &player.books[colour]
    cdef Need need = need_of(tables, book, tile)
    cdef int i, page, missing = need.missing
    cdef int following = book.turned + 1 if book.turned + 1 < book.size else 0
    cdef float points = min(tile.points, 60) / <float>20
    goal.points = points
    goal.missing = min(missing, 8) / <float>4
    for i in range(4):
        goal.within[i] = points * (missing <= i)

    for i in range(tables.slot_count - 1, -1, -1):  # the cheap end first
        page = player.board[i]
        if colour_of(page) != colour:
            continue
        if count_in(&need, tables.pages[page].symbol):
            goal.price += min(tokens_in(tables.slots[i]), 8) / <float>6
        if not is_sequence(tile):
            goal.fits_now = goal.fits_after_turning = points * (need.missing < missing)
        elif missing:
            if missing_with(tables, book, tile, page, book.turned) < missing:
                goal.fits_now = points
            if missing_with(tables, book, tile, page, following) < missing:
                goal.fits_after_turning = points
    for i in range(3):
        goal.within_with_board[i] = points * (need.missing <= i)
    goal.within_three_with_board = points * (need.missing <= 3)
    goal.missing_with_board = min(need.missing, 8) / <float>4
    goal.helpful_symbols = helpful_symbols(&need, tables.colours[colour].symbol_count)

    for i in range(OFFER_SIZE):
        if colour_of(world.offer[i]) == colour:
            count_in(&need, tables.pages[world.offer[i]].symbol)
    for i in range(2):
        goal.within_with_offer[i] = points * (need.missing <= i)
    goal.missing_with_offer = min(need.missing, 8) / <float>4


cdef inline int tiles_in_reach(
    const Tables* tables, const Player* player, int colour
) noexcept nogil:
    """The top tile, and those that the steps left on the track could uncover."""
    cdef const Book* book = &player.books[colour]
    cdef int left = stack_of(tables, player, colour).tile_count - book.tiles_gone
    return min(left, max(tables.colours[colour].top - book.track, 1), <int>TILES_SEEN)


cdef void describe_goals(
    const Tables* tables, const Yields* yields, const World* world, int colour, Goals* goals
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef int top = player.books[colour].tiles_gone
    cdef const Tile* tiles = &stack_of(tables, player, colour).tiles[top]
    cdef const Page* page
    cdef int i
    memset(goals, 0, sizeof(Goals))
    for i in range(tiles_in_reach(tables, player, colour)):
        describe_goal(tables, world, colour, &tiles[i], &goals.tiles[i])
    for i in range(tables.slot_count):
        if colour_of(player.board[i]) == colour:
            page = &tables.pages[player.board[i]]
            goals.board_pages += 0.5
            goals.board_abilities += bulk(&yields.typical[page.front])
            goals.board_abilities += bulk(&yields.typical[page.back]) / 2
            add(&goals.board_fronts, &yields.typical[page.front], 0.5)
            add(&goals.board_backs, &yields.typical[page.back], 0.5)
            add(&goals.colour_bonuses, &yields.typical[page.bonus], 0.5)
            goals.cheapest_write = min(tokens_in(tables.slots[i]), 8) / <float>6
    for i in range(OFFER_SIZE):
        if colour_of(world.offer[i]) == colour:
            goals.offer_pages += 0.5
            goals.offer_abilities += bulk(&yields.typical[tables.pages[world.offer[i]].front])


cdef inline float bulk(const Yield* part) noexcept nogil:
    return (part.tokens + part.points + part.pages + part.writes + part.steps) / 3


cdef int useless_offer(const Tables* tables, const World* world) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef const Tile* tiles
    cdef Need need
    cdef int colour, tile, i, useless = 0
    for i in range(OFFER_SIZE):
        useless |= (not is_gap(world.offer[i])) << i
    for colour in range(COLOURS):
        tiles = &stack_of(tables, player, colour).tiles[player.books[colour].tiles_gone]
        for tile in range(min(tiles_in_reach(tables, player, colour), 2)):
            need = need_of(tables, &player.books[colour], &tiles[tile])
            for i in range(tables.slot_count):
                if colour_of(player.board[i]) == colour:
                    count_in(&need, tables.pages[player.board[i]].symbol)
            for i in range(OFFER_SIZE):
                if colour_of(world.offer[i]) == colour:
                    useless &= ~(count_in(&need, tables.pages[world.offer[i]].symbol) << i)
    return useless
