"""The value's features, for people who train their own. See games/observer.py.

An action is a place in the list of legal moves, and its row describes where that move leads.
"""

cimport cython
from libc.stdint cimport int8_t

from blindhand.games.books_of_time.ai.features cimport SeatFeatures
from blindhand.games.books_of_time.ai.policy cimport blindfold, clock_of, play_blind
from blindhand.games.books_of_time.ai.value cimport (
    POINTS_AN_OUTPUT, BookFeatures, Features, Value,
)
from blindhand.games.books_of_time.components.component_tables cimport COLOURS
from blindhand.games.books_of_time.rules.legal cimport list_moves
from blindhand.games.books_of_time.rules.state cimport State
from blindhand.games.books_of_time.rules.world cimport (
    MAX_MOVES, SETUP, World, copy_world, mover_of,
)
from blindhand.search.rules cimport Move

from blindhand.games.books_of_time.ai.value import ARCHITECTURE
from blindhand.games.books_of_time.components import terms


cdef struct Input:  # one of the network's, which has one for each book
    SeatFeatures seat
    BookFeatures book


cdef struct Row:
    Features features
    float points_gained


cdef tuple feature_names():
    names, first_book = ARCHITECTURE.features, sizeof(SeatFeatures) // sizeof(float)
    books = [
        name.replace("book", colour, 1) for colour in terms.COLOURS for name in names[first_book:]
    ]
    return (*names[:first_book], *books, "points_gained")


@cython.final
cdef class BooksOfTimeObserver:
    cdef State state
    cdef Value value

    features = feature_names()
    actions = MAX_MOVES

    def __init__(self, State state not None, Value value not None):
        self.state, self.value = state, value

    @property
    def to_move(self):
        return self.state.to_move

    def legal_moves(self):
        return dict(enumerate(self.state.legal_moves()))

    def observe(self, float[:, ::1] rows, int8_t[::1] mask):
        cdef World blind
        cdef Move moves[MAX_MOVES]
        cdef int i
        if (rows.shape[0], rows.shape[1] * sizeof(float), mask.shape[0]) != (
            MAX_MOVES, sizeof(Row), MAX_MOVES
        ):
            raise ValueError("the arrays are not of this game's shape")
        if self.to_move is None:
            return
        cdef State view = self.state.view(self.to_move)
        blindfold(view.tables, &view.world, &blind)
        for i in range(list_moves(view.tables, &view.world, moves)):
            mask[i] = 1
            self.describe_after(&blind, moves[i], <Row*>&rows[i, 0])

    cdef void describe_after(self, const World* blind, Move move, Row* row) noexcept:
        cdef World after
        cdef Move moves[MAX_MOVES]
        cdef Input inputs[COLOURS]
        cdef int colour
        copy_world(&after, blind)
        cdef int count = play_blind(self.value.tables, &after, move, moves)
        while after.phase == SETUP:  # a choice shows only once all three are made
            count = play_blind(self.value.tables, &after, moves[0], moves)
        self.value.describe(&after, clock_of(&after, count), <float*>inputs)
        row.features.seat = inputs[0].seat
        for colour in range(COLOURS):
            row.features.books[colour] = inputs[colour].book
        row.points_gained = mover_of(&after).points - mover_of(blind).points
        row.points_gained /= <int>POINTS_AN_OUTPUT

    def play(self, Move move):
        self.state = self.state.after(move)

    def scores(self):
        return [sum(self.state.score(seat)) for seat in range(self.state.seats)]

    def leaders(self):
        return self.state.leaders()
