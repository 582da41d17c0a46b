# A random walk over the deals that fit the constraints, which visits each in proportion to its
# weight: uniformly, unless it is tilted.
#
# A sweep goes through the places in hidden hands, and proposes to swap the card in each with
# another. Swaps alone would not be enough, so it also proposes a few rotations of cards through
# each other's places. Any number of rotations of any length can come up, so every deal is within
# reach of every other. A proposal is exactly as likely as its reverse, so the Metropolis rule gives
# the right frequencies.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from blindhand.games.asking.belief.constraints cimport MAX_BOUNDS, Bound
from blindhand.games.asking.rules.events cimport MAX_CARDS, MAX_SETS
from blindhand.search.bits cimport (
    Bits,
    bit,
    count_bits,
    has_bit,
    isolate_nth_bit,
    lowest_bit,
    pop_lowest_bit,
)
from blindhand.search.rng cimport Rng, random_below, random_fraction, random_word, scale_below
from blindhand.search.rules cimport MAX_SEATS

cdef enum:
    SWAPS_A_ROTATION = 8
    LARGEST_SET = 8

cdef enum:  # the zones where a card can be, after the hands
    DECK = MAX_SEATS
    LAID
    ZONES


cdef struct Deal:  # where one thread's walk has got to
    uint8_t card_in[MAX_CARDS]  # by place
    Bits places[MAX_SETS]  # those of each set's cards


cdef struct Guard:  # the bounds that a card of one set can break as it leaves or enters one zone
    Bound leaving, entering


cdef struct Walk:  # what all threads share
    bint is_tilted
    float tilt[MAX_CARDS][ZONES]  # a factor in the weight of a deal with that card there
    # And a factor for one more card of a set in a zone's places, by how many are there already.
    float steps[MAX_SETS][DECK + 1][LARGEST_SET + 1]
    Bits places_in[DECK + 1]
    Bits allowed[MAX_CARDS]
    Bound bounds[MAX_BOUNDS]
    int first_bound[MAX_SETS + 1]  # by set
    Guard guards[MAX_SETS][DECK + 1]
    Bits crowded_sets  # those with more bounds than their guards hold
    uint8_t set_of[MAX_CARDS]
    uint8_t zone_of[MAX_CARDS]  # by place: who was dealt or drew it
    Bits undrawn  # places

    uint8_t movable[MAX_CARDS]  # the places whose cards are in doubt, and matter; hands' first
    int movable_count, in_hand_count
    Bits partners[MAX_CARDS]  # the places with which each may swap
    int passes  # through them, from one sample to the next


cdef struct Proposal:
    Bits places
    uint8_t card_in[MAX_CARDS]  # for those places only


cdef inline void sweep(const Walk* walk, Deal* deal, Rng* rng) noexcept nogil:
    cdef Rng own = rng[0]
    cdef int i, swaps = walk.passes * walk.in_hand_count
    for _ in range(walk.passes):
        for i in range(walk.in_hand_count):
            try_swap(walk, deal, walk.movable[i], random_word(&own))
    for _ in range((swaps + random_below(&own, SWAPS_A_ROTATION)) // SWAPS_A_ROTATION):
        try_rotations(walk, deal, &own)
    rng[0] = own


cdef inline void try_swap(const Walk* walk, Deal* deal, int here, uint64_t noise) noexcept nogil:
    """Whether a swap is accepted is a toss-up, so it is made or not without a branch.

    A place is its own partner too, or a tiny walk would go round in time.
    """
    cdef int there = lowest_bit(pick(walk.partners[here], noise >> 32))
    cdef int card = deal.card_in[here], other = deal.card_in[there]
    cdef int ours = walk.set_of[card], theirs = walk.set_of[other]
    cdef int source = walk.zone_of[here], destination = walk.zone_of[there]
    cdef Bits moved = (bit(here) | bit(there)) & -<Bits>(ours != theirs)
    cdef Bits our_places = deal.places[ours] ^ moved, their_places = deal.places[theirs] ^ moved
    cdef int is_accepted = (
        <int>(walk.allowed[card] >> there & walk.allowed[other] >> here & 1)
        & <int>is_met(&walk.guards[ours][source].leaving, our_places)
        & <int>is_met(&walk.guards[ours][destination].entering, our_places)
        & <int>is_met(&walk.guards[theirs][destination].leaving, their_places)
        & <int>is_met(&walk.guards[theirs][source].entering, their_places)
    )
    if walk.is_tilted:
        is_accepted &= <int>(
            gain_of(walk, card, destination, deal.places[ours])
            * gain_of(walk, other, source, deal.places[theirs]) * <float>(1 << 24)
            > gain_of(walk, card, source, our_places)
            * gain_of(walk, other, destination, their_places) * <int>(noise & 0xFFFFFF)
        )
    if walk.crowded_sets & (bit(ours) | bit(theirs)) & -<Bits>is_accepted:
        is_accepted = fits(walk, ours, our_places) and fits(walk, theirs, their_places)
    moved &= -<Bits>is_accepted
    deal.places[ours] ^= moved
    deal.places[theirs] ^= moved
    cdef int change = (card ^ other) & -is_accepted
    deal.card_in[here], deal.card_in[there] = card ^ change, other ^ change


cdef inline float gain_of(const Walk* walk, int card, int zone, Bits places) noexcept nogil:
    """The factor for a card's coming to a zone, with its set in these places before."""
    cdef int count = count_bits(places & walk.places_in[zone])
    return walk.tilt[card][zone] * walk.steps[walk.set_of[card]][zone][count]


cdef inline void try_rotations(const Walk* walk, Deal* deal, Rng* rng) noexcept nogil:
    cdef Proposal proposal
    cdef uint64_t noise = 0
    proposal.places = 0
    while not noise & 7:
        noise = random_word(rng)
        if not add_rotation(
            &proposal, deal, walk.allowed,
            walk.movable[scale_below(noise >> 32, walk.movable_count)], rng,
        ):
            return
    accept_or_reject(walk, &proposal, deal, rng)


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
    const Walk* walk, const Proposal* proposal, Deal* deal, Rng* rng
) noexcept nogil:
    cdef double before = 1, after = 1
    cdef int card_set, place
    cdef Bits places = proposal.places, sets = toggle(walk, proposal, deal), rest = sets
    cdef float fraction = random_fraction(rng)
    while rest:
        card_set = pop_lowest_bit(&rest)
        after *= fits(walk, card_set, deal.places[card_set])
    if after and walk.is_tilted:
        after = weight_of(walk, sets, places, proposal.card_in, deal)
        toggle(walk, proposal, deal)
        before = weight_of(walk, sets, places, deal.card_in, deal)
        toggle(walk, proposal, deal)
    if after <= before * fraction:
        toggle(walk, proposal, deal)
        return
    while places:
        place = pop_lowest_bit(&places)
        deal.card_in[place] = proposal.card_in[place]


cdef inline double weight_of(
    const Walk* walk, Bits sets, Bits places, const uint8_t* card_in, const Deal* deal
) noexcept nogil:
    """The factors of a deal's weight that belong to some sets, and to the cards in some places."""
    cdef double weight = 1
    cdef int card_set, place, zone, count
    while places:
        place = pop_lowest_bit(&places)
        weight *= walk.tilt[card_in[place]][walk.zone_of[place]]
    while sets:
        card_set = pop_lowest_bit(&sets)
        for zone in range(DECK):
            for count in range(count_bits(deal.places[card_set] & walk.places_in[zone])):
                weight *= walk.steps[card_set][zone][count]
    return weight


cdef inline Bits toggle(const Walk* walk, const Proposal* proposal, Deal* deal) noexcept nogil:
    """Moves the sets to their proposed places, or back if it is called again. Gives those sets."""
    cdef Bits places = proposal.places, sets = 0
    cdef int place
    while places:
        place = pop_lowest_bit(&places)
        deal.places[walk.set_of[deal.card_in[place]]] ^= bit(place)
        deal.places[walk.set_of[proposal.card_in[place]]] ^= bit(place)
        sets |= bit(walk.set_of[deal.card_in[place]])
    return sets


cdef inline bint is_met(const Bound* bound, Bits places) noexcept nogil:
    return count_bits(places & bound.places) >= bound.least


cdef inline bint fits(const Walk* walk, int card_set, Bits places) noexcept nogil:
    cdef int i, unmet = 0
    for i in range(walk.first_bound[card_set], walk.first_bound[card_set + 1]):
        unmet |= not is_met(&walk.bounds[i], places)
    return not unmet


cdef inline Bits pick(Bits bits, uint32_t noise) noexcept nogil:
    return isolate_nth_bit(bits, scale_below(noise, count_bits(bits)))
