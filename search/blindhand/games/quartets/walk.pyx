"""Sampling deals. The method is described in walk.pxd."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t

from blindhand.games.quartets.clues cimport Clauses, is_met
from blindhand.games.quartets.rules cimport set_of, sets_touched
from blindhand.search.bits cimport (
    bit,
    count_bits,
    has_bit,
    isolate_nth_bit,
    lowest_bit,
    pop_lowest_bit,
)
from blindhand.search.rules cimport MAX_SEATS
from blindhand.search.rng cimport random_fraction, random_word, scale_below, seeded, shuffle

# To forget the first deal. Late in a game, where a card lies is still correlated by 0.01 after
# 32 sweeps with two players, and by 0.14 with eight.
cdef int FIRST_SWEEPS_A_PLAYER = 16


cdef struct Proposal:
    Bits cards
    Bits place_of[MAX_CARDS]  # for those cards only


@cython.final
cdef class Walk:
    def __init__(self, Clues clues not None, bytes first_deal):
        cdef int place, card, seat
        if len(first_deal) != clues.place_count:
            raise ValueError("the deal is not for these clues")
        self.clues = clues
        for place, card in enumerate(first_deal):
            self.first.card_in[place] = card
            self.first.place_of[card] = bit(place)
            self.holder_of[place] = MAX_SEATS
            for seat in range(clues.players):
                if has_bit(clues.places_of[seat], place):
                    self.holder_of[place] = seat
            # The order in which known hands were drawn has no bearing on the others.
            if not has_bit(clues.open_places, place) and clues.allowed[card] != bit(place):
                self.movable[self.movable_count] = card
                self.movable_count += 1
        for card in range(0, MAX_CARDS, 4):
            self.first.weights[set_of(card)] = weigh(
                &clues.clauses[set_of(card)], &self.first.place_of[card]
            )

    cdef void start(self, Deal* deal, Rng* rng) noexcept nogil:
        deal[0] = self.first
        for _ in range(FIRST_SWEEPS_A_PLAYER * self.clues.players):
            self.sweep(deal, rng)

    cdef void sweep(self, Deal* deal, Rng* rng) noexcept nogil:
        """About a step a card. An odd step at random keeps tiny walks from going round in time."""
        cdef Rng own = rng[0]
        if self.movable_count:
            for _ in range(self.movable_count + (random_word(&own) & 1)):
                self.step(deal, &own)
        rng[0] = own

    cdef inline void step(self, Deal* deal, Rng* rng) noexcept nogil:
        cdef Proposal proposal
        cdef uint64_t noise
        proposal.cards = 0
        while True:
            noise = random_word(rng)
            if not add_rotation(
                &proposal, deal, self.clues.allowed,
                self.movable[scale_below(noise >> 32, self.movable_count)], rng,
            ):
                return
            if noise & 15:
                break
        accept_or_reject(&proposal, deal, self.clues.clauses, rng)

    cdef void lay_out(self, const Deal* deal, Table* table, Rng* rng) noexcept nogil:
        """Fills in the hands and the deck as they would be now."""
        cdef Bits cards = self.clues.unshown
        cdef Bits zones[MAX_SEATS + 1]
        cdef int seat, card, depth
        for seat in range(MAX_SEATS):
            zones[seat] = self.clues.shown[seat]
        zones[MAX_SEATS] = 0
        while cards:
            card = pop_lowest_bit(&cards)
            zones[self.holder(deal, card)] |= bit(card)
        for seat in range(MAX_SEATS):
            table.hands[seat] = zones[seat]
        for depth in range(table.deck_size):
            table.deck[depth] = pop_lowest_bit(&zones[MAX_SEATS])
        shuffle(rng, table.deck, table.deck_size)

    cdef inline int holder(self, const Deal* deal, int card) noexcept nogil:
        """The seat that was dealt or drew a card, or MAX_SEATS if it is in the deck."""
        return self.holder_of[lowest_bit(deal.place_of[card])]

    def deals(self, int count, uint64_t seed):
        """Samples as the search does. Each deal is the card in each place."""
        cdef Rng rng = seeded(seed)
        cdef Deal deal
        self.start(&deal, &rng)
        deals = []
        for _ in range(count):
            self.sweep(&deal, &rng)
            deals.append((<char*>deal.card_in)[:self.clues.place_count])
        return deals


cdef inline bint add_rotation(
    Proposal* proposal, const Deal* deal, const Bits* allowed, int card, Rng* rng
) noexcept nogil:
    """Each card takes a random allowed place, and the last one put out takes the first's."""
    cdef Bits place, vacated = deal.place_of[card]
    cdef uint64_t noise = 0
    while not noise & 3:
        if has_bit(proposal.cards, card):
            return False
        noise = random_word(rng)
        place = isolate_nth_bit(
            allowed[card], scale_below(<uint32_t>(noise >> 32), count_bits(allowed[card]))
        )
        proposal.cards |= bit(card)
        proposal.place_of[card] = place
        card = deal.card_in[lowest_bit(place)]
    if has_bit(proposal.cards, card) or not allowed[card] & vacated:
        return False
    proposal.cards |= bit(card)
    proposal.place_of[card] = vacated
    return True


cdef inline void accept_or_reject(
    Proposal* proposal, Deal* deal, const Clauses* clauses, Rng* rng
) noexcept nogil:
    cdef float weights[MAX_SETS]
    cdef double before = 1, after = 1
    cdef int card_set, card
    cdef Bits cards = sets_touched(proposal.cards)
    exchange(proposal, deal)
    while cards:
        card_set = set_of(pop_lowest_bit(&cards))
        weights[card_set] = weigh(&clauses[card_set], &deal.place_of[4 * card_set])
        before *= deal.weights[card_set]
        after *= weights[card_set]
    if after < before and after <= before * random_fraction(rng):
        exchange(proposal, deal)
        return
    cards = proposal.cards
    while cards:
        card = pop_lowest_bit(&cards)
        deal.card_in[lowest_bit(deal.place_of[card])] = card
        deal.weights[set_of(card)] = weights[set_of(card)]


cdef inline void exchange(Proposal* proposal, Deal* deal) noexcept nogil:
    """Moves the cards to their proposed places, or back if it is called again."""
    cdef Bits cards = proposal.cards
    cdef int card
    while cards:
        card = pop_lowest_bit(&cards)
        deal.place_of[card], proposal.place_of[card] = proposal.place_of[card], deal.place_of[card]


cdef inline float weigh(const Clauses* clauses, const Bits* places) noexcept nogil:
    cdef float weight = 1
    cdef int i
    for i in range(clauses.count):
        if is_met(&clauses.items[i], places):
            weight *= clauses.items[i].if_met
        else:
            weight *= clauses.items[i].if_unmet
    return weight
