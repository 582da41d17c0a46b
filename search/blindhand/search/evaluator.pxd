# What guides the search: a prior over the mover's moves, and a value for each seat.
#
# A prior, and any move in a rollout, may use only what the seat to move can see in that world. A
# value may use all of it. Scratch is a struct of the game's own, which starts out as zeros. Each
# thread owns its scratch and all share the Evaluator, so no method may change it.

from libc.stdint cimport int64_t

from blindhand.search.rng cimport Rng
from blindhand.search.rules cimport Move, Outcome
from blindhand.search.sampler cimport Sampler


cdef class Evaluator:
    cdef readonly size_t scratch_size  # in bytes

    cdef int start(self, void* scratch) except -1 nogil
    cdef void free_scratch(self, void* scratch) noexcept nogil

    # A playout is about to start, and then a seat is about to make a move that the search chose.
    cdef int begin(self, void* scratch, Rng* rng) except -1 nogil
    cdef void notice(self, void* scratch, Move move, int seat) noexcept nogil

    # A logit is the logarithm of a move's prior, give or take a constant.
    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil

    # For the moves that the search chooses among. It runs once, so it can afford to sample.
    cdef int root_prior(
        self, void* scratch, Sampler sampler, void* chain, void* world, const Move* moves,
        int count, float* logits, Rng* rng,
    ) except -1 nogil

    # Moves for the rivals, by their policy, until the searching seat is to move. Gives a positive
    # number for all that it saw meanwhile, or 0 if the tree should end here: at the end of the
    # game, or beyond the horizon of a rollout.
    cdef int64_t play_rivals(self, void* scratch, void* world, Rng* rng) except -1 nogil

    # By a rollout, a value or both. It may use the world up, and the game may be over already.
    # Gives 0 if the move cap stopped a rollout.
    cdef int evaluate(self, void* scratch, void* world, Outcome* outcome, Rng* rng) except -1 nogil
