from blindhand.search.rng cimport Rng


cdef class Stream:
    cdef Rng rng
