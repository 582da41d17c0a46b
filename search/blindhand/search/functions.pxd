# Exponentials and logarithms, to about six digits. The C library's differ between processors.

from libc.stdint cimport int32_t


cdef union FloatBits:
    float value
    int32_t bits


cdef inline float exp_of(float x) noexcept nogil:
    """x is held between -80 and 80."""
    cdef float twos = min(max(x, <float>-80), <float>80) * <float>1.44269504
    cdef int32_t whole = <int32_t>(twos + <float>128.5) - 128
    cdef float r = (twos - whole) * <float>0.69314718
    cdef FloatBits scale
    scale.bits = (whole + 127) << 23
    cdef float tail = <float>(1.0 / 6) + r * (<float>(1.0 / 24) + r * <float>(1.0 / 120))
    return scale.value * (<float>1 + r * (<float>1 + r * (<float>0.5 + r * tail)))


cdef inline float log_of(float x) noexcept nogil:
    """x must be positive."""
    cdef FloatBits rest
    rest.value = x
    cdef int32_t twos = (rest.bits - 0x3F3504F3) >> 23  # leaves the rest between 0.71 and 1.41
    rest.bits -= twos * (1 << 23)
    cdef float r = (rest.value - <float>1) / (rest.value + <float>1), square = r * r
    cdef float tail = <float>(2.0 / 3) + square * (<float>0.4 + square * <float>(2.0 / 7))
    return twos * <float>0.69314718 + r * (<float>2 + square * tail)


cdef inline void log_softmax(float* logits, int count) noexcept nogil:
    """Shifts logits so that they are logarithms of chances that sum to 1."""
    cdef int i
    cdef float total = 0, highest = logits[0]
    for i in range(count):
        highest = max(highest, logits[i])
    for i in range(count):
        total += exp_of(logits[i] - highest)
    highest += log_of(total)
    for i in range(count):
        logits[i] -= highest


cdef inline void softmax(float* logits, int count) noexcept nogil:
    """Turns logits into chances that sum to 1."""
    cdef int i
    log_softmax(logits, count)
    for i in range(count):
        logits[i] = exp_of(logits[i])
