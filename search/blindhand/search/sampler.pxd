# Worlds that fit one seat's view. It is built from that view, so it has no secret to give away.
#
# A chain is a struct of the game's own, in which it keeps what it needs from one sample to the
# next. Each thread owns its chain and all share the Sampler, so no method may change it.

from blindhand.search.rng cimport Rng


cdef class Sampler:
    cdef readonly int seat  # whose view it is
    cdef readonly size_t chain_size  # in bytes

    cdef int start(self, void* chain, Rng* rng) except -1 nogil
    # `world` holds zeros or an earlier world.
    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil
