"""Objectives and final scoring."""

from libc.stdint cimport int64_t

from blindhand.games.books_of_time.components.component_tables cimport (
    COLOURS, GROUPS, MAX_SYMBOLS, NAMED_SYMBOLS, SEQUENCE_WITH_GAPS, Stack,
)
from blindhand.games.books_of_time.rules.world cimport stack_of
from blindhand.search.bits cimport count_bits


cdef int symbols_missing(const uint8_t* symbols, const Tile* tile) noexcept nogil:
    cdef int symbol, group, largest, missing = 0, used = 0
    if tile.kind != GROUPS:
        for symbol in range(MAX_SYMBOLS):
            missing += max(tile.amounts[symbol] - symbols[symbol], 0)
        return missing
    for group in range(MAX_SYMBOLS):  # the largest group takes the commonest symbol, and so on
        if not tile.amounts[group]:
            break
        largest = -1
        for symbol in range(MAX_SYMBOLS):
            if not (used >> symbol) & 1:
                largest = max(largest, symbols[symbol] * MAX_SYMBOLS + symbol)
        used |= 1 << (largest % MAX_SYMBOLS)
        missing += max(tile.amounts[group] - largest // MAX_SYMBOLS, 0)
    return missing


cdef int places_filled(const Tile* tile, const Fits* fits, int places) noexcept nogil:
    cdef unsigned int matches, ahead, unfilled = ~0u
    cdef int first, leaf, longest = 0
    if tile.kind == SEQUENCE_WITH_GAPS:
        # The longest common subsequence, a bit a place (Crochemore and others, 2001).
        for leaf in range(fits.size):
            matches = unfilled & fits.places[leaf] & places
            unfilled = (unfilled + matches) | (unfilled - matches)
        return count_bits(~unfilled)
    # Pages can be added but never removed, so only an unbroken run of leaves can be built on.
    for first in range(fits.size):
        ahead = places
        leaf = first
        while leaf < fits.size:
            matches = ahead & fits.places[leaf]
            if not matches:
                break
            ahead &= ~(matches ^ (matches - 1))
            leaf += 1
        longest = max(longest, leaf - first)
    return longest


cdef int pages_missing(const Tables* tables, const Book* book, const Tile* tile) noexcept nogil:
    cdef Fits fits
    if tile.kind == NAMED_SYMBOLS or tile.kind == GROUPS:
        return symbols_missing(book.symbols, tile)
    find_fits(tables, book, tile, &fits)
    return tile.size - places_filled(tile, &fits, all_places(tile))


cdef Score final_score(const Tables* tables, const Player* player) noexcept nogil:
    cdef Score score
    cdef int colour
    cdef const Book* book
    cdef const Stack* stack
    score.points = player.points
    score.objectives = score.tracks = score.tiles_met = 0
    for colour in range(COLOURS):
        book = &player.books[colour]
        stack = stack_of(tables, player, colour)
        if book.tiles_gone < stack.tile_count:
            if pages_missing(tables, book, &stack.tiles[book.tiles_gone]) == 0:
                score.objectives += stack.tiles[book.tiles_gone].points
                score.tiles_met |= 1 << colour
        score.tracks += track_points(tables, book, colour)
    score.leftovers = (player.pens + player.paper + player.files) // TOKENS_A_POINT
    score.total = score.points + score.objectives + score.tracks + score.leftovers
    return score


cdef int find_winners(const Tables* tables, const World* world, int* totals) noexcept nogil:
    cdef int seat, winners = 0
    cdef int64_t standing, best = -1
    for seat in range(world.seats):
        totals[seat] = final_score(tables, &world.players[seat]).total
        standing = <int64_t>totals[seat] << 32 | world.players[seat].files
        if standing > best:
            best, winners = standing, 0
        if standing == best:
            winners |= 1 << seat
    return winners
