"""The value network on a position. It is laid out in value.pxd."""

cimport cython
from libc.string cimport memcmp, memcpy, memset

from blindhand.games.books_of_time.ai.features cimport (
    describe_income, describe_prospects, describe_seat, weigh_effects,
)
from blindhand.games.books_of_time.ai.goals cimport describe_goals
from blindhand.games.books_of_time.components.component_tables cimport MAX_SLOTS, colour_of
from blindhand.games.books_of_time.rules.world cimport Book, mover_of

from blindhand.learning.architecture import Architecture

cdef int REVISIONS = 1000
cdef int INPUTS_A_REVISION = 64
cdef int SEAT_INPUTS = sizeof(SeatFeatures) // sizeof(float)
cdef int BOOK_INPUTS = sizeof(BookFeatures) // sizeof(float)


cdef list paths(str path, part):
    if isinstance(part, float):
        return [path]
    items = part.items() if isinstance(part, dict) else enumerate(part)
    return [each for name, value in items for each in paths(f"{path}.{name}", value)]


cdef tuple feature_names():
    cdef Features blank
    memset(&blank, 0, sizeof(Features))
    return tuple(paths("seat", blank.seat) + paths("book", blank.books[0]))


ARCHITECTURE = Architecture(feature_names(), (UNITS, 32), ("points to come",), parts=COLOURS)


cdef inline int colours_moved(const PageId* old, const PageId* new, int count) noexcept nogil:
    cdef int i, colours = 0
    for i in range(count):
        colours |= (old[i] != new[i]) * (1 << colour_of(old[i]) | 1 << colour_of(new[i]))
    return colours


@cython.final
cdef class Value:
    def __init__(self, ComponentTables compiled not None, Network network not None):
        if network.architecture != ARCHITECTURE:
            raise ValueError("the network is not for these features")
        self.compiled, self.tables, self.network = compiled, &compiled.tables, network
        weigh_effects(self.tables, &self.yields)

    cdef float evaluate(self, const World* world, Clock clock, Accumulator* sums) noexcept nogil:
        cdef float output
        self.revise(world, clock, sums)
        self.network.finish_pooled(sums.seat_sums, sums.book_sums[0], COLOURS, &output)
        return mover_of(world).points + POINTS_AN_OUTPUT * output

    cdef void revise(self, const World* world, Clock clock, Accumulator* sums) noexcept nogil:
        cdef const Player* player = mover_of(world)
        cdef SeatFeatures seat
        cdef BookFeatures new
        cdef BookFeatures* old
        cdef int colour
        if not sums.revisions_left:
            memset(sums, 0, sizeof(Accumulator))  # no real book is empty, so each is described
            self.network.start(sums.seat_sums)
            sums.revisions_left = REVISIONS
        sums.revisions_left -= 1

        cdef int stale = colours_moved(sums.player.board, player.board, MAX_SLOTS)
        stale |= colours_moved(sums.offer, world.offer, OFFER_SIZE)
        describe_seat(self.tables, &self.yields, world, clock, &seat)
        self.network.revise(
            sums.seat_sums, 0, <float*>&sums.features.seat, <float*>&seat, SEAT_INPUTS
        )
        for colour in range(COLOURS):
            old = &sums.features.books[colour]
            if memcmp(&sums.player.books[colour], &player.books[colour], sizeof(Book)):
                stale |= 1 << colour
                describe_income(self.tables, &self.yields, player, colour, &new.income)
                self.revise_book(sums, colour, &old.income, &new.income, sizeof(Income))
            if (stale >> colour) & 1:
                describe_goals(self.tables, &self.yields, world, colour, &new.goals)
                self.revise_book(sums, colour, &old.goals, &new.goals, sizeof(Goals))
            describe_prospects(self.tables, &self.yields, world, colour, &new.prospects)
            self.revise_book(sums, colour, &old.prospects, &new.prospects, sizeof(Prospects))
        sums.player = player[0]
        memcpy(sums.offer, world.offer, OFFER_SIZE)

    cdef inline void revise_book(
        self, Accumulator* sums, int colour, void* old, const void* new, size_t size
    ) noexcept nogil:
        cdef int first = SEAT_INPUTS + (<float*>old - <float*>&sums.features.books[colour])
        cdef int done = 0, count = size // sizeof(float)
        while done < count:
            self.network.revise(
                sums.book_sums[colour], first + done, <float*>old + done, <const float*>new + done,
                min(count - done, INPUTS_A_REVISION),
            )
            done += INPUTS_A_REVISION

    cdef void describe(self, const World* world, Clock clock, float* rows) noexcept nogil:
        cdef BookFeatures* book
        cdef int colour
        for colour in range(COLOURS):
            describe_seat(self.tables, &self.yields, world, clock, <SeatFeatures*>rows)
            book = <BookFeatures*>(rows + SEAT_INPUTS)
            describe_income(self.tables, &self.yields, mover_of(world), colour, &book.income)
            describe_goals(self.tables, &self.yields, world, colour, &book.goals)
            describe_prospects(self.tables, &self.yields, world, colour, &book.prospects)
            rows += SEAT_INPUTS + BOOK_INPUTS
