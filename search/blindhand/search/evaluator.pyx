"""The base of every game's evaluator. The interface is described in evaluator.pxd."""


cdef class Evaluator:
    def even_handed(self):
        """Gives one that spends no more care on the searching seat than on the others."""
        return self

    def for_figures(self):
        """Gives one with the same rewards, whose wins and scores are those among equal players."""
        return self

    cdef int start(self, void* scratch) except -1 nogil:
        return 0

    cdef void free_scratch(self, void* scratch) noexcept nogil:
        pass

    cdef int begin(self, void* scratch, Rng* rng) except -1 nogil:
        return 0

    cdef void notice(self, void* scratch, Move move, int seat) noexcept nogil:
        pass

    cdef int prior(
        self, void* scratch, const void* world, const Move* moves, int count, float* logits
    ) except -1 nogil:
        raise NotImplementedError

    cdef int root_prior(
        self, void* scratch, Sampler sampler, void* chain, void* world, const Move* moves,
        int count, float* logits, Rng* rng,
    ) except -1 nogil:
        sampler.sample(chain, world, rng)
        return self.prior(scratch, world, moves, count, logits)

    cdef int64_t play_rivals(self, void* scratch, void* world, Rng* rng) except -1 nogil:
        return 0

    cdef int evaluate(self, void* scratch, void* world, Outcome* outcome, Rng* rng) except -1 nogil:
        raise NotImplementedError
