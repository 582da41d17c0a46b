"""Determinization. Nothing that a seat does tells of a secret, so a shuffle is an exact belief."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from blindhand.games.books_of_time.components.component_tables cimport (
    CHRONICLE_LEAVES, COLOURS, HAND_SIZE, MAX_CHRONICLE, MAX_PAGES, UNKNOWN, Page, PageId,
)
from blindhand.games.books_of_time.rules.world cimport OFFER_SIZE, Player, add_page, has_page
from blindhand.search.bits cimport Bits, bit, first_bits, pop_lowest_bit
from blindhand.search.rng cimport random_below, random_word, shuffle


cdef int list_unseen_pages(const Tables* tables, const World* world, PageId* unseen) noexcept nogil:
    cdef uint32_t seen[COLOURS]
    cdef const Player* player
    cdef int i, seat, colour, count = 0
    memcpy(seen, world.discards, sizeof(seen))
    for i in range(OFFER_SIZE):
        add_page(seen, world.offer[i])
    for seat in range(world.seats):
        player = &world.players[seat]
        for i in range(tables.slot_count):
            add_page(seen, player.board[i])
        for i in range(HAND_SIZE):
            add_page(seen, player.hand[i])
        for colour in range(COLOURS):
            for i in range(player.books[colour].size):
                add_page(seen, player.books[colour].leaves[i])
    for i in range(tables.common_count):
        unseen[count] = tables.common[i]
        count += not has_page(seen, tables.common[i])
    return count


cdef void shuffle_under(
    const Page* pages, uint8_t* items, int count, int front, Rng* rng
) noexcept nogil:
    """Shuffles so that the last item has this front, unless it is UNKNOWN."""
    cdef uint8_t places[MAX_PAGES + 1]
    cdef int i, matches = 0
    for i in range(count):
        places[matches] = i
        matches += pages[items[i]].same_front == front
    if matches:
        i = places[random_below(rng, matches)]
        count -= 1
        items[i], items[count] = items[count], items[i]
    shuffle(rng, items, count)


cdef void deal_pages(const Tables* tables, World* world, Rng* rng) noexcept nogil:
    cdef PageId unseen[MAX_PAGES + 1]
    cdef int seat, dealt = 0, count = list_unseen_pages(tables, world, unseen)
    cdef int front = world.deck[world.deck_size - 1] if world.deck_size else UNKNOWN
    shuffle_under(tables.pages, unseen, count, front, rng)
    for seat in range(world.seats):
        if world.players[seat].hand[0] == UNKNOWN:
            memcpy(world.players[seat].hand, unseen + dealt, HAND_SIZE)
            dealt += HAND_SIZE
    memcpy(world.deck, unseen + dealt, world.deck_size)


cdef void deal_chronicle(const Tables* tables, World* world, Rng* rng) noexcept nogil:
    cdef uint8_t unseen[MAX_CHRONICLE]
    cdef Bits leaves = first_bits(tables.leaf_count)
    cdef int i, count = 0
    if world.round == CHRONICLE_LEAVES:
        return
    for i in range(world.round):
        leaves &= ~bit(world.chronicle[i])
    while leaves:
        unseen[count] = pop_lowest_bit(&leaves)
        count += 1
    shuffle_under(tables.leaves, unseen, count, world.chronicle[world.round], rng)
    for i in range(world.round, CHRONICLE_LEAVES):
        count -= 1
        world.chronicle[i] = unseen[count]


cdef void determinize(const Tables* tables, World* world, Rng* rng) noexcept nogil:
    deal_pages(tables, world, rng)
    deal_chronicle(tables, world, rng)
    world.shuffler.state = random_word(rng)
