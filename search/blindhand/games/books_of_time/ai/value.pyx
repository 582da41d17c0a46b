"""The value network's forward pass. It is laid out in value.pxd, and fitted in trainer.py."""

cimport cython
from libc.string cimport memcmp, memcpy, memset

from blindhand.games.books_of_time.ai.features cimport (
    describe_income, describe_prospects, describe_seat, weigh_effects,
)
from blindhand.games.books_of_time.ai.goals cimport describe_goals
from blindhand.games.books_of_time.components.component_tables cimport MAX_SLOTS, colour_of
from blindhand.games.books_of_time.rules.world cimport Book, mover_of


cdef extern from "blindhand/games/books_of_time/ai/layers.h" nogil:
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
cdef class ValueNetwork:
    def __init__(self, ComponentTables compiled not None, const float[::1] weights not None):
        """`weights` are the arrays of SHAPES, end to end."""
        if weights.shape[0] * sizeof(float) != sizeof(Weights):
            raise ValueError(f"the network does not have {weights.shape[0]} weights")
        self.compiled = compiled
        self.net.tables = &compiled.tables
        weigh_effects(self.net.tables, &self.net.yields)
        memcpy(&self.net.weights, &weights[0], sizeof(Weights))


cdef void clear_accumulator(const Net* net, Accumulator* sums) noexcept nogil:
    memset(sums, 0, sizeof(Accumulator))  # no real book is empty, so each will be described
    memcpy(sums.seat_sums, net.weights.seat_bias, sizeof(sums.seat_sums))


cdef inline void revise_book(
    const Net* net, Accumulator* sums, int colour, void* old, const void* new, size_t size
) noexcept nogil:
    cdef int first = <float*>old - <float*>&sums.features.books[colour]
    revise_book_sums(
        sums.book_sums[colour], net.weights.book[first],
        <float*>old, <const float*>new, size // sizeof(float),
    )


cdef inline int colours_moved(const PageId* old, const PageId* new, int count) noexcept nogil:
    cdef int i, colours = 0
    for i in range(count):
        colours |= (old[i] != new[i]) * (1 << colour_of(old[i]) | 1 << colour_of(new[i]))
    return colours


cdef inline void describe(
    const Net* net, const World* world, Clock clock, Accumulator* sums
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef SeatFeatures seat
    cdef BookFeatures new
    cdef BookFeatures* old
    cdef int colour
    cdef int stale = colours_moved(sums.player.board, player.board, MAX_SLOTS)
    stale |= colours_moved(sums.offer, world.offer, OFFER_SIZE)
    describe_seat(net.tables, &net.yields, world, clock, &seat)
    revise_seat_sums(
        sums.seat_sums, net.weights.seat[0],
        <float*>&sums.features.seat, <float*>&seat, SEAT_INPUTS,
    )
    for colour in range(COLOURS):
        old = &sums.features.books[colour]
        if memcmp(&sums.player.books[colour], &player.books[colour], sizeof(Book)):
            stale |= 1 << colour
            describe_income(net.tables, &net.yields, player, colour, &new.income)
            revise_book(net, sums, colour, &old.income, &new.income, sizeof(Income))
        if (stale >> colour) & 1:
            describe_goals(net.tables, &net.yields, world, colour, &new.goals)
            revise_book(net, sums, colour, &old.goals, &new.goals, sizeof(Goals))
        describe_prospects(net.tables, &net.yields, world, colour, &new.prospects)
        revise_book(net, sums, colour, &old.prospects, &new.prospects, sizeof(Prospects))
    sums.player = player[0]
    memcpy(sums.offer, world.offer, OFFER_SIZE)


cdef float evaluate(
    const Net* net, const World* world, Clock clock, Accumulator* sums
) noexcept nogil:
    describe(net, world, clock, sums)
    return mover_of(world).points + POINTS_AN_OUTPUT * output(
        sums.seat_sums, sums.book_sums[0], net.weights.joining[0]
    )
