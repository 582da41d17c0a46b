"""The policy's features, for people who train their own. See games/observer.py.

An action is the number of seats skipped to reach the target, times the faces, plus the face.
"""

cimport cython
from libc.stdint cimport int8_t
from libc.string cimport memset

from blindhand.games.asking.ai.common_features cimport Feature, names_in
from blindhand.games.asking.ai.policy_features cimport (
    PolicyRow,
    describe_ask,
    describe_set,
    describe_table,
    describe_target,
)
from blindhand.games.asking.ai.public_knowledge cimport observe, start_knowledge
from blindhand.games.asking.ai.seat_view cimport SeatView, estimate_odds, look
from blindhand.games.asking.ai.world cimport World, play_ask
from blindhand.games.asking.rules.events cimport MAX_CARDS, events_of, length_of
from blindhand.games.asking.rules.play cimport Journal, face_of, list_asks, target_of
from blindhand.games.asking.rules.referee cimport set_table
from blindhand.learning.network cimport to_fixed
from blindhand.search.rules cimport GAME_OVER, MAX_SEATS, Move

cdef int FEATURES = sizeof(PolicyRow) // sizeof(Feature)


cdef tuple feature_names():
    cdef PolicyRow row
    memset(&row, 0, sizeof(row))
    return tuple(names_in(row))


@cython.final
cdef class AskingObserver:
    cdef World world
    cdef Move moves[MAX_SEATS * MAX_CARDS]
    cdef int count
    cdef readonly int actions

    features = feature_names()

    def __init__(self, reading):
        cdef int sizes[MAX_SEATS]
        cdef int i
        cdef bytes log = reading.log
        table = &self.world.table
        set_table(table, reading.state)
        for i in range(table.players):
            sizes[i] = reading.first_sizes[i]
        start_knowledge(&self.world.known, table, sizes)
        for i in range(length_of(log)):
            observe(&self.world.known, table, events_of(log)[i])
        self.actions = (table.players - 1) * table.shape.faces
        self.count = list_asks(table, self.moves)

    @property
    def to_move(self):
        return None if self.world.table.to_move == GAME_OVER else self.world.table.to_move

    cdef int action_of(self, Move move) noexcept:
        table = &self.world.table
        cdef int skipped = (target_of(move) - table.to_move - 1 + table.players) % table.players
        return skipped * table.shape.faces + face_of(move)

    def legal_moves(self):
        return {self.action_of(self.moves[i]): self.moves[i] for i in range(self.count)}

    def observe(self, float[:, ::1] rows, int8_t[::1] mask):
        cdef SeatView view
        cdef PolicyRow row
        cdef int i, column, action, seat, face, target = -1, card_set = -1
        cdef float unit = <float>1 / to_fixed(1)
        if (rows.shape[0], rows.shape[1], mask.shape[0]) != (self.actions, FEATURES, self.actions):
            raise ValueError("the arrays are not of this game's shape")
        if not self.count:
            return
        look(&view, &self.world.table, &self.world.known, self.world.table.to_move)
        estimate_odds(&view)
        describe_table(&row.table, &view)
        for i in range(self.count):
            seat, face = target_of(self.moves[i]), face_of(self.moves[i])
            if seat != target:
                target = seat
                describe_target(&row.target, &view, target)
            if self.world.known.set_of[face] != card_set:
                card_set = self.world.known.set_of[face]
                describe_set(&row.card_set, &view, card_set)
            describe_ask(&row.ask, &view, target, face)
            action = self.action_of(self.moves[i])
            mask[action] = 1
            for column in range(FEATURES):
                rows[action, column] = (<const Feature*>&row)[column] * unit

    def play(self, Move move):
        cdef Journal journal
        cdef int i
        if not self.world.table.is_stacked and self.world.table.deck_size:
            raise ValueError("a view cannot be played on")
        for i in range(self.count):
            if self.moves[i] == move:
                play_ask(&self.world, move, &journal)
                self.count = list_asks(&self.world.table, self.moves)
                return
        raise ValueError("the move is not legal")

    def scores(self):
        return [self.world.table.books[seat] for seat in range(self.world.table.players)]

    def leaders(self):
        scores = self.scores()
        return [seat for seat, score in enumerate(scores) if score == max(scores)]
