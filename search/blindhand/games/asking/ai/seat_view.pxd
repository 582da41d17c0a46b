# A SeatView is all that one seat can see, with the quick odds that the rules alone give it.
# A policy is given a SeatView and never a Table, so it cannot use a secret.

from libc.stdint cimport uint8_t
from libc.string cimport memset

from blindhand.games.asking.ai.public_knowledge cimport Player, PublicKnowledge
from blindhand.games.asking.rules.events cimport MAX_CARDS, MAX_SETS, Shape
from blindhand.games.asking.rules.house_rules cimport HouseRules
from blindhand.games.asking.rules.play cimport askable_faces, askable_seats, books_of
from blindhand.games.asking.rules.table cimport Table
from blindhand.search.bits cimport Bits, bit, count_bits, pop_lowest_bit
from blindhand.search.rules cimport MAX_SEATS


cdef struct SeatView:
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
    SeatView* view, const Table* table, const PublicKnowledge* known, int seat
) noexcept nogil:
    """Leaves the odds to `estimate_odds`. Off its turn, a seat has nothing to ask."""
    cdef int face, other, shift = table.masks.face_shift
    cdef Bits cards = table.hands[seat], faces = 0
    view.known, view.shape, view.rules = known, &table.shape, &table.rules
    view.seat, view.deck_size = seat, table.deck_size
    view.targets = view.faces = view.sets = view.sets_held = 0
    if seat == table.to_move:
        view.targets, faces = askable_seats(table), askable_faces(table)
    while faces:
        face = pop_lowest_bit(&faces) >> shift
        view.faces |= bit(face)
        view.sets |= bit(known.set_of[face])
    for other in range(table.players):
        view.books[other] = books_of(table, other)
    memset(view.held, 0, sizeof(view.held))
    memset(view.held_of_set, 0, sizeof(view.held_of_set))
    while cards:
        face = pop_lowest_bit(&cards) >> shift
        view.held[face] += 1
        view.held_of_set[known.set_of[face]] += 1
        view.sets_held |= bit(known.set_of[face])
    memset(view.unlaid, 0, sizeof(view.unlaid))
    for face in range(table.shape.faces):
        view.unlaid[face] = count_bits(table.unlaid >> (face << shift) & table.masks.face)


cdef inline int on_offer(const SeatView* view, int face) noexcept nogil:
    """How many copies rivals have shown."""
    return view.known.shown[face] - view.known.seats[view.seat].shown[face]


cdef inline void estimate_odds(SeatView* view) noexcept nogil:
    """The weights are scaled until each place expects about as many cards as it has (Sinkhorn)."""
    cdef const PublicKnowledge* known = view.known
    cdef int face, seat
    cdef float loose[MAX_CARDS]
    cdef float mass[MAX_CARDS]
    cdef float ones[MAX_CARDS]
    cdef float tiny = 1e-9
    for face in range(known.faces):
        view.unseen[face] = max(0, view.unlaid[face] - view.held[face] - on_offer(view, face))
        ones[face] = 1
    estimate_claims(view)
    for face in range(known.faces):
        loose[face] = view.unseen[face] * view.unclaimed[face]
    view.deck_weight = view.deck_size
    for seat in range(known.players):
        view.scales[seat] = seat != view.seat and known.seats[seat].free > 0
    share_out(view)
    for _ in range(1 if view.deck_size > known.players else 3):
        for face in range(known.faces):
            mass[face] = loose[face] * view.share[face]
        view.deck_weight = view.deck_size / (dot(mass, ones, known.faces) + tiny)
        for seat in range(known.players):
            if view.scales[seat]:
                view.scales[seat] = known.seats[seat].free / (
                    dot(mass, known.seats[seat].slots, known.faces) + <float>1e-3
                )
        share_out(view)
    for seat in range(known.players):
        if seat != view.seat:
            tabulate_odds(view, seat)


cdef inline float dot(const float* a, const float* b, int count) noexcept nogil:
    cdef float sums[4]
    cdef int i, lane
    memset(sums, 0, sizeof(sums))
    for i in range(count >> 2):
        for lane in range(4):
            sums[lane] += a[4 * i + lane] * b[4 * i + lane]
    return (sums[0] + sums[1]) + (sums[2] + sums[3])


cdef inline void share_out(SeatView* view) noexcept nogil:
    cdef int face, seat, faces = view.known.faces
    cdef const float* slots
    cdef float totals[MAX_CARDS]
    cdef float scale, one = 1, tiny = 1e-9
    for face in range(faces):
        totals[face] = view.deck_weight
    for seat in range(view.known.players):
        scale = view.scales[seat]
        slots = &view.known.seats[seat].slots[0]
        for face in range(faces if scale else 0):
            totals[face] += scale * slots[face]
    for face in range(faces):  # a face with no place gets no share
        view.share[face] = (one if totals[face] > tiny else <float>0) / (totals[face] + tiny)


cdef inline void estimate_claims(SeatView* view) noexcept nogil:
    """Each claim gives its suspects odds. Those of two rivals on one card compete."""
    cdef const PublicKnowledge* known = view.known
    cdef const Player* rival
    cdef int seat, face, first
    cdef Bits sets, suspected = 0, faces
    cdef float total, weight, one = 1, tiny = 1e-6
    for face in range(known.faces):
        view.unclaimed[face] = one
    for seat in range(known.players):
        rival = &known.seats[seat]
        memset(view.claimed[seat], 0, known.faces * sizeof(float))
        sets = rival.claiming if seat != view.seat else 0
        while sets:
            first, total = pop_lowest_bit(&sets) * known.faces_a_set, 0
            for face in range(first, first + known.faces_a_set):
                total += rival.suspects[face] * view.unseen[face]
            for face in range(first, first + known.faces_a_set):
                weight = rival.suspects[face] * view.unseen[face]
                if weight:
                    view.claimed[seat][face] = weight / (total - weight + tiny * total)
                    view.unclaimed[face] += view.claimed[seat][face]
                    suspected |= bit(face)
    faces = suspected
    while faces:
        face = pop_lowest_bit(&faces)
        view.unclaimed[face] = one / view.unclaimed[face]
        for seat in range(known.players):
            view.claimed[seat][face] *= view.unclaimed[face]


cdef inline void tabulate_odds(SeatView* view, int seat) noexcept nogil:
    """For all faces at once, which is cheaper than the branches of a few at a time."""
    cdef const PublicKnowledge* known = view.known
    cdef const Player* rival = &known.seats[seat]
    cdef float* each = view.each_copy[seat]
    cdef float* hidden = view.hidden[seat]
    cdef float none, elsewhere, chance, one = 1, scale = view.scales[seat]
    cdef int face, card_set
    cdef Bits sets = rival.showing
    for face in range(known.faces):
        chance = view.unclaimed[face] * scale * rival.slots[face] * view.share[face]
        each[face] = (view.claimed[seat][face] + chance) * min(one, view.unseen[face])
    while sets:
        card_set = pop_lowest_bit(&sets)
        if rival.interest[card_set].shown + 1 >= view.shape.book_size:  # one more makes a book
            memset(&each[card_set * known.faces_a_set], 0, known.faces_a_set * sizeof(float))
    if view.shape.copies == 1:
        for face in range(known.faces):
            hidden[face] = one - (one - min(one, each[face]))
        return
    for face in range(known.faces):
        elsewhere = one - min(one, each[face])
        none = elsewhere * power_if(elsewhere, view.unseen[face] - 1)
        none = none * power_if(elsewhere, view.unseen[face] - 2)
        hidden[face] = one - none * power_if(elsewhere, view.unseen[face] - 3)


cdef inline float power_if(float factor, float copies) noexcept nogil:
    """The factor if there is at least one copy, and otherwise 1."""
    return min(<float>1, max(factor, <float>1 - copies))


cdef inline float each_copy(const SeatView* view, int seat, int face) noexcept nogil:
    """The chance that one given unseen copy is with a rival."""
    return view.each_copy[seat][face]


cdef inline float each_copy_in_deck(const SeatView* view, int face) noexcept nogil:
    return view.unclaimed[face] * view.deck_weight * view.share[face]


cdef inline float hidden_chance(const SeatView* view, int seat, int face) noexcept nogil:
    """That a rival holds a copy which it has not shown."""
    return view.hidden[seat][face]


cdef inline float hit_chance(const SeatView* view, int seat, int face) noexcept nogil:
    return min(<float>1, view.hidden[seat][face] + view.known.seats[seat].shown[face])


cdef inline Bits alike_faces(const SeatView* view, int face) noexcept nogil:
    """Nothing tells apart the unseen faces of a set that nobody has asked for."""
    cdef int other, first = view.known.set_of[face] * view.known.faces_a_set
    cdef Bits alike = 0
    for other in range(first, first + view.known.faces_a_set):
        alike |= <Bits>(view.unseen[other] > 0) << other
    alike &= ~view.known.mentioned
    return alike if alike & bit(face) else bit(face)


cdef inline bint is_sure(float chance) noexcept nogil:
    return chance > <float>0.9999


cdef inline bint is_futile(float chance) noexcept nogil:
    return chance < <float>1e-5
