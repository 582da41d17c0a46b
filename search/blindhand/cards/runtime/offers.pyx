"""Gathers the moves that the rules offer, in the workspace."""

from blindhand.cards.runtime.world cimport (
    MAX_MOVES, RAISED, TOO_MANY_MOVES, Offer, Workspace, fail, no_cards, pop_card, put
)
from blindhand.search.bits cimport Bits, bit, count_bits


cdef inline int64_t add_offer(World* world, int code, Bits bits, const Cards* cards) noexcept nogil:
    cdef Workspace* space = world.workspace
    cdef Offer* made = space.offers + space.offers_made
    space.moves += count_bits(bits)
    if space.moves > MAX_MOVES or not world.is_read_only:
        return fail(world, TOO_MANY_MOVES if world.is_read_only else RAISED)
    space.offers_made += 1
    made.first.code, made.move, made.bits = code, code, bits
    if cards != NULL:
        made.first.cards = cards[0]
    return 0


cdef inline int64_t offer_bits(World* world, int code, Bits bits) noexcept nogil:
    """Moves join the offer that has room for them, so that none is listed twice."""
    cdef Workspace* space = world.workspace
    cdef Offer* made = space.offers + space.offers_made
    while made != space.offers:
        made -= 1
        if made.first.code == code:
            space.moves += count_bits(bits & ~made.bits)
            made.bits |= bits
            return fail(world, TOO_MANY_MOVES) if space.moves > MAX_MOVES else 0
    return add_offer(world, code, bits, NULL)


cdef int64_t offer(World* world, int64_t code, const Cards* cards) noexcept nogil:
    """`cards` is NULL unless the move takes several."""
    if cards != NULL:
        return add_offer(world, code, 1, cards)
    return offer_bits(world, code & ~63, bit(code & 63))


cdef int64_t offer_each(World* world, int64_t code, const Cards* cards) noexcept nogil:
    """Offers a move with each of some cards as its last argument."""
    cdef Cards left, kinds
    cdef int word, card
    if world.deck.has_copies:
        left, kinds, cards = cards[0], no_cards(), &kinds
        card = pop_card(&left)
        while card >= 0:
            put(&kinds, world.deck.kind[card])
            card = pop_card(&left)
    for word in range(world.deck.words):
        if cards.words[word] and offer_bits(world, code + 64 * word, cards.words[word]):
            return -1
    return 0
