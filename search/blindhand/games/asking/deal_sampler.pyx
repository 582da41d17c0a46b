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
from blindhand.search.rng cimport (
    random_below,
    random_fraction,
    random_word,
    scale_below,
    seeded,
    shuffle,
)

# To forget the first deal. Late in a game, where a card lies is still correlated by 0.01 after
# 32 sweeps with two players, and by 0.14 with eight.
cdef int FIRST_SWEEPS_A_PLAYER = 16
cdef int TRIES_AT_DEALING = 8
cdef double MOST_TILT = 1000  # only the rules rule a deal out

cdef enum:
    SWAPS_A_ROTATION = 8


cdef struct Proposal:
    Bits places
    uint8_t card_in[MAX_CARDS]  # for those places only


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
            self.first.card_in[place] = card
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
        find_partners(self)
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
                    other.is_fresh, other.is_tilted = False, True
        return other

    cdef void start(self, Deal* deal, Rng* rng) noexcept nogil:
        deal[0] = self.first
        for _ in range(FIRST_SWEEPS_A_PLAYER * self.facts.players // self.passes):
            sweep(self, deal, rng)

    cdef void sample(self, Deal* deal, Bits* zones, Rng* rng) noexcept nogil:
        cdef Bits moved, undealt = self.unseen
        cdef int place, i
        if self.is_fresh and deal_afresh(self, zones, rng):
            return
        sweep(self, deal, rng)
        memcpy(zones, self.certain, sizeof(self.certain))
        for i in range(self.in_hand_count):
            place = self.movable[i]
            moved = bit(deal.card_in[place]) & undealt
            zones[self.zone_of[place]] |= moved
            undealt ^= moved
        zones[DECK] |= undealt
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
        cdef Bits cards, copies = first_bits(self.facts.shape.copies)
        cdef int zone, face, card, shift = lowest_bit(self.facts.shape.copies)
        with nogil:
            memset(counts, 0, sizeof(counts))
            self.start(&deal, &rng)
            for _ in range(worlds):
                self.sample(&deal, zones, &rng)
                for zone in range(LAID):
                    cards = zones[zone] & ~self.certain[zone]
                    while cards:
                        card = pop_lowest_bit(&cards)
                        counts[card >> shift][zone] += not cards & copies << (card >> shift << shift)
            for zone in range(LAID):
                cards = self.certain[zone]
                while cards:
                    counts[pop_lowest_bit(&cards) >> shift][zone] = worlds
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
        """Walks without end, and gives the face in each place.

        The order of the deck, and of places that the log does not tell apart, is arbitrary.
        """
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
    cdef Bits home, in_doubt = 0, bounded = 0
    cdef int place, card, zone, i, card_set
    for place in range(self.facts.place_count):
        card, zone = self.first.card_in[place], self.zone_of[place]
        home = self.undrawn if zone == DECK else self.facts.places_of[zone]
        if self.allowed[card] & ~home:
            self.unseen |= bit(card)
            self.to_deal[zone] += 1
            in_doubt |= circles[card]
        else:
            self.certain[zone] |= bit(card)
        card_set = self.set_of[card]
        for i in range(self.first_bound[card_set], self.first_bound[card_set + 1]):
            if straddles(self.allowed[card], self.bounds[i].places):
                bounded |= circles[card]
    for zone in range(self.facts.players):
        if self.facts.places_of[zone] & in_doubt:
            in_doubt |= self.facts.places_of[zone] & bounded
    self.in_hand_count = count_bits(in_doubt & ~self.undrawn)
    while in_doubt:  # the deck's places are the highest
        self.movable[self.movable_count] = pop_lowest_bit(&in_doubt)
        self.movable_count += 1
    # With few cards in the deck, most swaps are between two hands, and fewer are accepted.
    self.passes = 1 if self.movable_count >= 2 * self.in_hand_count else 2


cdef void find_partners(DealSampler self) noexcept:
    """A swap within one hand is left out, unless the log tells the two places apart."""
    cdef Bits allowed, alike
    cdef int i, j, place
    for i in range(self.in_hand_count):
        place = self.movable[i]
        alike = self.facts.places_of[self.zone_of[place]]
        for j in range(self.movable_count):
            allowed = self.allowed[self.first.card_in[self.movable[j]]]
            self.partners[place] |= allowed if has_bit(allowed, place) else 0
            alike &= allowed if has_bit(allowed, place) else ~allowed
        for j in range(self.first_bound[self.facts.shape.sets]):
            allowed = self.bounds[j].places
            alike &= allowed if has_bit(allowed, place) else ~allowed
        self.partners[place] = self.partners[place] & ~alike | bit(place)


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
    cdef Rng own = rng[0]
    cdef int i, swaps = self.passes * self.in_hand_count
    for _ in range(self.passes):
        for i in range(self.in_hand_count):
            try_swap(self, deal, self.movable[i], random_word(&own))
    for _ in range((swaps + random_below(&own, SWAPS_A_ROTATION)) // SWAPS_A_ROTATION):
        try_rotations(self, deal, &own)
    rng[0] = own


cdef inline void try_swap(DealSampler self, Deal* deal, int here, uint64_t noise) noexcept nogil:
    """Whether a swap is accepted is a toss-up, so it is made or not without a branch.

    A place is its own partner too, or a tiny walk would go round in time.
    """
    cdef int there = lowest_bit(pick(self.partners[here], noise >> 32))
    cdef int card = deal.card_in[here], other = deal.card_in[there]
    cdef int ours = self.set_of[card], theirs = self.set_of[other]
    cdef int source = self.zone_of[here], destination = self.zone_of[there]
    cdef Bits moved = (bit(here) | bit(there)) & -<Bits>(ours != theirs)
    cdef Bits our_places = deal.places[ours] ^ moved, their_places = deal.places[theirs] ^ moved
    cdef int is_accepted = (
        <int>(self.allowed[card] >> there & self.allowed[other] >> here & 1)
        & <int>is_met(&self.guards[ours][source].leaving, our_places)
        & <int>is_met(&self.guards[ours][destination].entering, our_places)
        & <int>is_met(&self.guards[theirs][destination].leaving, their_places)
        & <int>is_met(&self.guards[theirs][source].entering, their_places)
    )
    if self.is_tilted:
        is_accepted &= <int>(
            self.tilt[card][destination] * self.tilt[other][source] * <float>(1 << 24)
            > self.tilt[card][source] * self.tilt[other][destination] * <int>(noise & 0xFFFFFF)
        )
    if self.crowded_sets & (bit(ours) | bit(theirs)) & -<Bits>is_accepted:
        is_accepted = fits(self, ours, our_places) and fits(self, theirs, their_places)
    moved &= -<Bits>is_accepted
    deal.places[ours] ^= moved
    deal.places[theirs] ^= moved
    cdef int change = (card ^ other) & -is_accepted
    deal.card_in[here], deal.card_in[there] = card ^ change, other ^ change


cdef void try_rotations(DealSampler self, Deal* deal, Rng* rng) noexcept nogil:
    cdef Proposal proposal
    cdef uint64_t noise = 0
    proposal.places = 0
    while not noise & 7:
        noise = random_word(rng)
        if not add_rotation(
            &proposal, deal, self.allowed,
            self.movable[scale_below(noise >> 32, self.movable_count)], rng,
        ):
            return
    accept_or_reject(self, &proposal, deal, rng)


cdef inline bint add_rotation(
    Proposal* proposal, const Deal* deal, const Bits* allowed, int first, Rng* rng
) noexcept nogil:
    """Each card takes a random allowed place, and the last one put out takes the first's."""
    cdef int place, card = deal.card_in[first]
    cdef uint64_t noise = 0
    if has_bit(proposal.places, first):
        return False
    proposal.places |= bit(first)
    while noise & 7 < 5:
        noise = random_word(rng)
        place = lowest_bit(pick(allowed[card], noise >> 32))
        if has_bit(proposal.places, place):
            return False
        proposal.places |= bit(place)
        proposal.card_in[place], card = card, deal.card_in[place]
    proposal.card_in[first] = card
    return has_bit(allowed[card], first)


cdef inline void accept_or_reject(
    DealSampler self, const Proposal* proposal, Deal* deal, Rng* rng
) noexcept nogil:
    cdef double before = 1, after = 1
    cdef int card_set, place
    cdef Bits places = proposal.places, sets = toggle(self, proposal, deal)
    while sets:
        card_set = pop_lowest_bit(&sets)
        after *= fits(self, card_set, deal.places[card_set])
    while places and self.is_tilted:
        place = pop_lowest_bit(&places)
        before *= self.tilt[deal.card_in[place]][self.zone_of[place]]
        after *= self.tilt[proposal.card_in[place]][self.zone_of[place]]
    if after <= before * random_fraction(rng):
        toggle(self, proposal, deal)
        return
    places = proposal.places
    while places:
        place = pop_lowest_bit(&places)
        deal.card_in[place] = proposal.card_in[place]


cdef inline Bits toggle(DealSampler self, const Proposal* proposal, Deal* deal) noexcept nogil:
    """Moves the sets to their proposed places, or back if it is called again. Gives those sets."""
    cdef Bits places = proposal.places, sets = 0
    cdef int place
    while places:
        place = pop_lowest_bit(&places)
        deal.places[self.set_of[deal.card_in[place]]] ^= bit(place)
        deal.places[self.set_of[proposal.card_in[place]]] ^= bit(place)
        sets |= bit(self.set_of[deal.card_in[place]])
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
