"""Sampling deals. The method is described in deal_sampler.pxd."""

cimport cython
from libc.math cimport fmax, fmin
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from blindhand.games.asking.constraints cimport is_settled, straddles
from blindhand.games.asking.events cimport cards_of_face, cards_of_set
from blindhand.search.bits cimport (
    bit,
    count_bits,
    first_bits,
    has_bit,
    isolate_nth_bit,
    lowest_bit,
    pop_lowest_bit,
)
from blindhand.search.rng cimport random_fraction, random_word, scale_below, seeded, shuffle

# To forget the first deal. Late in a game, where a card lies is still correlated by 0.01 after
# 32 sweeps with two players, and by 0.14 with eight.
cdef int FIRST_SWEEPS_A_PLAYER = 16
cdef int TRIES_AT_DEALING = 8
cdef double MOST_TILT = 1000  # only the rules rule a deal out

cdef enum:
    SWAPS_A_ROTATION = 8


cdef struct Proposal:
    Bits cards
    Bits places
    Bits place_of[MAX_CARDS]  # for those cards only


@cython.final
cdef class DealSampler:
    def __init__(self, Constraints constraints not None, bytes first_deal):
        cdef Facts facts = constraints.facts
        cdef int place, card, seat
        if len(first_deal) != facts.place_count:
            raise ValueError("the deal is not for these constraints")
        self.facts = facts
        self.constraints, self.is_fresh = constraints, not facts.log
        memcpy(self.allowed, constraints.allowed, sizeof(self.allowed))
        for place, card in enumerate(first_deal):
            for seat in range(ZONES):
                self.tilt[card][seat] = 1
            self.set_of[card] = card // facts.shape.set_size
            self.first.card_in[place], self.first.place_of[card] = card, bit(place)
            self.first.places[self.set_of[card]] |= bit(place)
            self.zone_of[place] = DECK
            for seat in range(facts.players):
                if has_bit(facts.places_of[seat], place):
                    self.zone_of[place] = seat
            self.undrawn |= bit(place) if self.zone_of[place] == DECK else 0
        cdef Bits circles[MAX_CARDS]
        drop_unreachable_places(self, circles)
        copy_open_bounds(self, constraints)
        find_movable_cards(self, circles)
        follow_handovers(self)

    def tilted(self, factors):
        """Another, in which a deal weighs `factors[seat][face]` more for each such card that the
        seat was dealt or drew, unless it is certain to have.
        """
        cdef bytes deal = (<char*>self.first.card_in)[:self.facts.place_count]
        cdef DealSampler other = DealSampler(self.constraints, deal)
        cdef int seat, card, copies = self.facts.shape.copies
        cdef double factor
        for seat in range(self.facts.players):
            by_face = factors[seat]
            for card in deal:
                factor = by_face[card // copies]
                if factor != 1 and has_bit(self.unseen, card):
                    other.tilt[card][seat] = fmin(fmax(factor, 1 / MOST_TILT), MOST_TILT)
                    other.is_fresh = False
        return other

    cdef void start(self, Deal* deal, Rng* rng) noexcept nogil:
        deal[0] = self.first
        for _ in range(FIRST_SWEEPS_A_PLAYER * self.facts.players // steps_a_card(self)):
            sweep(self, deal, rng)

    cdef void sample(self, Deal* deal, Bits* zones, Rng* rng) noexcept nogil:
        cdef Bits moved, cards = self.unseen
        cdef int card, i
        if self.is_fresh and deal_afresh(self, zones, rng):
            return
        sweep(self, deal, rng)
        memcpy(zones, self.certain, sizeof(self.certain))
        while cards:
            card = pop_lowest_bit(&cards)
            zones[self.zone_of[lowest_bit(deal.place_of[card])]] |= bit(card)
        for i in range(self.handover_count):
            moved = zones[self.handovers[i].source] & self.handovers[i].cards
            moved &= -moved
            zones[self.handovers[i].source] ^= moved
            zones[self.handovers[i].destination] |= moved

    def holding_chances(self, int worlds, uint64_t seed):
        """For each face, the share of sampled worlds with it in each hand, then in the deck."""
        cdef int counts[MAX_CARDS][ZONES]
        cdef Bits zones[ZONES]
        cdef Rng rng = seeded(seed)
        cdef Deal deal
        cdef int zone, face, copies = self.facts.shape.copies
        with nogil:
            memset(counts, 0, sizeof(counts))
            self.start(&deal, &rng)
            for _ in range(worlds):
                self.sample(&deal, zones, &rng)
                for zone in range(LAID):
                    while zones[zone]:
                        face = lowest_bit(zones[zone])
                        face = face if copies == 1 else face // copies
                        zones[zone] &= ~cards_of_face(&self.facts.shape, face)
                        counts[face][zone] += 1
        return [
            [counts[face][zone] / <double>worlds for zone in [*range(self.facts.players), DECK]]
            for face in range(self.facts.shape.faces)
        ]

    def imagine(self, uint64_t seed):
        """The faces in each hand of one sampled world, and those in its deck from the top."""
        cdef Bits zones[ZONES]
        cdef Rng rng = seeded(seed)
        cdef Deal deal
        self.start(&deal, &rng)
        self.sample(&deal, zones, &rng)
        cdef bytearray deck = faces_in(zones[DECK], self.facts.shape.copies)
        shuffle(&rng, <uint8_t*><char*>deck, len(deck))
        hands = [
            bytes(faces_in(zones[seat], self.facts.shape.copies))
            for seat in range(self.facts.players)
        ]
        return tuple(hands), bytes(deck)

    def deals(self, uint64_t seed):
        """Walks without end, and gives the face in each place."""
        cdef Rng rng = seeded(seed)
        cdef Deal deal
        cdef int place, copies = self.facts.shape.copies
        self.start(&deal, &rng)
        while True:
            sweep(self, &deal, &rng)
            yield [deal.card_in[place] // copies for place in range(self.facts.place_count)]


cdef bytearray faces_in(Bits cards, int copies):
    cdef bytearray faces = bytearray()
    while cards:
        faces.append(pop_lowest_bit(&cards) // copies)
    return faces


# Getting ready.


cdef void drop_unreachable_places(DealSampler self, Bits* circles) noexcept:
    """A card can go to a place only if a chain of moves leads from there back to its own.

    Gives each card's circle: the places on such chains.
    """
    cdef Bits reach[MAX_CARDS]
    cdef Bits circle
    cdef int place, via, places = self.facts.place_count
    for place in range(places):
        reach[place] = self.allowed[self.first.card_in[place]]
    for via in range(places):
        circle = reach[via]
        for place in range(places):
            reach[place] |= circle & -<Bits>has_bit(reach[place], via)
    for place in range(places):
        circle = 0
        for via in range(places):
            circle |= <Bits>(reach[via] == reach[place]) << via
        self.allowed[self.first.card_in[place]] &= circle
        circles[self.first.card_in[place]] = circle


cdef void copy_open_bounds(DealSampler self, Constraints constraints) noexcept:
    cdef int card_set, i, count = 0
    cdef Bits cards
    for card_set in range(self.facts.shape.sets):
        cards = self.facts.cards & cards_of_set(&self.facts.shape, card_set)
        for i in range(constraints.first_bound[card_set], constraints.first_bound[card_set + 1]):
            if not is_settled(&constraints.bounds[i], cards, self.allowed):
                self.bounds[count] = constraints.bounds[i]
                count += 1
                if not post_guard(self, card_set, constraints.bounds[i]):
                    self.crowded_sets |= bit(card_set)
        self.first_bound[card_set + 1] = count


cdef bint post_guard(DealSampler self, int card_set, Bound bound) noexcept:
    """A bound is on some of one seat's places, or on all but those. False if its post is taken."""
    cdef Bits all_places = first_bits(self.facts.place_count)
    cdef Bound* post
    cdef int seat
    for seat in range(self.facts.players):
        if not bound.places & all_places & ~self.facts.places_of[seat]:
            post = &self.guards[card_set][seat].leaving
        elif not ~bound.places & all_places & ~self.facts.places_of[seat]:
            post = &self.guards[card_set][seat].entering
        else:
            continue
        if not post.least:
            post[0] = bound
            return True
    return False


cdef void find_movable_cards(DealSampler self, const Bits* circles) noexcept:
    """A circle within one hand bears on the others only through a bound, if at all."""
    cdef Bits home, cards = self.facts.cards, in_doubt = 0, bounded = 0
    cdef int card, zone, i, card_set
    while cards:
        card = pop_lowest_bit(&cards)
        zone, card_set = self.zone_of[lowest_bit(self.first.place_of[card])], self.set_of[card]
        home = self.undrawn if zone == DECK else self.facts.places_of[zone]
        if self.allowed[card] & ~home:
            self.unseen |= bit(card)
            self.to_deal[zone] += 1
            in_doubt |= circles[card]
        else:
            self.certain[zone] |= bit(card)
        for i in range(self.first_bound[card_set], self.first_bound[card_set + 1]):
            if straddles(self.allowed[card], self.bounds[i].places):
                bounded |= circles[card]
    for zone in range(self.facts.players):
        if self.facts.places_of[zone] & in_doubt:
            in_doubt |= self.facts.places_of[zone] & bounded
    while in_doubt:
        self.movable[self.movable_count] = self.first.card_in[pop_lowest_bit(&in_doubt)]
        self.movable_count += 1
    self.steps = self.movable_count * steps_a_card(self)


cdef inline int steps_a_card(DealSampler self) noexcept nogil:
    """An ask for any of several copies turns on more cards, so its odds need a longer walk."""
    return 2 if self.facts.shape.copies > 1 else 1


cdef void follow_handovers(DealSampler self) noexcept:
    """Takes the cards from the seats that were dealt or drew them to where they are now."""
    cdef int owed[MAX_SEATS]
    cdef int face, giver, taker, players = self.facts.players
    cdef Bits card, cards
    for face in range(self.facts.shape.faces):
        cards, taker = cards_of_face(&self.facts.shape, face), 0
        for giver in range(players):
            owed[giver] = self.facts.gains[giver][face]
        for giver in range(players):
            for _ in range(min(-owed[giver], self.facts.shape.copies)):
                while taker < players and owed[taker] <= 0:
                    taker += 1
                card = self.certain[giver] & cards
                card &= -card
                self.certain[giver] ^= card
                self.certain[taker if taker < players else LAID] |= card
                if not card and self.handover_count < MAX_CARDS:
                    self.handovers[self.handover_count] = Handover(
                        cards, giver, taker if taker < players else LAID
                    )
                    self.handover_count += 1
                if taker < players:
                    owed[taker] -= 1


# Walking.


cdef void sweep(DealSampler self, Deal* deal, Rng* rng) noexcept nogil:
    """An odd step at random keeps tiny walks from going round in time."""
    cdef Rng own = rng[0]
    cdef uint64_t noise = random_word(&own)
    if self.steps:
        for _ in range(self.steps + (noise & 1)):
            try_swap(self, deal, random_word(&own))
        for _ in range((self.steps + (noise >> 1) % SWAPS_A_ROTATION) // SWAPS_A_ROTATION):
            try_rotations(self, deal, &own)
    rng[0] = own


cdef inline void try_swap(DealSampler self, Deal* deal, uint64_t noise) noexcept nogil:
    """Whether a swap is accepted is a toss-up, so it is made or not without a branch."""
    cdef int card = self.movable[scale_below(noise >> 32 & ~<uint64_t>0x3FF, self.movable_count)]
    cdef Bits here = deal.place_of[card]
    cdef Bits there = pick(self.allowed[card], <uint32_t>(noise >> 10) & ~<uint32_t>0x3FF)
    cdef int near = lowest_bit(here), far = lowest_bit(there), other = deal.card_in[far]
    cdef int ours = self.set_of[card], theirs = self.set_of[other]
    cdef int source = self.zone_of[near], destination = self.zone_of[far]
    cdef Bits moved = (here | there) & -<Bits>(ours != theirs)
    cdef Bits our_places = deal.places[ours] ^ moved, their_places = deal.places[theirs] ^ moved
    cdef float before = self.tilt[card][source] * self.tilt[other][destination]
    cdef float after = self.tilt[card][destination] * self.tilt[other][source]
    cdef int is_accepted = (
        <int>(self.allowed[other] >> near & 1)
        & <int>is_met(&self.guards[ours][source].leaving, our_places)
        & <int>is_met(&self.guards[ours][destination].entering, our_places)
        & <int>is_met(&self.guards[theirs][destination].leaving, their_places)
        & <int>is_met(&self.guards[theirs][source].entering, their_places)
        & <int>(after * <float>(1 << 20) > before * <float><int>(noise & 0xFFFFF))
    )
    if self.crowded_sets & (bit(ours) | bit(theirs)) & -<Bits>is_accepted:
        is_accepted = fits(self, ours, our_places) and fits(self, theirs, their_places)
    moved &= -<Bits>is_accepted
    deal.places[ours] ^= moved
    deal.places[theirs] ^= moved
    moved = (here ^ there) & -<Bits>is_accepted
    deal.place_of[card], deal.place_of[other] = here ^ moved, there ^ moved
    cdef int change = (card ^ other) & -is_accepted
    deal.card_in[near], deal.card_in[far] = card ^ change, other ^ change


cdef inline void try_rotations(DealSampler self, Deal* deal, Rng* rng) noexcept nogil:
    cdef Proposal proposal
    cdef uint64_t noise
    proposal.cards = proposal.places = 0
    while True:
        noise = random_word(rng)
        if not add_rotation(
            &proposal, deal, self.allowed,
            self.movable[scale_below(noise >> 32, self.movable_count)], rng,
        ):
            return
        if noise & 7:
            break
    if proposal.places & ~self.undrawn:  # the deck's order is left to chance later
        accept_or_reject(self, &proposal, deal, rng)


cdef inline bint add_rotation(
    Proposal* proposal, const Deal* deal, const Bits* allowed, int card, Rng* rng
) noexcept nogil:
    """Each card takes a random allowed place, and the last one put out takes the first's."""
    cdef Bits place, vacated = deal.place_of[card]
    cdef uint64_t noise = 0
    while noise & 7 < 5:
        if has_bit(proposal.cards, card):
            return False
        noise = random_word(rng)
        place = pick(allowed[card], <uint32_t>(noise >> 32))
        proposal.cards |= bit(card)
        proposal.places |= place
        proposal.place_of[card] = place
        card = deal.card_in[lowest_bit(place)]
    if has_bit(proposal.cards, card) or not allowed[card] & vacated:
        return False
    proposal.cards |= bit(card)
    proposal.places |= vacated
    proposal.place_of[card] = vacated
    return True


cdef inline void accept_or_reject(
    DealSampler self, const Proposal* proposal, Deal* deal, Rng* rng
) noexcept nogil:
    cdef double before = 1, after = 1
    cdef int card_set, card
    cdef Bits cards = proposal.cards, sets = toggle(self, proposal, deal)
    while sets:
        card_set = pop_lowest_bit(&sets)
        after *= fits(self, card_set, deal.places[card_set])
    while cards:
        card = pop_lowest_bit(&cards)
        before *= self.tilt[card][self.zone_of[lowest_bit(deal.place_of[card])]]
        after *= self.tilt[card][self.zone_of[lowest_bit(proposal.place_of[card])]]
    if after <= before * random_fraction(rng):
        toggle(self, proposal, deal)
        return
    cards = proposal.cards
    while cards:
        card = pop_lowest_bit(&cards)
        deal.place_of[card] = proposal.place_of[card]
        deal.card_in[lowest_bit(proposal.place_of[card])] = card


cdef inline Bits toggle(DealSampler self, const Proposal* proposal, Deal* deal) noexcept nogil:
    """Moves the sets to their proposed places, or back if it is called again. Gives those sets."""
    cdef Bits cards = proposal.cards, sets = 0
    cdef int card
    while cards:
        card = pop_lowest_bit(&cards)
        deal.places[self.set_of[card]] ^= deal.place_of[card] | proposal.place_of[card]
        sets |= bit(self.set_of[card])
    return sets


cdef inline bint is_met(const Bound* bound, Bits places) noexcept nogil:
    return count_bits(places & bound.places) >= bound.least


cdef inline bint fits(DealSampler self, int card_set, Bits places) noexcept nogil:
    cdef int i, unmet = 0
    for i in range(self.first_bound[card_set], self.first_bound[card_set + 1]):
        unmet |= not is_met(&self.bounds[i], places)
    return not unmet


cdef inline Bits pick(Bits bits, uint32_t noise) noexcept nogil:
    return isolate_nth_bit(bits, scale_below(noise, count_bits(bits)))


cdef inline bint deal_afresh(DealSampler self, Bits* zones, Rng* rng) noexcept nogil:
    """Deals until no hand holds a book, or gives up."""
    cdef Bits card, deck, hand, first_set = first_bits(self.facts.shape.set_size)
    cdef int seat, most, set_size = self.facts.shape.set_size
    for _ in range(TRIES_AT_DEALING):
        memcpy(zones, self.certain, sizeof(self.certain))
        deck, most = self.unseen, 0
        for seat in range(self.facts.players):
            hand = zones[seat]
            for _ in range(self.to_deal[seat]):
                card = pick(deck, <uint32_t>random_word(rng))
                deck, hand = deck ^ card, hand | card
                most = max(
                    most, count_bits(hand & first_set << set_size * self.set_of[lowest_bit(card)])
                )
            zones[seat] = hand
        zones[DECK] |= deck
        if most < self.facts.shape.book_size:
            return True
    return False
