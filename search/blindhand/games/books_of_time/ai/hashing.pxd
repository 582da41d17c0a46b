from libc.stdint cimport uint64_t
from libc.string cimport memcpy


cdef inline uint64_t mix_in(uint64_t key, const void* data, size_t size) noexcept nogil:
    """Adds some bytes to a hash: none, or at least eight."""
    cdef uint64_t word
    cdef size_t start
    for start in range(0, size, 8):
        memcpy(&word, <const char*>data + min(start, size - 8), 8)
        key = mix_word(key, word)
    return key


cdef inline uint64_t mix_word(uint64_t key, uint64_t word) noexcept nogil:
    key = (key ^ word) * 0x9E3779B97F4A7C15ULL
    return key ^ key >> 29
