# All that the search knows of a game.
#
# A Model is one seat's picture of one position: the rules, a belief about what is hidden,
# and a policy. It is built from that seat's view, so it has no secret to give away.
#
# A world is one way the hidden cards might lie: a flat struct of the game's own, which the
# search copies with memcpy. A sampler is a struct too, in which the belief keeps what it
# needs from one sample to the next. Each thread owns its worlds and its sampler, and all
# share the Model, so no method below may change it.

from libc.stdint cimport uint32_t

from blindhand.search.rng cimport Rng

cdef enum:
    MAX_SEATS = 8
    GAME_OVER = -1  # in place of a seat to move

# A small number that names the same decision in every world.
ctypedef int Move


cdef struct Outcome:
    float wins[MAX_SEATS]  # each seat's share of the win; they sum to 1
    float scores[MAX_SEATS]  # in the game's own points
    float rewards[MAX_SEATS]  # what the guided search maximizes, from about 0 to 1


cdef class Model:
    cdef readonly int players
    cdef readonly int seat  # the seat that is searching
    cdef readonly int max_moves  # the most legal moves that a world can have
    cdef readonly int move_codes  # every listed Move is below this
    cdef readonly size_t world_size  # in bytes
    cdef readonly size_t sampler_size

    # How the guided search suits itself to the game.
    cdef public int race_width  # how many of the best-rated first moves are tried
    cdef public float race_margin  # a move rated further than this below the best is not
    cdef public float head_start  # the total reward that one unit of rating is worth in the race
    cdef public int tree_depth  # how many more decisions of this turn get tree nodes
    cdef public float exploration  # the weight of the prior inside the tree

    # The belief.
    cdef void start_sampling(self, void* sampler, Rng* rng) noexcept nogil
    cdef void sample(self, void* sampler, void* world, Rng* rng) noexcept nogil

    # The rules. `play` returns a number for what the searching seat saw happen: worlds that
    # give the same numbers for the same moves share a tree node.
    cdef int to_move(self, const void* world) noexcept nogil
    cdef int list_moves(self, const void* world, Move* moves) noexcept nogil
    cdef uint32_t play(self, void* world, Move move, Rng* rng) noexcept nogil
    cdef void judge(self, const void* world, Outcome* outcome) noexcept nogil

    # The policy. A rating is a logarithm of the prior, give or take a constant. Ratings and
    # playouts may use only what the seat to move can see in that world.
    cdef void rate_moves(
        self, const void* world, const Move* moves, int count, float* ratings
    ) noexcept nogil
    # Rates the moves that the search chooses among. It runs once, so it can afford to sample.
    cdef void rate_first_moves(
        self, void* sampler, void* world, const Move* moves, int count, float* ratings, Rng* rng
    ) noexcept nogil

    # Playouts go on until `judge` can score the world: to the end, or for `play_out` to where
    # the game trusts an estimate. They return False if the move cap stopped them instead.
    cdef bint play_out(self, void* world, Rng* rng) noexcept nogil
    cdef bint play_out_randomly(self, void* world, Rng* rng) noexcept nogil


cdef inline void share_win(Outcome* outcome, int players) noexcept nogil:
    """Fills in the wins from the scores, for games where equal scores share the win."""
    cdef int seat, winners = 0
    cdef float best = outcome.scores[0]
    for seat in range(1, players):
        best = max(best, outcome.scores[seat])
    for seat in range(players):
        winners += outcome.scores[seat] == best
    for seat in range(players):
        outcome.wins[seat] = (outcome.scores[seat] == best) / <float>winners
