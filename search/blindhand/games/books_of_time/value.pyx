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


cdef extern from "blindhand/games/books_of_time/layers.h" nogil:
    enum:
        BH_BOOK_UNITS, BH_SEAT_UNITS, BH_JOINING_UNITS
    void revise_seat_sums "bh_revise_seat" (
        float* sums, const float* weights, float* old, const float* new, int count
    ) noexcept
    void revise_book_sums "bh_revise_book" (
        float* sums, const float* weights, float* old, const float* new, int count
    ) noexcept
    float output "bh_output" (const float* seat, const float* books, const float* head) noexcept


assert [BOOK_UNITS, SEAT_UNITS, JOINING_UNITS] == [BH_BOOK_UNITS, BH_SEAT_UNITS, BH_JOINING_UNITS]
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


cdef inline void revise_book(
    const Scales* scales, Appraisal* appraisal, int colour, void* old, const void* new, size_t size
) noexcept nogil:
    cdef int first = <float*>old - <float*>&appraisal.features.books[colour]
    revise_book_sums(
        appraisal.book_sums[colour], scales.network.book[first],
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
    revise_seat_sums(
        appraisal.seat_sums, scales.network.seat[0],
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


cdef float appraise(
    const Scales* scales, const World* world, Clock clock, Appraisal* appraisal
) noexcept nogil:
    describe(scales, world, clock, appraisal)
    return mover_of(world).points + POINTS_AN_OUTPUT * output(
        appraisal.seat_sums, appraisal.book_sums[0], scales.network.joining[0]
    )
