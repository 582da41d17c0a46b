"""How far a book is from its objectives, counting the pages on the board and on offer."""

from libc.string cimport memcpy

from blindhand.games.books_of_time.ai.features cimport Goal, Yield, add, add_terms, leaf_after
from blindhand.games.books_of_time.components.component_tables cimport (
    COLOURS, GROUPS, MAX_LEAVES, NO_SYMBOL, SEQUENCE_WITH_GAPS, UNBROKEN_SEQUENCE, Goods, Page,
    colour_of,
)
from blindhand.games.books_of_time.rules.scoring cimport (
    Fits, all_places, find_fits, pages_missing, places_filled, symbols_missing,
)
from blindhand.games.books_of_time.rules.world cimport (
    OFFER_SIZE, Book, Player, is_gap, mover_of, stack_of, tokens_in,
)


cdef inline bint is_sequence(const Tile* tile) noexcept nogil:
    return tile.kind == SEQUENCE_WITH_GAPS or tile.kind == UNBROKEN_SEQUENCE


cdef Need need_of(const Tables* tables, const Book* book, const Tile* tile) noexcept nogil:
    cdef Need need
    cdef Fits fits
    cdef int symbol, rest, place, places = all_places(tile)
    need.tile, need.missing = tile, pages_missing(tables, book, tile)
    memcpy(need.symbols, book.symbols, sizeof(need.symbols))
    if is_sequence(tile) and need.missing > symbols_missing(book.symbols, tile):
        # Some pages are out of order. Count only the places that the book cannot do without.
        find_fits(tables, book, tile, &fits)
        for symbol in range(MAX_SYMBOLS):
            need.symbols[symbol] = tile.amounts[symbol]
            rest = tile.places[symbol]
            while rest:
                place = rest & -rest
                rest ^= place
                if places_filled(tile, &fits, places ^ place) == tile.size - need.missing:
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
    const Tile* tile, const Fits* fits, int leaf, int pages, int places
) noexcept nogil:
    """How many pages a sequence would lack, with some written at `leaf` that each fit `places`."""
    cdef Fits longer
    cdef int i
    if fits.size == MAX_LEAVES:
        return tile.size
    longer.size = fits.size + pages
    for i in range(longer.size):
        longer.places[i] = (
            fits.places[i] if i < leaf else places if i < leaf + pages else fits.places[i - pages]
        )
    return tile.size - places_filled(tile, &longer, all_places(tile))


cdef inline float points_of(const Tile* tile) noexcept nogil:
    return min(tile.points, 60) / <float>20


cdef inline float scaled(int missing) noexcept nogil:
    return min(missing, 8) / <float>4


cdef inline int tiles_in_reach(
    const Tables* tables, const Player* player, int colour
) noexcept nogil:
    """The top tile, and those that the steps left on the track could uncover."""
    cdef const Book* book = &player.books[colour]
    cdef int left = stack_of(tables, player, colour).tile_count - book.tiles_gone
    return min(left, max(tables.colours[colour].top - book.track, 1), <int>TILES_SEEN)


cdef void describe_book_goals(
    const Tables* tables, const World* world, int colour, Needs* needs, Goals* goals
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef const Book* book = &player.books[colour]
    cdef const Tile* tiles = &stack_of(tables, player, colour).tiles[book.tiles_gone]
    cdef int i
    needs.count = tiles_in_reach(tables, player, colour)
    for i in range(needs.count):
        needs.tiles[i] = need_of(tables, book, &tiles[i])
        describe_tile(tables, book, &tiles[i], needs.tiles[i].missing, &goals.tiles[i])


cdef inline void describe_tile(
    const Tables* tables, const Book* book, const Tile* tile, int missing, Goal* goal
) noexcept nogil:
    cdef Fits fits
    cdef int i
    cdef int[3] leaves = [book.turned, leaf_after(book), 0]
    goal.points, goal.missing = points_of(tile), scaled(missing)
    goal.points_a_page = goal.points / (1 + missing)
    for i in range(4):
        goal.within[i] = goal.points * (missing <= i)
    if is_sequence(tile) and missing:
        goal.is_sequence, goal.is_unbroken = 1, tile.kind == UNBROKEN_SEQUENCE
        find_fits(tables, book, tile, &fits)
        for i in range(3):
            goal.out_of_place[i] = scaled(
                missing_with(tile, &fits, leaves[i], missing, all_places(tile))
            )


cdef void describe_board_goals(
    const Tables* tables, const Yields* yields, const World* world, int colour, Needs* needs,
    Goals* goals,
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef const Page* page
    cdef Goods price
    cdef int i
    for i in range(needs.count):
        describe_tile_with_board(tables, player, colour, &needs.tiles[i], &goals.tiles[i])
    for i in range(tables.slot_count):
        if colour_of(player.board[i]) == colour:
            page = &tables.pages[player.board[i]]
            price = tables.slots[i]
            goals.board_pages += 0.5
            goals.board_abilities += bulk(&yields.typical[page.front])
            goals.board_abilities += bulk(&yields.typical[page.back]) / 2
            add(&goals.board_fronts, &yields.typical[page.front], 0.5)
            add(&goals.board_backs, &yields.typical[page.back], 0.5)
            add(&goals.colour_bonuses, &yields.typical[page.bonus], 0.5)
            add_terms(&goals.board_terms, &yields.terms[page.front], 0.5)
            goals.cheapest_write = min(tokens_in(price), 8) / <float>6
            goals.board_pens_over_paper += (min(price.pens, 6) - min(price.paper, 6)) / <float>3


cdef inline void describe_tile_with_board(
    const Tables* tables, const Player* player, int colour, Need* need, Goal* goal
) noexcept nogil:
    cdef const Book* book = &player.books[colour]
    cdef const Tile* tile = need.tile
    cdef Fits fits
    cdef int i, symbol, missing = need.missing, helpful_places = 0
    cdef float points = points_of(tile)
    fits.size = 0
    if is_sequence(tile):
        find_fits(tables, book, tile, &fits)
    for i in range(tables.slot_count - 1, -1, -1):  # the cheap end first
        if colour_of(player.board[i]) != colour:
            continue
        symbol = tables.pages[player.board[i]].symbol
        if count_in(need, symbol):
            goal.price += min(tokens_in(tables.slots[i]), 8) / <float>6
            helpful_places |= tile.places[symbol]
        if not is_sequence(tile):
            goal.fits_now = goal.fits_after_turning = points * (need.missing < missing)
        elif missing:
            if missing_with(tile, &fits, book.turned, 1, tile.places[symbol]) < missing:
                goal.fits_now = points
            if missing_with(tile, &fits, leaf_after(book), 1, tile.places[symbol]) < missing:
                goal.fits_after_turning = points
    if is_sequence(tile) and need.missing < missing:
        i = missing_with(tile, &fits, book.turned, missing - need.missing, helpful_places)
        goal.board_out_of_place = scaled(max(min(i, missing) - need.missing, 0))
    for i in range(3):
        goal.within_with_board[i] = points * (need.missing <= i)
    goal.within_three_with_board = points * (need.missing <= 3)
    goal.missing_with_board = scaled(need.missing)
    goal.points_a_page_with_board = points / (1 + need.missing)
    goal.helpful_symbols = helpful_symbols(need, tables.colours[colour].symbol_count)


cdef void describe_offer_goals(
    const Tables* tables, const Yields* yields, const World* world, int colour, Needs* needs,
    Goals* goals,
) noexcept nogil:
    cdef const Page* page
    cdef const Need* need
    cdef int i, tile
    for i in range(OFFER_SIZE):
        if colour_of(world.offer[i]) == colour:
            page = &tables.pages[world.offer[i]]
            goals.offer_pages += 0.5
            goals.offer_abilities += bulk(&yields.typical[page.front])
            for tile in range(needs.count):
                count_in(&needs.tiles[tile], page.symbol)
    for tile in range(needs.count):
        need = &needs.tiles[tile]
        for i in range(2):
            goals.tiles[tile].within_with_offer[i] = points_of(need.tile) * (need.missing <= i)
        goals.tiles[tile].missing_with_offer = scaled(need.missing)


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
