# The value of a position: the final score that the seat to move can expect, at any decision.
#
# It is a small network. Each book feeds a layer of its own, with weights that the three colours
# share; the seat's features feed those three layers and a fourth; one more layer joins them.
# A move changes few features, so an Accumulator keeps its sums and is brought up to date.

cimport cython

from blindhand.games.books_of_time.ai.features cimport (
    Clock, Goals, Income, Prospects, SeatFeatures, Yields,
)
from blindhand.games.books_of_time.components.component_tables cimport (
    COLOURS, ComponentTables, PageId, Tables,
)
from blindhand.games.books_of_time.rules.world cimport OFFER_SIZE, Player, World

cdef enum:
    SEAT_INPUTS = 50
    BOOK_INPUTS = 102
    BOOK_UNITS = 48
    SEAT_UNITS = 64  # the first BOOK_UNITS are added to each book's
    JOINING_UNITS = 16
    POINTS_AN_OUTPUT = 20


cdef struct Weights:
    float seat[SEAT_INPUTS][SEAT_UNITS]
    float seat_bias[SEAT_UNITS]
    float book[BOOK_INPUTS][BOOK_UNITS]
    float joining[SEAT_UNITS][JOINING_UNITS]
    float joining_bias[JOINING_UNITS]
    float direct[SEAT_UNITS]  # to the output, past the joining layer
    float output[JOINING_UNITS]


cdef struct BookFeatures:
    Income income
    Goals goals
    Prospects prospects


cdef struct Features:
    SeatFeatures seat
    BookFeatures books[COLOURS]


cdef struct Accumulator:
    Features features
    float seat_sums[SEAT_UNITS]
    float book_sums[COLOURS][BOOK_UNITS]
    Player player  # what the features describe
    PageId offer[OFFER_SIZE]


cdef struct Net:  # all that an evaluation needs
    const Tables* tables
    Yields yields
    Weights weights


@cython.final
cdef class ValueNetwork:
    cdef ComponentTables compiled
    cdef Net net


cdef void clear_accumulator(const Net* net, Accumulator* sums) noexcept nogil
cdef float evaluate(
    const Net* net, const World* world, Clock clock, Accumulator* sums
) noexcept nogil
