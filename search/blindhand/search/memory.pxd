from libc.stdlib cimport malloc

cdef enum:
    CACHE_LINE = 128


cdef inline void* allocate(size_t size) except NULL:
    """Uncleared memory, padded so that no two threads' blocks write to one cache line."""
    cdef void* block = malloc(size + CACHE_LINE)
    if block == NULL:
        raise MemoryError()
    return block
