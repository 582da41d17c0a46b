# The value of a position: the final score that the seat to move can expect, at any decision.
#
# The network's first layer takes each book beside the seat's own features, with weights that the
# three colours share, and sums what it finds. A search meets the same books again and again, so
# each thread remembers that layer's sums for them. A move changes few of the other features, so an
# Accumulator keeps their sums and is brought up to date.

cimport cython
from libc.stdint cimport uint64_t

from blindhand.games.books_of_time.ai.features cimport (
    Clock, Goals, Income, Prospects, SeatFeatures, Yields,
)
from blindhand.games.books_of_time.ai.goals cimport Needs
from blindhand.games.books_of_time.components.component_tables cimport (
    COLOURS, ComponentTables, Tables,
)
from blindhand.games.books_of_time.rules.world cimport World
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
    float prospect_sums[COLOURS][UNITS]
    SeatFeatures seat
    Prospects prospects[COLOURS]
    int revisions_left  # before it starts afresh, so that rounding errors cannot pile up


cdef enum:  # how much a Memory covers: the book, its pages on the board too, and those on offer too
    BOOK
    BOARD
    OFFER
    SCOPES


cdef struct Memory:
    float sums[UNITS]
    uint64_t key
    Needs needs


@cython.final
cdef class Value:
    cdef ComponentTables compiled
    cdef const Tables* tables
    cdef Yields yields
    cdef readonly Network network
    cdef uint64_t serial  # tells its memories from those of any other Value

    cdef const Memory* recall(
        self, const World* world, int colour, const uint64_t* keys, int scope
    ) noexcept nogil
    cdef void describe_scope(
        self, const World* world, int colour, int scope, Needs* needs, BookFeatures* book
    ) noexcept nogil
    cdef float evaluate(self, const World* world, Clock clock, Accumulator* sums) noexcept nogil
    # The network's inputs: a row for each book.
    cdef void describe(self, const World* world, Clock clock, float* rows) noexcept nogil
