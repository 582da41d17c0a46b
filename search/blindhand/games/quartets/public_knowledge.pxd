# What an attentive spectator remembers, kept up to date through a playout. With it a seat can
# estimate its odds from its own hand alone, and what an ask gives away is part of its value.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from blindhand.games.asking.events cimport DRAW, HIT, LAY, MAX_CARDS, Event
from blindhand.games.quartets.rules cimport cards_of, set_of, sets_touched
from blindhand.search.bits cimport Bits, bit, has_bit, pop_lowest_bit
from blindhand.search.rules cimport MAX_SEATS

cdef enum:
    ONE_SLOT = 3  # the unit of PublicKnowledge.slots, so that a hunch can leave less than one
    ANY_SLOT = 255
    SLOTS_AFTER_A_SURE_PASS = 1
    SLOTS_AFTER_A_LIKELY_PASS = 3


cdef struct PublicKnowledge:
    Bits shown[MAX_SEATS]  # cards that the seat was seen to take, and still holds
    Bits all_shown
    # By asking, a seat claims a card of the set. These are the cards that it could be; those
    # that have since been shown elsewhere are not weeded out.
    Bits suspects[MAX_SEATS]
    Bits unread  # the seats from whose passes nobody draws conclusions
    # How many of a seat's unshown cards could be this one: those drawn since it last lacked it.
    uint8_t slots[MAX_SEATS][MAX_CARDS]


cdef inline void clear_knowledge(PublicKnowledge* knowledge, Bits unread) noexcept nogil:
    memset(knowledge, 0, sizeof(PublicKnowledge))
    knowledge.unread = unread
    memset(knowledge.slots, ANY_SLOT, sizeof(knowledge.slots))


cdef inline Bits sets_revealed(const PublicKnowledge* knowledge, int seat) noexcept nogil:
    """The first card of each set that the seat is known to hold."""
    return sets_touched(knowledge.shown[seat] | knowledge.suspects[seat])


cdef inline void observe(PublicKnowledge* knowledge, Event event) noexcept nogil:
    cdef Bits cards
    if event.kind == DRAW:
        add_slot(knowledge.slots[event.seat])
    elif event.kind == LAY:
        cards = cards_of(event.subject)
        knowledge.shown[event.seat] &= ~cards
        knowledge.suspects[event.seat] &= ~cards
        knowledge.all_shown &= ~cards
    else:
        observe_claim(knowledge, event.seat, event.subject)
        if event.kind == HIT:
            observe_hit(knowledge, event.seat, event.target, event.subject)
        else:
            observe_lack(knowledge, event.target, event.subject)
            observe_passes(knowledge, event.seat, event.subject)


cdef inline void add_slot(uint8_t* slots) noexcept nogil:
    cdef int card
    for card in range(MAX_CARDS):
        slots[card] = min(slots[card], <uint8_t>(ANY_SLOT - ONE_SLOT)) + ONE_SLOT


cdef inline void observe_lack(PublicKnowledge* knowledge, int seat, int card) noexcept nogil:
    knowledge.slots[seat][card] = 0
    knowledge.suspects[seat] &= ~bit(card)


cdef inline void observe_claim(PublicKnowledge* knowledge, int seat, int asked) noexcept nogil:
    cdef int card, first = 4 * set_of(asked)
    if not has_bit(sets_revealed(knowledge, seat), first):
        for card in range(first, first + 4):
            knowledge.suspects[seat] |= <Bits>(knowledge.slots[seat][card] != 0) << card
    observe_lack(knowledge, seat, asked)


cdef inline void observe_hit(
    PublicKnowledge* knowledge, int seat, int target, int card
) noexcept nogil:
    if has_bit(knowledge.suspects[target] & ~knowledge.all_shown, card):
        knowledge.suspects[target] &= ~cards_of(set_of(card))
    knowledge.shown[target] &= ~bit(card)
    knowledge.shown[seat] |= bit(card)
    knowledge.all_shown |= bit(card)


cdef inline void observe_passes(PublicKnowledge* knowledge, int seat, int asked) noexcept nogil:
    """A seat probably holds none of a set if it leaves a shown card of it with a rival, or if
    it asks blindly while a rival has claimed the set.
    """
    cdef Bits claims = 0, untouched = ~sets_revealed(knowledge, seat)
    cdef int rival
    if has_bit(knowledge.unread, seat):
        return
    doubt(
        knowledge.slots[seat],
        sets_touched(knowledge.all_shown) & untouched,
        SLOTS_AFTER_A_SURE_PASS,
    )
    for rival in range(MAX_SEATS):
        claims |= knowledge.suspects[rival] if rival != seat else 0
    if not claims & cards_of(set_of(asked)):
        doubt(knowledge.slots[seat], sets_touched(claims) & untouched, SLOTS_AFTER_A_LIKELY_PASS)


cdef inline void doubt(uint8_t* slots, Bits sets, uint8_t most) noexcept nogil:
    cdef int card, first
    while sets:
        first = pop_lowest_bit(&sets)
        for card in range(first, first + 4):
            slots[card] = min(slots[card], most)
