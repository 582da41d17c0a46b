from libc.math cimport expf


cdef inline void softmax(float* values, int count) noexcept nogil:
    """Turns logarithms of odds into chances that sum to 1."""
    cdef int i
    cdef float total = 0, highest = values[0]
    for i in range(count):
        highest = max(highest, values[i])
    for i in range(count):
        values[i] = expf(values[i] - highest)
        total += values[i]
    for i in range(count):
        values[i] /= total
