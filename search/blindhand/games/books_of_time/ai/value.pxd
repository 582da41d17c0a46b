# The value of a position: the final score that the seat to move can expect, at any decision.
#
# The network's first layer takes each book beside the seat's own features, with weights that the
# three colours share, and sums what it finds. A move changes few features, so an Accumulator
# keeps that layer's sums and is brought up to date.

cimport cython

from blindhand.games.books_of_time.ai.features cimport (
    Clock, Goals, Income, Prospects, SeatFeatures, Yields,
)
from blindhand.games.books_of_time.components.component_tables cimport (
    COLOURS, ComponentTables, PageId, Tables,
)
from blindhand.games.books_of_time.rules.world cimport OFFER_SIZE, Player, World
from blindhand.learning.network cimport Network

cpdef enum:
    UNITS = 128  # of the first layer
    POINTS_AN_OUTPUT = 20


cdef struct BookFeatures:
    Income income
    Goals goals
    Prospects prospects


cdef struct Features:
    SeatFeatures seat
    BookFeatures books[COLOURS]


cdef struct Accumulator:  # all zeros will do for a start
    float seat_sums[UNITS]
    float book_sums[COLOURS][UNITS]
    Features features
    Player player  # what the features describe
    PageId offer[OFFER_SIZE]
    int revisions_left  # before it starts afresh, so that rounding errors cannot pile up


@cython.final
cdef class Value:
    cdef ComponentTables compiled
    cdef const Tables* tables
    cdef Yields yields
    cdef readonly Network network

    cdef void revise(self, const World* world, Clock clock, Accumulator* sums) noexcept nogil
    cdef void revise_book(
        self, Accumulator* sums, int colour, void* old, const void* new, size_t size
    ) noexcept nogil
    cdef float evaluate(self, const World* world, Clock clock, Accumulator* sums) noexcept nogil
    # The network's inputs: a row for each book.
    cdef void describe(self, const World* world, Clock clock, float* rows) noexcept nogil
