"""Hunches from the sure asks that a player passed up. See hunches.pxd."""

cimport cython
from libc.math cimport powf
from libc.string cimport memset

from blindhand.games.asking.events cimport (
    HIT,
    LAY,
    MISS,
    Event,
    cards_of_set,
    events_of,
    is_ask,
    is_draw,
    length_of,
    set_of_face,
)
from blindhand.games.asking.facts cimport Facts
from blindhand.search.bits cimport bit, count_bits, first_bits, has_bit, pop_lowest_bit

# Before any evidence, a player is taken to pass up a sure card this often, in this many turns.
cdef float PRIOR_LAPSES = 0.3
cdef float PRIOR_TURNS = 2
cdef float CLAIM_PASS_STRENGTH = 0.5  # as a power of a sure card's weight
cdef float LEAST_LIKELIHOOD = 0.02


@cython.final
cdef class Hunches:
    pass


def passed_up_ranks(Facts facts not None, float doubt):
    """A card is `doubt` times as likely at a place for each sure ask that its owner passed up."""
    cdef Hunches hunches = Hunches.__new__(Hunches)
    cdef Bits held[MAX_SEATS]  # the sets that each seat is known to hold
    cdef Bits counted[MAX_SEATS][MAX_SETS]  # the places whose share of a set has been told
    cdef Bits so_far, passed_up, open_sets = 0
    cdef int index, card_set, other, next_place = facts.dealt_count
    cdef Event event
    memset(held, 0, sizeof(held))
    memset(counted, 0, sizeof(counted))
    for index in range(length_of(facts.log) if doubt < 1 else 0):
        event, so_far = events_of(facts.log)[index], first_bits(next_place)
        next_place += is_draw(event)
        if event.kind == LAY:
            open_sets &= ~bit(event.subject)
        elif is_ask(event):
            card_set = set_of_face(&facts.shape, event.subject)
            held[event.seat] |= bit(card_set)
            passed_up = 0 if has_bit(held[event.target], card_set) else open_sets
            passed_up &= ~held[event.seat]
            while passed_up:
                other = pop_lowest_bit(&passed_up)
                discount(
                    hunches, other,
                    facts.places_of[event.seat] & so_far & ~counted[event.seat][other], doubt,
                )
            held[event.target] &= ~bit(card_set)
            counted[event.target][card_set] = so_far
            open_sets |= bit(card_set)
    return hunches


cdef void discount(Hunches hunches, int card_set, Bits places, float factor) noexcept:
    cdef float* likelihood = hunches.likelihood[card_set]
    cdef int place
    while places:
        place = pop_lowest_bit(&places)
        if not has_bit(hunches.doubted[card_set], place):
            hunches.doubted[card_set] |= bit(place)
            likelihood[place] = 1
        likelihood[place] = max(LEAST_LIKELIHOOD, likelihood[place] * factor)


def passed_up_cards(Facts facts not None):
    """A player who ends a turn without taking a card that everyone has seen probably holds none
    of its set, and so, less probably, does one who asks blindly while a rival has claimed the
    set. How probably depends on how often it has been caught passing up a sure card.
    """
    cdef PassReader reader = PassReader(facts)
    cdef int index
    for index in range(length_of(facts.log)):
        reader.read(events_of(facts.log)[index])
    return reader.finish()


@cython.final
cdef class PassReader:
    cdef Facts facts
    cdef Hunches hunches  # until the end, each bound's `if_unmet` is its strength
    cdef int next_place
    cdef Bits shown[MAX_SEATS]  # the cards that each seat was seen to take, and holds
    cdef Bits shown_sets[MAX_SEATS]  # and their sets
    cdef Bits claimed[MAX_SEATS]  # the sets of which each seat is known to hold an unshown card
    cdef int gains[MAX_SEATS][MAX_SETS]
    cdef int lapses[MAX_SEATS]
    cdef int sure_takes[MAX_SEATS]

    def __init__(self, Facts facts):
        self.facts, self.next_place = facts, facts.dealt_count
        self.hunches = Hunches.__new__(Hunches)

    cdef void read(self, Event event) noexcept:
        cdef int card_set = set_of_face(&self.facts.shape, event.subject)
        self.next_place += is_draw(event)
        if event.kind == LAY:
            self.move(event.seat, event.subject, 0, -event.count)
        elif is_ask(event):
            self.claimed[event.seat] |= bit(card_set) & ~self.shown_sets[event.seat]
        if event.kind == MISS:
            self.note_passes(event.seat, card_set)
        elif event.kind == HIT:
            if has_bit(self.shown[event.target], event.subject):
                self.sure_takes[event.seat] += 1
            else:
                self.claimed[event.target] &= ~bit(card_set)
            self.move(event.target, card_set, self.shown[event.target] & ~bit(event.subject), -1)
            self.move(event.seat, card_set, self.shown[event.seat] | bit(event.subject), 1)

    cdef void move(self, int seat, int card_set, Bits shown, int gain) noexcept:
        """`shown` has the seat's shown cards of the set from now on."""
        cdef Bits cards = cards_of_set(&self.facts.shape, card_set)
        self.gains[seat][card_set] += gain
        self.shown[seat] = self.shown[seat] & ~cards | shown & cards
        self.shown_sets[seat] &= ~bit(card_set)
        self.shown_sets[seat] |= bit(card_set) if shown & cards else 0

    cdef void note_passes(self, int seat, int asked_set) noexcept:
        cdef Bits on_offer = 0, claims = 0, held = self.claimed[seat] | self.shown_sets[seat]
        cdef int other
        for other in range(self.facts.players):
            if other != seat:
                on_offer |= self.shown_sets[other]
                claims |= self.claimed[other]
        self.lapses[seat] += on_offer & held != 0
        if not has_bit(claims, asked_set):
            self.suspect_none(seat, claims & ~held, CLAIM_PASS_STRENGTH)
        self.suspect_none(seat, on_offer & ~held, 1)

    cdef void suspect_none(self, int seat, Bits sets, float strength) noexcept:
        cdef Bits places = self.facts.places_of[seat] & first_bits(self.next_place)
        cdef int card_set, size
        while sets:
            card_set = pop_lowest_bit(&sets)
            size = count_bits(self.facts.cards & cards_of_set(&self.facts.shape, card_set))
            self.hunches.bounds[card_set][seat] = Bound(
                ~places, size + self.gains[seat][card_set], strength
            )

    cdef Hunches finish(self):
        cdef int seat, card_set, turns
        cdef float lapse_rate
        cdef Bound* bound
        for seat in range(self.facts.players):
            turns = self.lapses[seat] + self.sure_takes[seat]
            lapse_rate = (self.lapses[seat] + PRIOR_LAPSES) / (turns + PRIOR_TURNS)
            for card_set in range(self.facts.shape.sets):
                bound = &self.hunches.bounds[card_set][seat]
                bound.if_unmet = powf(lapse_rate, bound.if_unmet)
        return self.hunches
