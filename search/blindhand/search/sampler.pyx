"""The base of every game's sampler. The interface is described in sampler.pxd."""


cdef class Sampler:
    cdef int start(self, void* chain, Rng* rng) except -1 nogil:
        return 0

    cdef int sample(self, void* chain, void* world, Rng* rng) except -1 nogil:
        raise NotImplementedError
