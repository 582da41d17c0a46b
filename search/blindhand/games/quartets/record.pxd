# What an attentive spectator remembers, kept up to date through a playout. With it a seat can
# estimate its odds from its own hand alone, and what an ask gives away is part of its value.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from blindhand.games.quartets.rules cimport (
    DRAW,
    HIT,
    LAY,
    MAX_CARDS,
    Event,
    cards_of,
    set_of,
    sets_touched,
)
from blindhand.search.bits cimport Bits, bit, has_bit, pop_lowest_bit
from blindhand.search.model cimport MAX_SEATS

cdef enum:
    ONE_SLOT = 3  # the unit of Record.slots, so that a hunch can leave less than one
    ANY_SLOT = 255
    SLOTS_AFTER_A_PASS = 1


cdef struct Record:
    Bits shown[MAX_SEATS]  # cards that the seat was seen to take, and still holds
    Bits all_shown
    Bits claimed[MAX_SEATS]  # the first card of each set of which it holds an unshown card
    # How many of a seat's unshown cards could be this one: those drawn since it last lacked it.
    uint8_t slots[MAX_SEATS][MAX_CARDS]


cdef inline void clear_record(Record* record) noexcept nogil:
    memset(record, 0, sizeof(Record))
    memset(record.slots, ANY_SLOT, sizeof(record.slots))


cdef inline void observe(Record* record, Event event) noexcept nogil:
    cdef Bits cards
    if event.kind == DRAW:
        add_slot(record.slots[event.seat])
    elif event.kind == LAY:
        cards = cards_of(event.subject)
        record.shown[event.seat] &= ~cards
        record.claimed[event.seat] &= ~cards
        record.all_shown &= ~cards
    else:
        observe_ask(record, event.seat, event.target, event.subject, event.kind == HIT)


cdef inline void add_slot(uint8_t* slots) noexcept nogil:
    cdef int card
    for card in range(MAX_CARDS):
        slots[card] = min(slots[card], <uint8_t>(ANY_SLOT - ONE_SLOT)) + ONE_SLOT


cdef inline void observe_ask(
    Record* record, int seat, int target, int card, bint hit
) noexcept nogil:
    cdef Bits cards = cards_of(set_of(card))
    if not record.shown[seat] & cards:
        record.claimed[seat] |= sets_touched(cards)
    record.slots[seat][card] = 0
    if hit:
        if not has_bit(record.all_shown, card):
            record.claimed[target] &= ~cards
        record.shown[target] &= ~bit(card)
        record.shown[seat] |= bit(card)
        record.all_shown |= bit(card)
    else:
        record.slots[target][card] = 0
        observe_passes(record, seat)


cdef inline void observe_passes(Record* record, int seat) noexcept nogil:
    """A seat that leaves a shown card with a rival probably holds none of that set."""
    cdef Bits held = sets_touched(record.shown[seat]) | record.claimed[seat]
    cdef Bits passed = sets_touched(record.all_shown) & ~held
    cdef uint8_t* slots
    cdef int k
    while passed:
        slots = &record.slots[seat][pop_lowest_bit(&passed)]
        for k in range(4):
            slots[k] = min(slots[k], <uint8_t>SLOTS_AFTER_A_PASS)
