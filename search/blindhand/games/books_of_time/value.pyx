"""The value network's forward pass. It is laid out in value.pxd, and fitted in trainer.py."""

cimport cython
from libc.string cimport memcmp, memcpy, memset

from blindhand.games.books_of_time.features cimport (
    describe_engine,
    describe_prospects,
    describe_seat,
    weigh_effects,
)
from blindhand.games.books_of_time.goals cimport describe_goals
from blindhand.games.books_of_time.kit cimport MAX_SLOTS, colour_of
from blindhand.games.books_of_time.world cimport Book, mover_of

assert sizeof(SeatFeatures) == SEAT_INPUTS * sizeof(float), sizeof(SeatFeatures)
assert sizeof(BookFeatures) == BOOK_INPUTS * sizeof(float), sizeof(BookFeatures)

OUTPUT_POINTS = POINTS_AN_OUTPUT
SHAPES = {
    "seat": (SEAT_INPUTS, SEAT_UNITS),
    "seat_bias": (SEAT_UNITS,),
    "book": (BOOK_INPUTS, BOOK_UNITS),
    "joining": (SEAT_UNITS, JOINING_UNITS),
    "joining_bias": (JOINING_UNITS,),
    "direct": (SEAT_UNITS,),
    "output": (JOINING_UNITS,),
}


@cython.final
cdef class Valuer:
    def __init__(self, CompiledKit compiled not None, const float[::1] weights not None):
        """`weights` are the arrays of SHAPES, end to end."""
        if weights.shape[0] * sizeof(float) != sizeof(Network):
            raise ValueError(f"the network does not have {weights.shape[0]} weights")
        self.compiled = compiled
        self.scales.kit = &compiled.kit
        weigh_effects(self.scales.kit, &self.scales.yields)
        memcpy(&self.scales.network, &weights[0], sizeof(Network))


cdef void clear_appraisal(const Scales* scales, Appraisal* appraisal) noexcept nogil:
    memset(appraisal, 0, sizeof(Appraisal))  # no real book is empty, so each will be described
    memcpy(appraisal.seat_sums, scales.network.seat_bias, sizeof(appraisal.seat_sums))


cdef inline void revise(
    float* sums, int units, const float* weights, float* old, const float* new, int count
) noexcept nogil:
    """Replaces features, and corrects a layer's sums for those that differ."""
    cdef int changed[BOOK_INPUTS]
    cdef float revised[SEAT_UNITS]  # a local copy can stay in registers
    cdef int i, unit, changes = 0
    cdef float change
    for i in range(count):
        changed[changes] = i
        changes += (<const int*>old)[i] != (<const int*>new)[i]
    if changes == 0:
        return
    memcpy(revised, sums, units * sizeof(float))
    for i in range(changes):
        change = new[changed[i]] - old[changed[i]]
        for unit in range(units):
            revised[unit] += change * weights[changed[i] * units + unit]
    memcpy(sums, revised, units * sizeof(float))
    memcpy(old, new, count * sizeof(float))


cdef inline void revise_book(
    const Scales* scales, Appraisal* appraisal, int colour, void* old, const void* new, size_t size
) noexcept nogil:
    cdef int first = <float*>old - <float*>&appraisal.features.books[colour]
    revise(
        appraisal.book_sums[colour], BOOK_UNITS, scales.network.book[first],
        <float*>old, <const float*>new, size // sizeof(float),
    )


cdef inline int colours_moved(const PageId* old, const PageId* new, int count) noexcept nogil:
    cdef int i, colours = 0
    for i in range(count):
        colours |= (old[i] != new[i]) * (1 << colour_of(old[i]) | 1 << colour_of(new[i]))
    return colours


cdef inline void describe(
    const Scales* scales, const World* world, Clock clock, Appraisal* appraisal
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef SeatFeatures seat
    cdef BookFeatures new
    cdef BookFeatures* old
    cdef int colour
    cdef int stale = colours_moved(appraisal.player.board, player.board, MAX_SLOTS)
    stale |= colours_moved(appraisal.offer, world.offer, OFFER_SIZE)
    describe_seat(scales.kit, &scales.yields, world, clock, &seat)
    revise(
        appraisal.seat_sums, SEAT_UNITS, scales.network.seat[0],
        <float*>&appraisal.features.seat, <float*>&seat, SEAT_INPUTS,
    )
    for colour in range(COLOURS):
        old = &appraisal.features.books[colour]
        if memcmp(&appraisal.player.books[colour], &player.books[colour], sizeof(Book)):
            stale |= 1 << colour
            describe_engine(scales.kit, &scales.yields, player, colour, &new.engine)
            revise_book(scales, appraisal, colour, &old.engine, &new.engine, sizeof(Engine))
        if (stale >> colour) & 1:
            describe_goals(scales.kit, &scales.yields, world, colour, &new.goals)
            revise_book(scales, appraisal, colour, &old.goals, &new.goals, sizeof(Goals))
        describe_prospects(scales.kit, &scales.yields, world, colour, &new.prospects)
        revise_book(scales, appraisal, colour, &old.prospects, &new.prospects, sizeof(Prospects))
    appraisal.player = player[0]
    memcpy(appraisal.offer, world.offer, OFFER_SIZE)


cdef extern from *:
    """
    /* Written without a branch, so that loops over it are vectorized. */
    static inline float bh_positive_part(float x) { return (x + __builtin_fabsf(x)) * 0.5f; }
    """
    float positive_part "bh_positive_part" (float x) noexcept nogil


cdef float appraise(
    const Scales* scales, const World* world, Clock clock, Appraisal* appraisal
) noexcept nogil:
    cdef const Network* network = &scales.network
    cdef const float* seat = appraisal.seat_sums
    cdef float pooled[SEAT_UNITS]
    cdef float joined[JOINING_UNITS]
    cdef int i, unit
    cdef float output = 0
    describe(scales, world, clock, appraisal)
    for unit in range(BOOK_UNITS):
        pooled[unit] = (
            positive_part(seat[unit] + appraisal.book_sums[0][unit])
            + positive_part(seat[unit] + appraisal.book_sums[1][unit])
            + positive_part(seat[unit] + appraisal.book_sums[2][unit])
        )
    for unit in range(BOOK_UNITS, SEAT_UNITS):
        pooled[unit] = positive_part(seat[unit])
    memcpy(joined, network.joining_bias, sizeof(joined))
    for i in range(SEAT_UNITS):
        for unit in range(JOINING_UNITS):
            joined[unit] += pooled[i] * network.joining[i][unit]
    for unit in range(JOINING_UNITS):
        joined[unit] = positive_part(joined[unit]) * network.output[unit]
    for unit in range(SEAT_UNITS):
        pooled[unit] *= network.direct[unit]
    for i in range(SEAT_UNITS // JOINING_UNITS):  # summed in columns, which can be vectorized
        for unit in range(JOINING_UNITS):
            joined[unit] += pooled[i * JOINING_UNITS + unit]
    for unit in range(JOINING_UNITS):
        output += joined[unit]
    return mover_of(world).points + POINTS_AN_OUTPUT * output
