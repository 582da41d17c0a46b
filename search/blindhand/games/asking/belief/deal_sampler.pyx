"""The sampler draws deals that fit the constraints. Its random walk is in deal_walk.pxd."""

cimport cython
from libc.math cimport fmax, fmin
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from blindhand.games.asking.belief.constraints cimport Bound, is_settled, straddles
from blindhand.games.asking.belief.deal_walk cimport DECK, LAID, LARGEST_SET, pick, sweep
from blindhand.games.asking.rules.events cimport Shape, cards_of_face, cards_of_set
from blindhand.search.bits cimport bit, count_bits, first_bits, has_bit, lowest_bit, pop_lowest_bit
from blindhand.search.rng cimport random_word, seeded, shuffle
from blindhand.search.rules cimport MAX_SEATS

# To forget the first deal. Where few cards are hidden a sweep is short, and it takes more of them.
cdef int FIRST_SWEEPS_A_PLAYER = 16
cdef int LEAST_FIRST_SWAPS = 1000
cdef int TRIES_AT_DEALING = 8
cdef double MOST_TILT = 1000  # only the rules rule a deal out


@cython.final
cdef class DealSampler:
    def __init__(self, Constraints constraints not None, bytes first_deal):
        cdef Facts facts = constraints.facts
        cdef int place, card, seat
        if len(first_deal) != facts.place_count:
            raise ValueError("the deal is not for these constraints")
        self.facts, self.constraints, self.is_fresh = facts, constraints, not facts.log
        memcpy(self.walk.allowed, constraints.allowed, sizeof(self.walk.allowed))
        for place, card in enumerate(first_deal):
            for seat in range(ZONES):
                self.walk.tilt[card][seat] = 1
            self.walk.set_of[card] = card // facts.shape.set_size
            self.first.card_in[place] = card
            self.first.places[self.walk.set_of[card]] |= bit(place)
            self.walk.zone_of[place] = DECK
            for seat in range(facts.players):
                if has_bit(facts.places_of[seat], place):
                    self.walk.zone_of[place] = seat
            self.walk.undrawn |= bit(place) if self.walk.zone_of[place] == DECK else 0
        cdef Bits circles[MAX_CARDS]
        drop_unreachable_places(self, circles)
        copy_open_bounds(self, constraints)
        find_movable_cards(self, circles)
        find_partners(self)
        follow_handovers(self)

    def tilted(self, by_face, by_count):
        """Returns a sampler in which a deal weighs more by `by_face[seat][face]` for each such card
        held, and by `by_count[seat, set][n]` if it holds more than n cards of that set.
        """
        cdef bytes deal = (<char*>self.first.card_in)[:self.facts.place_count]
        cdef DealSampler other = DealSampler(self.constraints, deal)
        cdef const Shape* shape = &self.facts.shape
        cdef int seat, card, card_set, count, held, faces = shape.faces // shape.sets
        other.is_fresh, other.walk.is_tilted = False, True
        for seat in range(self.facts.players):
            other.walk.places_in[seat], factors = self.facts.places_of[seat], by_face[seat]
            for card in deal:
                other.walk.tilt[card][seat] = within_reason(factors[card // shape.copies])
        for card_set in range(shape.sets):
            for seat in range(DECK + 1):
                for count in range(LARGEST_SET + 1):
                    other.walk.steps[card_set][seat][count] = 1
        for (seat, card_set), factors in by_count.items():
            if not (0 <= seat < self.facts.players and 0 <= card_set < shape.sets):
                raise ValueError("there is no such seat or set")
            held = 0  # if none came from its own places
            for card in range(card_set * faces, (card_set + 1) * faces):
                held += self.facts.gains[seat][card]
            for count in range(max(0, -held), min(len(factors) - held, LARGEST_SET + 1)):
                other.walk.steps[card_set][seat][count] = within_reason(factors[count + held])
        return other

    cdef void start(self, Deal* deal, Rng* rng) noexcept nogil:
        deal[0] = self.first
        cdef int swaps = self.walk.passes * self.walk.in_hand_count
        cdef int sweeps = FIRST_SWEEPS_A_PLAYER * self.facts.players
        for _ in range(max(sweeps, LEAST_FIRST_SWAPS // swaps) if swaps else 0):
            sweep(&self.walk, deal, rng)

    cdef void mix(self, Deal* deal, Rng* rng) noexcept nogil:
        if not self.is_fresh:
            sweep(&self.walk, deal, rng)

    cdef void sample(self, Deal* deal, Bits* zones, Rng* rng) noexcept nogil:
        cdef Bits moved, undealt = self.unseen
        cdef int place, i
        if self.is_fresh and deal_afresh(self, zones, rng):
            return
        sweep(&self.walk, deal, rng)
        memcpy(zones, self.certain, sizeof(self.certain))
        for i in range(self.walk.in_hand_count):
            place = self.walk.movable[i]
            moved = bit(deal.card_in[place]) & undealt
            zones[self.walk.zone_of[place]] |= moved
            undealt ^= moved
        zones[DECK] |= undealt
        for i in range(self.handover_count):
            moved = zones[self.handovers[i].source] & self.handovers[i].cards
            moved &= -moved
            zones[self.handovers[i].source] ^= moved
            zones[self.handovers[i].destination] |= moved

    def holding_chances(self, int worlds, uint64_t seed):
        """Returns, for each face, the share of worlds with it in each hand, then in the deck."""
        cdef int counts[MAX_CARDS][ZONES]
        cdef Bits zones[ZONES]
        cdef Rng rng = seeded(seed)
        cdef Deal deal
        cdef Bits cards, copies = first_bits(self.facts.shape.copies)
        cdef int zone, face, shift = lowest_bit(self.facts.shape.copies)
        with nogil:
            memset(counts, 0, sizeof(counts))
            self.start(&deal, &rng)
            for _ in range(worlds):
                if shift:  # whether a hand has any of several copies turns on more cards
                    self.mix(&deal, &rng)
                self.sample(&deal, zones, &rng)
                for zone in range(LAID):
                    cards = zones[zone] & ~self.certain[zone]
                    while cards:
                        face = lowest_bit(cards) >> shift
                        cards &= ~(copies << (face << shift))
                        counts[face][zone] += 1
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
            sweep(&self.walk, &deal, &rng)
            yield [deal.card_in[place] // copies for place in range(self.facts.place_count)]


cdef inline float within_reason(double factor) noexcept:
    return fmin(fmax(factor, 1 / MOST_TILT), MOST_TILT)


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
        reach[place] = self.walk.allowed[self.first.card_in[place]]
    for via in range(places):
        circle = reach[via]
        for place in range(places):
            reach[place] |= circle & -<Bits>has_bit(reach[place], via)
    for place in range(places):
        circle = 0
        for via in range(places):
            circle |= <Bits>(reach[via] == reach[place]) << via
        self.walk.allowed[self.first.card_in[place]] &= circle
        circles[self.first.card_in[place]] = circle


cdef void copy_open_bounds(DealSampler self, Constraints constraints) noexcept:
    cdef int card_set, i, count = 0
    cdef Bits cards
    for card_set in range(self.facts.shape.sets):
        cards = self.facts.cards & cards_of_set(&self.facts.shape, card_set)
        for i in range(constraints.first_bound[card_set], constraints.first_bound[card_set + 1]):
            if not is_settled(&constraints.bounds[i], cards, self.walk.allowed):
                self.walk.bounds[count] = constraints.bounds[i]
                count += 1
                if not post_guard(self, card_set, constraints.bounds[i]):
                    self.walk.crowded_sets |= bit(card_set)
        self.walk.first_bound[card_set + 1] = count


cdef bint post_guard(DealSampler self, int card_set, Bound bound) noexcept:
    """A bound is on some of one seat's places, or on all but those. False if its post is taken."""
    cdef Bits all_places = first_bits(self.facts.place_count)
    cdef Bound* post
    cdef int seat
    for seat in range(self.facts.players):
        if not bound.places & all_places & ~self.facts.places_of[seat]:
            post = &self.walk.guards[card_set][seat].leaving
        elif not ~bound.places & all_places & ~self.facts.places_of[seat]:
            post = &self.walk.guards[card_set][seat].entering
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
        card, zone = self.first.card_in[place], self.walk.zone_of[place]
        home = self.walk.undrawn if zone == DECK else self.facts.places_of[zone]
        if self.walk.allowed[card] & ~home:
            self.unseen |= bit(card)
            self.to_deal[zone] += 1
            in_doubt |= circles[card]
        else:
            self.certain[zone] |= bit(card)
        card_set = self.walk.set_of[card]
        for i in range(self.walk.first_bound[card_set], self.walk.first_bound[card_set + 1]):
            if straddles(self.walk.allowed[card], self.walk.bounds[i].places):
                bounded |= circles[card]
    for zone in range(self.facts.players):
        if self.facts.places_of[zone] & in_doubt:
            in_doubt |= self.facts.places_of[zone] & bounded
    self.walk.in_hand_count = count_bits(in_doubt & ~self.walk.undrawn)
    while in_doubt:  # the deck's places are the highest
        self.walk.movable[self.walk.movable_count] = pop_lowest_bit(&in_doubt)
        self.walk.movable_count += 1
    # Most swaps are accepted only where a face has copies and the deck has most of the cards.
    cdef bint is_loose = self.walk.movable_count >= 2 * self.walk.in_hand_count
    self.walk.passes = 1 if is_loose and self.facts.shape.copies > 1 else 2


cdef void find_partners(DealSampler self) noexcept:
    """A swap within one hand is left out, unless the log tells the two places apart."""
    cdef Bits allowed, alike
    cdef int i, j, place
    for i in range(self.walk.in_hand_count):
        place = self.walk.movable[i]
        alike = self.facts.places_of[self.walk.zone_of[place]]
        for j in range(self.walk.movable_count):
            allowed = self.walk.allowed[self.first.card_in[self.walk.movable[j]]]
            self.walk.partners[place] |= allowed if has_bit(allowed, place) else 0
            alike &= allowed if has_bit(allowed, place) else ~allowed
        for j in range(self.walk.first_bound[self.facts.shape.sets]):
            allowed = self.walk.bounds[j].places
            alike &= allowed if has_bit(allowed, place) else ~allowed
        self.walk.partners[place] = self.walk.partners[place] & ~alike | bit(place)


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


# Before the first ask.


cdef inline bint deal_afresh(DealSampler self, Bits* zones, Rng* rng) noexcept nogil:
    """Deals until no hand holds a book, or gives up."""
    cdef Bits card, deck, hand, first_set = first_bits(self.facts.shape.set_size)
    cdef int seat, most, shift, set_size = self.facts.shape.set_size
    for _ in range(TRIES_AT_DEALING):
        memcpy(zones, self.certain, sizeof(self.certain))
        deck, most = self.unseen, 0
        for seat in range(self.facts.players):
            hand = zones[seat]
            for _ in range(self.to_deal[seat]):
                card = pick(deck, <uint32_t>random_word(rng))
                deck, hand = deck ^ card, hand | card
                shift = set_size * self.walk.set_of[lowest_bit(card)]
                most = max(most, count_bits(hand >> shift & first_set))
            zones[seat] = hand
        zones[DECK] |= deck
        if most < self.facts.shape.book_size:
            return True
    return False
