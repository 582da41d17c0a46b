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
from blindhand.search.rules cimport MAX_SEATS

cdef enum:
    ONE_SLOT = 3  # the unit of Record.slots, so that a hunch can leave less than one
    ANY_SLOT = 255
    SLOTS_AFTER_A_SURE_PASS = 1
    SLOTS_AFTER_A_LIKELY_PASS = 3


cdef struct Record:
    Bits shown[MAX_SEATS]  # cards that the seat was seen to take, and still holds
    Bits all_shown
    # By asking, a seat claims a card of the set. These are the cards that it could be; those
    # that have since been shown elsewhere are not weeded out.
    Bits suspects[MAX_SEATS]
    Bits unread  # the seats from whose passes nobody draws conclusions
    # How many of a seat's unshown cards could be this one: those drawn since it last lacked it.
    uint8_t slots[MAX_SEATS][MAX_CARDS]


cdef inline void clear_record(Record* record, Bits unread) noexcept nogil:
    memset(record, 0, sizeof(Record))
    record.unread = unread
    memset(record.slots, ANY_SLOT, sizeof(record.slots))


cdef inline Bits sets_revealed(const Record* record, int seat) noexcept nogil:
    """The first card of each set that the seat is known to hold."""
    return sets_touched(record.shown[seat] | record.suspects[seat])


cdef inline void observe(Record* record, Event event) noexcept nogil:
    cdef Bits cards
    if event.kind == DRAW:
        add_slot(record.slots[event.seat])
    elif event.kind == LAY:
        cards = cards_of(event.subject)
        record.shown[event.seat] &= ~cards
        record.suspects[event.seat] &= ~cards
        record.all_shown &= ~cards
    else:
        observe_claim(record, event.seat, event.subject)
        if event.kind == HIT:
            observe_hit(record, event.seat, event.target, event.subject)
        else:
            observe_lack(record, event.target, event.subject)
            observe_passes(record, event.seat, event.subject)


cdef inline void add_slot(uint8_t* slots) noexcept nogil:
    cdef int card
    for card in range(MAX_CARDS):
        slots[card] = min(slots[card], <uint8_t>(ANY_SLOT - ONE_SLOT)) + ONE_SLOT


cdef inline void observe_lack(Record* record, int seat, int card) noexcept nogil:
    record.slots[seat][card] = 0
    record.suspects[seat] &= ~bit(card)


cdef inline void observe_claim(Record* record, int seat, int asked) noexcept nogil:
    cdef int card, first = 4 * set_of(asked)
    if not has_bit(sets_revealed(record, seat), first):
        for card in range(first, first + 4):
            record.suspects[seat] |= <Bits>(record.slots[seat][card] != 0) << card
    observe_lack(record, seat, asked)


cdef inline void observe_hit(Record* record, int seat, int target, int card) noexcept nogil:
    if has_bit(record.suspects[target] & ~record.all_shown, card):
        record.suspects[target] &= ~cards_of(set_of(card))
    record.shown[target] &= ~bit(card)
    record.shown[seat] |= bit(card)
    record.all_shown |= bit(card)


cdef inline void observe_passes(Record* record, int seat, int asked) noexcept nogil:
    """A seat probably holds none of a set if it leaves a shown card of it with a rival, or if
    it asks blindly while a rival has claimed the set.
    """
    cdef Bits claims = 0, untouched = ~sets_revealed(record, seat)
    cdef int rival
    if has_bit(record.unread, seat):
        return
    doubt(record.slots[seat], sets_touched(record.all_shown) & untouched, SLOTS_AFTER_A_SURE_PASS)
    for rival in range(MAX_SEATS):
        claims |= record.suspects[rival] if rival != seat else 0
    if not claims & cards_of(set_of(asked)):
        doubt(record.slots[seat], sets_touched(claims) & untouched, SLOTS_AFTER_A_LIKELY_PASS)


cdef inline void doubt(uint8_t* slots, Bits sets, uint8_t most) noexcept nogil:
    cdef int card, first
    while sets:
        first = pop_lowest_bit(&sets)
        for card in range(first, first + 4):
            slots[card] = min(slots[card], most)
