from libc.stdlib cimport calloc, malloc, realloc

cdef extern from *:
    """
    #ifndef CACHE_LINE  /* the sanitizer build sets it to 0, or the padding would hide overruns */
    #define CACHE_LINE 128
    #endif
    """
    enum: CACHE_LINE


cdef inline void* allocate(size_t size) except NULL:
    """Uncleared memory, padded so that no two threads' blocks write to one cache line."""
    cdef void* block = malloc(size + CACHE_LINE)
    if block == NULL:
        raise MemoryError()
    return block


cdef inline void* reallocate(void* block, size_t size) except NULL:
    """If it fails, the old block is still the caller's to free."""
    block = realloc(block, size + CACHE_LINE + 1)
    if block == NULL:
        raise MemoryError()
    return block


cdef inline void* allocate_zeros(size_t size) except NULL:
    cdef void* block = calloc(1, size + CACHE_LINE)
    if block == NULL:
        raise MemoryError()
    return block
