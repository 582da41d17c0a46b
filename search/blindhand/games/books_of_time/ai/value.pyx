"""The value network on a position. It is laid out in value.pxd."""

cimport cython
from libc.string cimport memcpy, memset

from blindhand.games.books_of_time.ai.features cimport (
    describe_income, describe_prospects, describe_seat, weigh_effects,
)
from blindhand.games.books_of_time.ai.goals cimport (
    describe_board_goals, describe_book_goals, describe_offer_goals,
)
from blindhand.games.books_of_time.ai.hashing cimport mix_in
from blindhand.games.books_of_time.rules.world cimport OFFER_SIZE, Book, Player, mover_of
from blindhand.learning.kernels cimport add_rows
from blindhand.search.rng cimport scramble

import itertools

from blindhand.learning.architecture import Architecture

cdef extern from * nogil:
    """
    enum { BH_SCOPES = 3, BH_MEMORIES = 512, BH_MEMORY_SIZE = 640 };
    static void *thread_memory(int scope, unsigned hash) {
        static _Thread_local _Alignas(64) char memories[BH_SCOPES][BH_MEMORIES][BH_MEMORY_SIZE];
        return memories[scope][hash % BH_MEMORIES];
    }
    """
    enum: BH_SCOPES
    enum: BH_MEMORY_SIZE
    void* thread_memory(int scope, unsigned int hash) noexcept

if sizeof(Memory) > <size_t>BH_MEMORY_SIZE or <int>SCOPES > <int>BH_SCOPES:
    raise ImportError("a thread has no room for its memories")

cdef enum:
    REVISIONS = 1000
    INPUTS_A_REVISION = 64

cdef int SEAT_INPUTS = sizeof(SeatFeatures) // sizeof(float)
cdef int BOOK_INPUTS = sizeof(BookFeatures) // sizeof(float)
cdef int INCOME_INPUTS = sizeof(Income) // sizeof(float)
cdef int PROSPECT_INPUTS = sizeof(Prospects) // sizeof(float)
cdef object serials = itertools.count(1)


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


cdef inline uint64_t of_colour(uint64_t pages, int colour) noexcept nogil:
    """Of eight pages, a byte each, it marks those of one colour and blanks the others."""
    cdef uint64_t each = 0x0101010101010101ULL
    cdef uint64_t differences = (pages >> 5 ^ colour * each) & 3 * each
    cdef uint64_t matches = ~(differences | differences >> 1) & each
    return (pages | 128 * each) & 255 * matches


cdef inline void find_keys(
    const World* world, int colour, uint64_t serial, uint64_t* keys
) noexcept nogil:
    cdef const Player* player = mover_of(world)
    cdef uint64_t board, offer = 0x7F7F7F7F7F7F7F7FULL
    memcpy(&board, player.board, sizeof(board))
    memcpy(&offer, world.offer, OFFER_SIZE)
    keys[BOOK] = mix_in(serial + colour, &player.books[colour], sizeof(Book))
    keys[BOARD] = scramble(keys[BOOK] ^ of_colour(board, colour))
    keys[OFFER] = scramble(keys[BOARD] ^ of_colour(offer, colour))


@cython.final
cdef class Value:
    def __init__(self, ComponentTables compiled not None, Network network not None):
        if network.architecture != ARCHITECTURE:
            raise ValueError("the network is not for these features")
        self.compiled, self.tables, self.network = compiled, &compiled.tables, network
        self.serial = scramble(next(serials))
        weigh_effects(self.tables, &self.yields)

    cdef float evaluate(self, const World* world, Clock clock, Accumulator* sums) noexcept nogil:
        cdef SeatFeatures seat
        cdef Prospects prospects[COLOURS]
        cdef uint64_t keys[COLOURS][SCOPES]
        cdef float book_sums[COLOURS][UNITS]
        cdef const Memory* memory
        cdef float output
        cdef int colour
        if not sums.revisions_left:
            memset(sums, 0, sizeof(Accumulator))
            self.network.start(sums.seat_sums)
            sums.revisions_left = REVISIONS
        sums.revisions_left -= 1

        describe_seat(self.tables, &self.yields, world, clock, &seat)
        for colour in range(COLOURS):
            describe_prospects(self.tables, &self.yields, world, colour, &prospects[colour])
            find_keys(world, colour, self.serial, keys[colour])
        self.network.revise(sums.seat_sums, 0, <float*>&sums.seat, <float*>&seat, SEAT_INPUTS)
        for colour in range(COLOURS):
            self.network.revise(
                sums.prospect_sums[colour], SEAT_INPUTS + BOOK_INPUTS - PROSPECT_INPUTS,
                <float*>&sums.prospects[colour], <float*>&prospects[colour], PROSPECT_INPUTS,
            )
            memory = self.recall(world, colour, keys[colour], OFFER)
            add_rows(book_sums[colour], memory.sums, sums.prospect_sums[colour], UNITS)
        self.network.finish_pooled(sums.seat_sums, book_sums[0], COLOURS, &output)
        return mover_of(world).points + POINTS_AN_OUTPUT * output

    cdef const Memory* recall(
        self, const World* world, int colour, const uint64_t* keys, int scope
    ) noexcept nogil:
        """It is worked out in the same way whenever it is not there, so no answer depends on what
        the thread did before. It lasts until the next call."""
        cdef Memory* memory = <Memory*>thread_memory(scope, keys[scope] >> 32)
        if memory.key == keys[scope]:
            return memory
        cdef BookFeatures blank, book
        cdef int first = 0 if scope == BOOK else INCOME_INPUTS, end = BOOK_INPUTS - PROSPECT_INPUTS
        if scope == BOOK:
            memset(memory, 0, sizeof(Memory))
        else:
            memory[0] = self.recall(world, colour, keys, scope - 1)[0]
        memory.key = keys[scope]
        memset(<float*>&blank + first, 0, (end - first) * sizeof(float))
        memset(<float*>&book + first, 0, (end - first) * sizeof(float))
        self.describe_scope(world, colour, scope, &memory.needs, &book)
        while first < end:
            self.network.revise(
                memory.sums, SEAT_INPUTS + first, <float*>&blank + first, <float*>&book + first,
                min(end - first, <int>INPUTS_A_REVISION),
            )
            first += INPUTS_A_REVISION
        return memory

    cdef void describe_scope(
        self, const World* world, int colour, int scope, Needs* needs, BookFeatures* book
    ) noexcept nogil:
        """Fills in the features that a scope adds to the one before it."""
        if scope == BOOK:
            describe_income(self.tables, &self.yields, mover_of(world), colour, &book.income)
            describe_book_goals(self.tables, world, colour, needs, &book.goals)
        elif scope == BOARD:
            describe_board_goals(self.tables, &self.yields, world, colour, needs, &book.goals)
        else:
            describe_offer_goals(self.tables, &self.yields, world, colour, needs, &book.goals)

    cdef void describe(self, const World* world, Clock clock, float* rows) noexcept nogil:
        cdef BookFeatures* book
        cdef Needs needs
        cdef int colour, scope
        for colour in range(COLOURS):
            describe_seat(self.tables, &self.yields, world, clock, <SeatFeatures*>rows)
            book = <BookFeatures*>(rows + SEAT_INPUTS)
            memset(book, 0, sizeof(BookFeatures))
            for scope in range(SCOPES):
                self.describe_scope(world, colour, scope, &needs, book)
            describe_prospects(self.tables, &self.yields, world, colour, &book.prospects)
            rows += SEAT_INPUTS + BOOK_INPUTS
