# How pages move from the deck to the offer and the board.

from libc.stdint cimport uint64_t

from blindhand.games.books_of_time.components.component_tables cimport (
    COLOURS, GAP, MAX_LEAVES, MAX_SLOTS, PageId, Tables,
)
from blindhand.games.books_of_time.rules.world cimport (
    OFFER_SIZE, World, add_page, is_gap, mover_of, pick,
)
from blindhand.search.bits cimport Bits, first_bits, pop_lowest_bit
from blindhand.search.rng cimport shuffle


cdef inline void reshuffle(World* world) noexcept nogil:
    cdef int colour
    cdef Bits pages
    for colour in range(COLOURS):
        pages = world.discards[colour]
        world.discards[colour] = 0
        while pages:
            world.deck[world.deck_size] = colour * MAX_LEAVES + pop_lowest_bit(&pages)
            world.deck_size += 1
    shuffle(&world.shuffler, world.deck, world.deck_size)


cdef inline void follow_script(World* world) noexcept nogil:
    """Brings to the top the page that a frontend says came next."""
    cdef int place, top = world.deck_size - 1
    for place in range(world.deck_size):
        if world.deck[place] == world.script[world.drawn]:
            world.deck[place], world.deck[top] = world.deck[top], world.deck[place]
            return
    world.script_failed = True


cdef inline PageId take_from_deck(World* world) noexcept nogil:
    if world.deck_size == 0:
        reshuffle(world)
        if world.deck_size == 0:
            return GAP
    if world.drawn < world.scripted:
        follow_script(world)
    world.drawn += 1
    world.deck_size -= 1
    return world.deck[world.deck_size]


cdef inline void refill_offer(World* world) noexcept nogil:
    cdef int place, size = world.deck_size
    cdef bint is_empty
    if size < OFFER_SIZE or world.scripted:
        for place in range(OFFER_SIZE):
            if is_gap(world.offer[place]):
                world.offer[place] = take_from_deck(world)
        return
    for place in range(OFFER_SIZE):
        is_empty = is_gap(world.offer[place])
        world.offer[place] = pick(is_empty, world.deck[size - 1], world.offer[place])
        size -= is_empty
    world.drawn += world.deck_size - size
    world.deck_size = size


cdef inline PageId lift(PageId* place) noexcept nogil:
    cdef PageId page = place[0]
    place[0] = GAP
    return page


cdef inline void push_onto_board(const Tables* tables, World* world, PageId page) noexcept nogil:
    """Pages move along as far as the first gap, or off the end."""
    cdef PageId* board = mover_of(world).board
    cdef PageId last = board[tables.slot_count - 1]
    cdef uint64_t slots = 0, gaps, moved
    cdef int slot
    for slot in range(MAX_SLOTS):  # a byte each, so that all move in one shift
        slots |= <uint64_t>board[slot] << 8 * slot
    gaps = (slots + 0x0101010101010101ULL) & 0x8080808080808080ULL  # only GAP carries that far
    gaps &= first_bits(8 * tables.slot_count)
    add_page(world.discards, pick(gaps == 0, last, GAP))
    moved = (gaps ^ (gaps - 1)) & first_bits(8 * tables.slot_count)
    slots = (slots & ~moved) | ((slots << 8 | page) & moved)
    for slot in range(MAX_SLOTS):
        board[slot] = <PageId>(slots >> 8 * slot)
