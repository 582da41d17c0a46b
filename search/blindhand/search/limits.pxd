# What ends a search.

cimport cython
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

cpdef enum Limit:
    NONE
    PLAYOUTS
    TIME
    NODES
    STOP_FLAG
    SETTLED  # more playouts would not be worth their cost


cdef extern from *:
    """
    static inline int bh_read_flag(int *flag) { return __atomic_load_n(flag, __ATOMIC_RELAXED); }
    static inline void bh_raise_flag(int *flag) { __atomic_store_n(flag, 1, __ATOMIC_RELAXED); }
    """
    bint read_flag "bh_read_flag" (int* flag) noexcept nogil
    void raise_flag "bh_raise_flag" (int* flag) noexcept nogil


@cython.final
cdef class StopFlag:
    cdef int flag


cdef inline double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec
