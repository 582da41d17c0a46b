"""Determinization. Nothing that a seat does tells of a secret, so a shuffle is an exact belief."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy

from blindhand.games.books_of_time.kit cimport *
from blindhand.games.books_of_time.world cimport *
from blindhand.search.bits cimport Bits, bit, first_bits, pop_lowest_bit
from blindhand.search.rng cimport random_below, random_word, shuffle


cdef int list_unseen_pages(const Kit* kit, const World* world, PageId* unseen) noexcept nogil:
    cdef uint32_t seen[COLOURS]
    cdef const Player* player
    cdef int i, seat, colour, count = 0
    memcpy(seen, world.discards, sizeof(seen))
    for i in range(OFFER_SIZE):
        add_page(seen, world.offer[i])
    for seat in range(world.seats):
        player = &world.players[seat]
        for i in range(kit.slot_count):
            add_page(seen, player.board[i])
        for i in range(HAND_SIZE):
            add_page(seen, player.hand[i])
        for colour in range(COLOURS):
            for i in range(player.books[colour].size):
                add_page(seen, player.books[colour].leaves[i])
    for i in range(kit.common_count):
        unseen[count] = kit.common[i]
        count += not has_page(seen, kit.common[i])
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


cdef void deal_pages(const Kit* kit, World* world, Rng* rng) noexcept nogil:
    cdef PageId unseen[MAX_PAGES + 1]
    cdef int seat, dealt = 0, count = list_unseen_pages(kit, world, unseen)
    cdef int front = world.deck[world.deck_size - 1] if world.deck_size else UNKNOWN
    shuffle_under(kit.pages, unseen, count, front, rng)
    for seat in range(world.seats):
        if world.players[seat].hand[0] == UNKNOWN:
            memcpy(world.players[seat].hand, unseen + dealt, HAND_SIZE)
            dealt += HAND_SIZE
    memcpy(world.deck, unseen + dealt, world.deck_size)


cdef void deal_chronicle(const Kit* kit, World* world, Rng* rng) noexcept nogil:
    cdef uint8_t unseen[64]
    cdef Bits leaves = first_bits(kit.leaf_count)
    cdef int i, count = 0
    if world.round == CHRONICLE_LEAVES:
        return
    for i in range(world.round):
        leaves &= ~bit(world.chronicle[i])
    while leaves:
        unseen[count] = pop_lowest_bit(&leaves)
        count += 1
    shuffle_under(kit.leaves, unseen, count, world.chronicle[world.round], rng)
    for i in range(world.round, CHRONICLE_LEAVES):
        count -= 1
        world.chronicle[i] = unseen[count]


cdef void deal_secrets(const Kit* kit, World* world, Rng* rng) noexcept nogil:
    deal_pages(kit, world, rng)
    deal_chronicle(kit, world, rng)
    world.shuffler.state = random_word(rng)
