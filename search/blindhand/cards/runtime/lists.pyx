"""Makes the lists of compiled rules. lists.pxd describes them."""

from libc.string cimport memcpy

from blindhand.cards.runtime.world cimport (
    EXACT, LIST_BYTES, NONE, RAISED, TOO_MANY_LISTS, Workspace, count_cards, fail, first_card,
    no_cards, nth_card, order_of, pop_card, put,
)


cdef inline void* reserve(World* world, int64_t size) noexcept nogil:
    cdef Workspace* space = world.workspace
    size = (size + 7) & ~7
    space.list_bytes += size
    if space.list_bytes > LIST_BYTES:
        fail(world, TOO_MANY_LISTS)
        return NULL
    return <char*>space.lists + space.list_bytes - size


cdef List* new_list(World* world) noexcept nogil:
    cdef List* made = <List*>reserve(world, sizeof(List))
    if made != NULL:
        made[0] = List(0, 0, NULL)
    return made


cdef char* extend(World* world, List* items, int64_t item_bytes) noexcept nogil:
    """Gives the place for one more item. A constant has no room, and may not be changed."""
    cdef char* moved
    if items.room < items.size:
        fail(world, RAISED)
        return NULL
    if items.size == items.room:
        items.room = max(2 * items.room, 8)
        moved = <char*>reserve(world, items.room * item_bytes)
        if moved == NULL:
            return NULL
        if items.size:
            memcpy(moved, items.items, items.size * item_bytes)
        items.items = moved
    items.size += 1
    return items.items + (items.size - 1) * item_bytes


cdef List* list_pile(World* world, const Pile* pile) noexcept nogil:
    cdef Cards left = pile.cards
    cdef int place, count = pile.size if pile.order else count_cards(left)
    cdef List* cards = new_list(world)
    cdef int64_t* items = <int64_t*>reserve(world, 8 * count)
    if items == NULL:
        return NULL
    for place in range(count):
        items[place] = order_of(world, pile)[place] + EXACT if pile.order else pop_card(&left)
    cards[0] = List(count, count, <char*>items)
    return cards


cdef int64_t card_at(World* world, const Pile* pile, int64_t place) noexcept nogil:
    """Gives -1 if there is no such place. As in a list, -1 is the last."""
    cdef int count = pile.size if pile.order else count_cards(pile.cards)
    place += count if place < 0 else 0
    if not 0 <= place < count:
        return -1
    return order_of(world, pile)[place] + EXACT if pile.order else nth_card(&pile.cards, place)


cdef List* list_subsets(
    World* world, const Cards* cards, int64_t size, int64_t item_bytes
) noexcept nogil:
    """Lists them in the order of their bits. `size` is NONE for all but the empty one."""
    cdef List* subsets = new_list(world)
    if subsets == NULL or add_subsets(world, subsets, cards[0], no_cards(), size, item_bytes):
        return NULL
    return subsets


cdef int add_subsets(
    World* world, List* subsets, Cards rest, Cards chosen, int64_t size, int item_bytes
) noexcept nogil:
    """Adds each way to complete `chosen` with `size` more of the lower cards in `rest`."""
    cdef Cards lower = no_cards(), more
    cdef char* place
    if size == 0 or size == NONE and first_card(chosen) >= 0:
        place = extend(world, subsets, item_bytes)
        if place == NULL:
            return -1
        memcpy(place, &chosen, item_bytes)
    cdef int count = 0, card = pop_card(&rest)
    while card >= 0 and (size > 0 or size == NONE):
        more, count = chosen, count + 1
        put(&more, card)
        if (
            count >= size
            and add_subsets(world, subsets, lower, more, size - (size != NONE), item_bytes)
        ):
            return -1
        put(&lower, card)
        card = pop_card(&rest)
    return 0
