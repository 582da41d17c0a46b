# Where every card is, in Quartets or Go Fish: one bit a card, numbered as in events.pxd.
#
# Several sets at once are written as the first card of each, and faces likewise.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from blindhand.games.asking.rules.events cimport MAX_CARDS, Shape
from blindhand.games.asking.rules.house_rules cimport HouseRules
from blindhand.search.bits cimport Bits, bit, count_bits, first_bits, isolate_nth_bit, lowest_bit
from blindhand.search.rng cimport scale_below
from blindhand.search.rules cimport MAX_SEATS


cdef struct Masks:  # for working on all sets at once, whatever their size
    Bits set, face  # the cards of the first
    Bits sets, faces  # all of them
    Bits lasts  # the last card of each set
    int last  # its place in the set
    int face_shift  # a face is a card's number shifted right by this


cdef struct Table:
    Bits hands[MAX_SEATS]
    Bits deck
    Bits unlaid  # the cards in the hands and the deck
    Bits in_play  # the seats that hold cards
    uint64_t order  # picks each card as it is drawn, so copies of a table draw the same cards
    int players
    int to_move
    int deck_size
    bint is_stacked  # `stack` gives the draws, in place of `order`
    bint spares_last_book  # a book made by the deal's very last card is not replaced
    uint8_t books[MAX_SEATS]  # how many each seat has laid
    Bits laid[MAX_SEATS]  # their cards
    Shape shape
    Masks masks
    HouseRules rules
    uint8_t stack[MAX_CARDS]  # the top card is last


cdef inline Masks masks_of(const Shape* shape) noexcept nogil:
    """A face has one copy, or four."""
    cdef Masks masks
    cdef Bits cards = first_bits(shape.faces * shape.copies)
    masks.set, masks.face = first_bits(shape.set_size), first_bits(shape.copies)
    masks.sets, masks.faces = cards // masks.set, cards // masks.face
    masks.last, masks.face_shift = shape.set_size - 1, lowest_bit(shape.copies)
    masks.lasts = masks.sets << masks.last
    return masks


cdef inline Bits sets_touched(const Masks* masks, Bits cards) noexcept nogil:
    """The sets that have a card among these. Any but the last carries into the last's place."""
    cdef Bits others = masks.lasts - masks.sets
    return (((cards & others) + others | cards) & masks.lasts) >> masks.last


cdef inline Bits sets_completed(const Masks* masks, Bits cards) noexcept nogil:
    """The sets that have every card among these."""
    return ((cards & ~masks.lasts) + masks.sets & cards & masks.lasts) >> masks.last


cdef inline Bits whole_sets(const Masks* masks, Bits sets) noexcept nogil:
    """All their cards."""
    return sets * masks.set


cdef inline uint64_t count_copies(const Masks* masks, Bits cards) noexcept nogil:
    """Where a face has four: in each face's bits, how many of them are among these."""
    cards -= cards >> 1 & 5 * masks.faces
    return (cards & 3 * masks.faces) + (cards >> 2 & 3 * masks.faces)


cdef inline Bits pick(Bits bits, uint32_t noise) noexcept nogil:
    """One of the bits, or none if there are none."""
    return isolate_nth_bit(bits, scale_below(noise, count_bits(bits)))


cdef inline uint64_t churn(uint64_t noise) noexcept nogil:
    """The next number of a linear congruential stream. Its low bits are weak, and go unused."""
    return noise * 0xD1342543DE82EF95ULL + 1


cdef inline Bits draw(Table* table, int seat) noexcept nogil:
    """Gives the card."""
    cdef Bits card
    table.deck_size -= 1
    if table.is_stacked:
        card = bit(table.stack[table.deck_size])
    else:
        card = pick(table.deck, table.order >> 32)
        table.order = churn(table.order)
    table.deck ^= card
    table.hands[seat] |= card
    table.in_play |= bit(seat)
    return card


cdef inline void stack_deck(Table* table) noexcept nogil:
    """Writes out the order in which the cards would have been drawn."""
    cdef Bits card, deck = table.deck
    cdef int place
    if table.is_stacked:
        return
    for place in range(table.deck_size - 1, -1, -1):
        card = pick(deck, table.order >> 32)
        table.order, table.stack[place] = churn(table.order), lowest_bit(card)
        deck ^= card
    table.is_stacked = True
