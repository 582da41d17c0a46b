# All that one seat can see, and the quick odds that it works out from that by the rules alone.
# A policy is given a Sight and never a Table, so it cannot use a secret.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from blindhand.games.asking.ai.public_knowledge cimport Player, PublicKnowledge
from blindhand.games.asking.events cimport MAX_CARDS, MAX_SETS, Shape
from blindhand.games.asking.house_rules cimport HouseRules
from blindhand.games.asking.rules cimport askable_faces, askable_seats, books_of
from blindhand.games.asking.table cimport Table
from blindhand.search.bits cimport Bits, bit, count_bits, pop_lowest_bit
from blindhand.search.rules cimport MAX_SEATS


cdef struct Sight:
    const PublicKnowledge* known
    const Shape* shape
    const HouseRules* rules
    int seat
    int deck_size
    int books[MAX_SEATS]
    Bits targets, faces, sets  # that it may ask, and ask for
    Bits sets_held
    uint8_t held[MAX_CARDS]  # copies, by face
    uint8_t held_of_set[MAX_SETS]
    uint8_t unlaid[MAX_CARDS]

    # The odds. A copy whose place is unknown is in each place in proportion to its weight there.
    float unseen[MAX_CARDS]  # such copies
    float scales[MAX_SEATS]  # a rival's weight for each of its slots
    float deck_weight
    float share[MAX_CARDS]  # the chance for each unit of weight
    float unclaimed[MAX_CARDS]  # the chance that the card is no rival's claimed one
    float claimed[MAX_SEATS][MAX_CARDS]  # and that it is this rival's
    float each_copy[MAX_SEATS][MAX_CARDS]
    float hidden[MAX_SEATS][MAX_CARDS]


cdef inline void look(
    Sight* sight, const Table* table, const PublicKnowledge* known, int seat
) noexcept nogil:
    """Leaves the odds to `estimate_odds`. Off its turn, a seat has nothing to ask."""
    cdef int face, other, shift = table.masks.face_shift
    cdef Bits cards = table.hands[seat], faces = 0
    sight.known, sight.shape, sight.rules = known, &table.shape, &table.rules
    sight.seat, sight.deck_size = seat, table.deck_size
    sight.targets = sight.faces = sight.sets = sight.sets_held = 0
    if seat == table.to_move:
        sight.targets, faces = askable_seats(table), askable_faces(table)
    while faces:
        face = pop_lowest_bit(&faces) >> shift
        sight.faces |= bit(face)
        sight.sets |= bit(known.set_of[face])
    for other in range(table.players):
        sight.books[other] = books_of(table, other)
    memset(sight.held, 0, sizeof(sight.held))
    memset(sight.held_of_set, 0, sizeof(sight.held_of_set))
    while cards:
        face = pop_lowest_bit(&cards) >> shift
        sight.held[face] += 1
        sight.held_of_set[known.set_of[face]] += 1
        sight.sets_held |= bit(known.set_of[face])
    memset(sight.unlaid, 0, sizeof(sight.unlaid))
    for face in range(table.shape.faces):
        sight.unlaid[face] = count_bits(table.unlaid >> (face << shift) & table.masks.face)


cdef inline int on_offer(const Sight* sight, int face) noexcept nogil:
    """How many copies rivals have shown."""
    return sight.known.shown[face] - sight.known.seats[sight.seat].shown[face]


cdef inline void estimate_odds(Sight* sight) noexcept nogil:
    """The weights are scaled until each place expects about as many cards as it has (Sinkhorn)."""
    cdef const PublicKnowledge* known = sight.known
    cdef int face, seat
    cdef float loose[MAX_CARDS]
    cdef float mass[MAX_CARDS]
    cdef float ones[MAX_CARDS]
    cdef float tiny = 1e-9
    for face in range(known.faces):
        sight.unseen[face] = max(0, sight.unlaid[face] - sight.held[face] - on_offer(sight, face))
        ones[face] = 1
    estimate_claims(sight)
    for face in range(known.faces):
        loose[face] = sight.unseen[face] * sight.unclaimed[face]
    sight.deck_weight = sight.deck_size
    for seat in range(known.players):
        sight.scales[seat] = seat != sight.seat and known.seats[seat].free > 0
    share_out(sight)
    for _ in range(1 if sight.deck_size > known.players else 3):
        for face in range(known.faces):
            mass[face] = loose[face] * sight.share[face]
        sight.deck_weight = sight.deck_size / (dot(mass, ones, known.faces) + tiny)
        for seat in range(known.players):
            if sight.scales[seat]:
                sight.scales[seat] = known.seats[seat].free / (
                    dot(mass, known.seats[seat].slots, known.faces) + <float>1e-3
                )
        share_out(sight)
    for seat in range(known.players):
        if seat != sight.seat:
            tabulate_odds(sight, seat)


cdef inline float dot(const float* a, const float* b, int count) noexcept nogil:
    cdef float sums[4]
    cdef int i, lane
    memset(sums, 0, sizeof(sums))
    for i in range(count >> 2):
        for lane in range(4):
            sums[lane] += a[4 * i + lane] * b[4 * i + lane]
    return (sums[0] + sums[1]) + (sums[2] + sums[3])


cdef inline void share_out(Sight* sight) noexcept nogil:
    cdef int face, seat, faces = sight.known.faces
    cdef const float* slots
    cdef float totals[MAX_CARDS]
    cdef float scale, one = 1, tiny = 1e-9
    for face in range(faces):
        totals[face] = sight.deck_weight
    for seat in range(sight.known.players):
        scale = sight.scales[seat]
        slots = &sight.known.seats[seat].slots[0]
        for face in range(faces if scale else 0):
            totals[face] += scale * slots[face]
    for face in range(faces):  # a face with no place gets no share
        sight.share[face] = (one if totals[face] > tiny else <float>0) / (totals[face] + tiny)


cdef inline void estimate_claims(Sight* sight) noexcept nogil:
    """Each claim gives its suspects odds. Those of two rivals on one card compete."""
    cdef const PublicKnowledge* known = sight.known
    cdef const Player* rival
    cdef int seat, face, first
    cdef Bits sets, suspected = 0, faces
    cdef float total, weight, one = 1, tiny = 1e-6
    for face in range(known.faces):
        sight.unclaimed[face] = one
    for seat in range(known.players):
        rival = &known.seats[seat]
        memset(sight.claimed[seat], 0, known.faces * sizeof(float))
        sets = rival.claiming if seat != sight.seat else 0
        while sets:
            first, total = pop_lowest_bit(&sets) * known.faces_a_set, 0
            for face in range(first, first + known.faces_a_set):
                total += rival.suspects[face] * sight.unseen[face]
            for face in range(first, first + known.faces_a_set):
                weight = rival.suspects[face] * sight.unseen[face]
                if weight:
                    sight.claimed[seat][face] = weight / (total - weight + tiny * total)
                    sight.unclaimed[face] += sight.claimed[seat][face]
                    suspected |= bit(face)
    faces = suspected
    while faces:
        face = pop_lowest_bit(&faces)
        sight.unclaimed[face] = one / sight.unclaimed[face]
        for seat in range(known.players):
            sight.claimed[seat][face] *= sight.unclaimed[face]


cdef inline void tabulate_odds(Sight* sight, int seat) noexcept nogil:
    """For all faces at once, which is cheaper than the branches of a few at a time."""
    cdef const PublicKnowledge* known = sight.known
    cdef const Player* rival = &known.seats[seat]
    cdef float* each = sight.each_copy[seat]
    cdef float* hidden = sight.hidden[seat]
    cdef float none, elsewhere, chance, one = 1, scale = sight.scales[seat]
    cdef int face, card_set
    cdef Bits sets = rival.showing
    for face in range(known.faces):
        chance = sight.unclaimed[face] * scale * rival.slots[face] * sight.share[face]
        each[face] = (sight.claimed[seat][face] + chance) * min(one, sight.unseen[face])
    while sets:
        card_set = pop_lowest_bit(&sets)
        if rival.interest[card_set].shown + 1 >= sight.shape.book_size:  # one more makes a book
            memset(&each[card_set * known.faces_a_set], 0, known.faces_a_set * sizeof(float))
    if sight.shape.copies == 1:
        for face in range(known.faces):
            hidden[face] = one - (one - min(one, each[face]))
        return
    for face in range(known.faces):
        elsewhere = one - min(one, each[face])
        none = elsewhere * power_if(elsewhere, sight.unseen[face] - 1)
        none = none * power_if(elsewhere, sight.unseen[face] - 2)
        hidden[face] = one - none * power_if(elsewhere, sight.unseen[face] - 3)


cdef inline float power_if(float factor, float copies) noexcept nogil:
    """The factor if there is at least one copy, and otherwise 1."""
    return min(<float>1, max(factor, <float>1 - copies))


cdef inline float each_copy(const Sight* sight, int seat, int face) noexcept nogil:
    """The chance that one given unseen copy is with a rival."""
    return sight.each_copy[seat][face]


cdef inline float each_copy_in_deck(const Sight* sight, int face) noexcept nogil:
    return sight.unclaimed[face] * sight.deck_weight * sight.share[face]


cdef inline float hidden_chance(const Sight* sight, int seat, int face) noexcept nogil:
    """That a rival holds a copy which it has not shown."""
    return sight.hidden[seat][face]


cdef inline float hit_chance(const Sight* sight, int seat, int face) noexcept nogil:
    return min(<float>1, sight.hidden[seat][face] + sight.known.seats[seat].shown[face])


cdef inline Bits alike_faces(const Sight* sight, int face) noexcept nogil:
    """Nothing tells apart the unseen faces of a set that nobody has asked for."""
    cdef int other, first = sight.known.set_of[face] * sight.known.faces_a_set
    cdef Bits alike = 0
    for other in range(first, first + sight.known.faces_a_set):
        alike |= <Bits>(sight.unseen[other] > 0) << other
    alike &= ~sight.known.mentioned
    return alike if alike & bit(face) else bit(face)


cdef inline bint is_sure(float chance) noexcept nogil:
    return chance > <float>0.9999


cdef inline bint is_futile(float chance) noexcept nogil:
    return chance < <float>1e-5
