"""Finds a shuffle that fits the log, and walks from it to others. See walk.pxd."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from blindhand.games.go_fish.rules cimport FOUR_OF_EACH, Hand, count_of, one_card, pick
from blindhand.search.bits cimport bit, count_bits, has_bit, lowest_bit, pop_lowest_bit
from blindhand.search.rng cimport random_fraction, random_word, scale_below, seeded

cdef int STEPS_A_CARD = 2  # between one sample and the next
cdef int SAMPLES_TO_FORGET_THE_START = 24
cdef int TRIES_AT_DEALING = 8
cdef float WEIGHT_OF_FOUR_IN_HAND = 1.0 / 16  # such shuffles are walked through, never sampled
cdef float LEAST_LIKELIHOOD = 0.02  # only the rules rule a shuffle out


@cython.final
cdef class Walk:
    def __init__(self, evidence, float doubt=1):
        """A card is `doubt` times as likely at a place for each sure ask its owner passed up."""
        cdef int card, place, rank
        cdef Bits places
        self.players, self.size = len(evidence.shown), len(evidence.owners)
        if self.size > CARDS or len(evidence.allowed) != CARDS:
            raise ValueError("the evidence is not of a deck of 52 cards")
        for place, seat in enumerate(evidence.owners):
            self.owner[place] = DECK if seat is None else seat
            self.owned[self.owner[place]] |= bit(place)
        for card, allowed in enumerate(evidence.allowed):
            if allowed is not None:
                self.cards |= bit(card)
                self.allowed[card] = allowed
        self.unseen, self.witnesses = evidence.unseen, evidence.witnesses
        self.loose_ranks, self.is_fresh = evidence.loose_ranks, evidence.is_fresh

        self.is_possible = count_bits(self.cards) == self.size and find_first(self)
        if not self.is_possible:
            return
        prune(self)
        for place in range(self.size):
            self.to_deal[self.owner[place]] += has_bit(self.unseen, self.first.card_at[place])
        for rank in range(RANKS):
            for place in range(self.size):
                self.likelihood[rank][place] = 1
        for rank, places in evidence.passed_up if doubt < 1 else ():
            self.doubted[rank] |= places
            while places:
                place = pop_lowest_bit(&places)
                self.likelihood[rank][place] = max(
                    LEAST_LIKELIHOOD, self.likelihood[rank][place] * doubt
                )
        for rank in range(RANKS):
            self.first.weights[rank] = weigh(self, rank, self.first.places[rank])

    cdef void start(self, Shuffle* shuffle, Rng* rng) noexcept nogil:
        shuffle[0] = self.first
        for _ in range(SAMPLES_TO_FORGET_THE_START):
            self.advance(shuffle, rng)

    cdef void advance(self, Shuffle* shuffle, Rng* rng) noexcept nogil:
        cdef Shuffle before = shuffle[0]
        cdef Rng local = rng[0]
        for _ in range(STEPS_A_CARD * self.movable_count):
            step(self, shuffle, &local)
        rng[0] = local
        if rank_held_four_times(self, shuffle) < RANKS:
            shuffle[0] = before

    cdef void deal(self, Shuffle* shuffle, Table* table, Rng* rng) noexcept nogil:
        cdef int card, owner
        cdef Bits cards = self.unseen
        table.order = random_word(rng)
        if self.is_fresh and deal_afresh(self, table, rng):
            return
        self.advance(shuffle, rng)
        while cards:
            card = pop_lowest_bit(&cards)
            owner = self.owner[shuffle.place_of[card]]
            table.hands[owner] += one_card(card >> 2)
            table.deck |= <Bits>(owner == DECK) << card
        table.hands[DECK] = 0

    def shuffles(self, uint64_t seed):
        """Samples without end: the rank at each place."""
        cdef Shuffle shuffle
        cdef Rng rng = seeded(seed)
        check_possible(self)
        self.start(&shuffle, &rng)
        while True:
            self.advance(&shuffle, &rng)
            yield [shuffle.card_at[place] >> 2 for place in range(self.size)]

    def tally(self, int samples, uint64_t seed):
        """How often each owner had 0 to 4 unseen cards of each rank. The deck is the last."""
        cdef int tally[MAX_SEATS][RANKS][5]
        cdef int owner, rank
        cdef Shuffle shuffle
        cdef Table table
        cdef Rng rng = seeded(seed)
        check_possible(self)
        with nogil:
            memset(tally, 0, sizeof(tally))
            self.start(&shuffle, &rng)
            for _ in range(samples):
                memset(&table, 0, sizeof(table))
                self.deal(&shuffle, &table, &rng)
                for rank in range(RANKS):
                    tally[DECK][rank][count_bits(count_of(table.deck, rank))] += 1
                    for owner in range(self.players):
                        tally[owner][rank][count_of(table.hands[owner], rank)] += 1
        return [tally[owner] for owner in range(self.players)] + [tally[DECK]]


cdef check_possible(Walk walk):
    if not walk.is_possible:
        raise ValueError("no shuffle fits the evidence")


# Finding a first shuffle.


cdef bint find_first(Walk walk) noexcept nogil:
    """Matches cards to places. Where four share a hand, tries barring each from it in turn."""
    cdef Shuffle* shuffle = &walk.first
    cdef Bits cards = walk.cards, taken = 0, tried, hand
    cdef Bits before[4]
    cdef int card, rank, i
    while cards:
        tried = 0
        if not make_room(walk, pop_lowest_bit(&cards), &taken, &tried):
            return False
    memset(shuffle.places, 0, sizeof(shuffle.places))
    for i in range(walk.size):
        shuffle.places[shuffle.card_at[i] >> 2] |= bit(i)

    rank = rank_held_four_times(walk, shuffle)
    if rank == RANKS:
        return True
    hand = walk.owned[walk.owner[shuffle.place_of[4 * rank]]]
    cdef bint is_found = False
    for i in range(4):
        card = 4 * rank + i
        before[i] = walk.allowed[card]
        if not is_found and (i == 0 or before[i] != before[i - 1]):
            walk.allowed[card] &= ~hand
            is_found = find_first(walk)
            walk.allowed[card] = before[i]
    return is_found


cdef bint make_room(Walk walk, int card, Bits* taken, Bits* tried) noexcept nogil:
    """Gives a card a place, moving others along as needed: an augmenting path."""
    cdef int place
    if walk.allowed[card] & ~taken[0]:
        place = lowest_bit(walk.allowed[card] & ~taken[0])
        taken[0] |= bit(place)
    else:
        while True:
            if not walk.allowed[card] & ~tried[0]:
                return False
            place = lowest_bit(walk.allowed[card] & ~tried[0])
            tried[0] |= bit(place)
            if make_room(walk, walk.first.card_at[place], taken, tried):
                break
    walk.first.place_of[card] = place
    walk.first.card_at[place] = card
    return True


cdef void prune(Walk walk) noexcept nogil:
    """Drops the places that a card can never reach, and the cards that no longer matter.

    A card can go to a place only if a chain of moves leads from there back to its own.
    """
    cdef Bits reach[CARDS]
    cdef Bits circle, unseen_places = 0
    cdef int card, place, via
    for place in range(walk.size):
        card = walk.first.card_at[place]
        reach[place] = walk.allowed[card]
        unseen_places |= <Bits>has_bit(walk.unseen, card) << place
    for via in range(walk.size):
        for place in range(walk.size):
            reach[place] |= reach[via] & -<Bits>has_bit(reach[place], via)
    for place in range(walk.size):
        card, circle = walk.first.card_at[place], 0
        for via in range(walk.size):
            circle |= <Bits>(reach[via] == reach[place]) << via
        walk.allowed[card] &= circle
        if circle & unseen_places and count_bits(circle) > 1 and circle & ~walk.owned[DECK]:
            walk.movable[walk.movable_count] = card
            walk.movable_count += 1


# Walking.


cdef inline bint are_in_one_hand(Walk walk, Bits places) noexcept nogil:
    cdef int owner = walk.owner[lowest_bit(places)]
    return owner != DECK and not places & ~walk.owned[owner]


cdef inline int rank_held_four_times(Walk walk, const Shuffle* shuffle) noexcept nogil:
    """RANKS if there is none."""
    cdef int rank
    cdef Bits ranks = walk.loose_ranks
    while ranks:
        rank = pop_lowest_bit(&ranks)
        if are_in_one_hand(walk, shuffle.places[rank]):
            return rank
    return RANKS


cdef inline float weigh(Walk walk, int rank, Bits places) noexcept nogil:
    """Any card of its rank at its places could be the witness, so that many count as one."""
    cdef int copies = 1
    cdef Bits witnesses = walk.witnesses & (one_card(rank) * 15)
    while witnesses:
        copies *= count_bits(places & walk.allowed[pop_lowest_bit(&witnesses)])
    cdef float weight = <float>1 / copies
    if has_bit(walk.loose_ranks, rank) and are_in_one_hand(walk, places):
        weight *= WEIGHT_OF_FOUR_IN_HAND
    places &= walk.doubted[rank]
    while places:
        weight *= walk.likelihood[rank][pop_lowest_bit(&places)]
    return weight


cdef inline void step(Walk walk, Shuffle* shuffle, Rng* rng) noexcept nogil:
    """Proposes a cycle in which each card takes the next one's place. Most are swaps.

    The way back is proposed just as often, and any two shuffles differ by such cycles.
    """
    cdef uint8_t cards[CARDS]
    cdef uint8_t places[CARDS + 1]
    cdef int length = 1
    cdef uint64_t noise = random_word(rng)
    cards[0] = walk.movable[scale_below(noise >> 32, walk.movable_count)]
    places[0] = shuffle.place_of[cards[0]]
    cdef Bits place, visited = bit(places[0])
    while True:
        place = pick(walk.allowed[cards[length - 1]], <uint32_t>noise)
        if place & visited:
            return
        visited |= place
        places[length] = lowest_bit(place)
        cards[length] = shuffle.card_at[places[length]]
        length += 1
        if noise & 7:
            break
        noise = random_word(rng)
    places[length] = places[0]
    if has_bit(walk.allowed[cards[length - 1]], places[0]) and visited & ~walk.owned[DECK]:
        try_cycle(walk, shuffle, cards, places, length, rng)


cdef inline void try_cycle(
    Walk walk, Shuffle* shuffle, const uint8_t* cards, const uint8_t* places, int length, Rng* rng
) noexcept nogil:
    """Moves card i from place i to place i + 1, if the Metropolis rule accepts."""
    cdef float weights[RANKS]
    cdef float before = 1, after = 1
    cdef Bits ranks = 0
    cdef int i, rank
    for i in range(length):
        shuffle.places[cards[i] >> 2] ^= bit(places[i]) | bit(places[i + 1])
        ranks |= bit(cards[i] >> 2)
    while ranks:
        rank = pop_lowest_bit(&ranks)
        weights[rank] = weigh(walk, rank, shuffle.places[rank])
        before *= shuffle.weights[rank]
        after *= weights[rank]
    if random_fraction(rng) * before < after:
        for i in range(length):
            shuffle.place_of[cards[i]] = places[i + 1]
            shuffle.card_at[places[i + 1]] = cards[i]
            shuffle.weights[cards[i] >> 2] = weights[cards[i] >> 2]
    else:
        for i in range(length):
            shuffle.places[cards[i] >> 2] ^= bit(places[i]) | bit(places[i + 1])


cdef inline bint deal_afresh(Walk walk, Table* table, Rng* rng) noexcept nogil:
    """Deals until no hand holds four of a rank, or gives up and changes nothing."""
    cdef Hand hands[MAX_SEATS]
    cdef Hand fours
    cdef Bits card, deck
    cdef int seat
    for _ in range(TRIES_AT_DEALING):
        deck, fours = walk.unseen, 0
        for seat in range(walk.players):
            hands[seat] = table.hands[seat]
            for _ in range(walk.to_deal[seat]):
                card = pick(deck, <uint32_t>random_word(rng))
                deck ^= card
                hands[seat] += one_card(lowest_bit(card) >> 2)
            fours |= hands[seat] & FOUR_OF_EACH
        if not fours:
            table.deck = deck
            for seat in range(walk.players):
                table.hands[seat] = hands[seat]
            return True
    return False
