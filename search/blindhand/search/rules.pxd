# Who moves, which moves there are, what follows from one, and the score.
#
# A world is one way the hidden cards might lie: a struct of the game's own, which starts out as
# zeros. Each thread owns its worlds and all share the Rules, so no method may change them.

from libc.stdint cimport int64_t, uint64_t

from blindhand.search.rng cimport Rng

cpdef enum:
    MAX_SEATS = 8
    GAME_OVER = -1  # in place of a seat to move

# A number, never negative, that names the same decision in every world.
ctypedef int Move


cdef struct Outcome:
    float wins[MAX_SEATS]  # each seat's share of the win; they sum to 1
    double scores[MAX_SEATS]  # in the game's own points
    float rewards[MAX_SEATS]  # what the guided search maximizes, from about 0 to 1
    int length  # moves from the root to the end of the game, or 0 if that is not known


cdef class Rules:
    cdef readonly int players
    cdef readonly int max_moves  # the most legal moves that a world can have
    cdef readonly size_t world_size  # in bytes
    cdef readonly bint holds_gil  # its parts call Python, so every caller must hold the GIL
    cdef public double deadline  # such rules may be slow, so past this a move raises OutOfTimeError

    # A flat world needs neither of these. `target` may hold an earlier world.
    cdef int copy_world(self, void* target, const void* source) except -1 nogil
    cdef void free_world(self, void* world) noexcept nogil

    cdef int to_move(self, const void* world) except -2 nogil
    cdef int list_moves(self, const void* world, Move* moves) except -1 nogil

    # Gives a number, never negative, for all that `observer` saw happen, a rival's open move
    # included. Worlds that give the same numbers for the observer's same moves share a node.
    cdef int64_t play(self, void* world, Move move, int observer, Rng* rng) except -1 nogil

    # `play`, for a caller that needs no number. A game may have a faster way.
    cdef int advance(self, void* world, Move move, Rng* rng) except -1 nogil

    # A hash, never negative, of all that a seat knows: the same in any two worlds that the seat
    # cannot tell apart. Only a `learning_model` asks for it.
    cdef int64_t knowledge(self, const void* world, int seat) except -1 nogil

    # A hash of a move, which is the same in every search.
    cdef uint64_t key_of(self, Move move) noexcept nogil

    # The outcome if the game ended here.
    cdef int score(self, const void* world, Outcome* outcome) except -1 nogil

    # Uniformly random moves to the end. Gives 0 if the move cap stopped them instead.
    cdef int play_out_randomly(self, void* world, Rng* rng) except -1 nogil


cdef inline void share_win(Outcome* outcome, int players) noexcept nogil:
    """Fills in the wins from the scores, for games where equal scores share the win."""
    cdef int seat, winners = 0
    cdef double best = outcome.scores[0]
    for seat in range(1, players):
        best = max(best, outcome.scores[seat])
    for seat in range(players):
        winners += outcome.scores[seat] == best
    for seat in range(players):
        outcome.wins[seat] = (outcome.scores[seat] == best) / <float>winners


cdef inline double margin_of(const Outcome* outcome, int seat, int players) noexcept nogil:
    """Gives a seat's score less half its rivals' mean, so seats that score alike have an aim."""
    cdef double rivals = 0
    cdef int other
    for other in range(players):
        rivals += outcome.scores[other] if other != seat else 0
    return outcome.scores[seat] - rivals / (2 * max(players - 1, 1))
