# Random numbers: SplitMix64 (Steele, Lea and Flood, 2014). Its whole state is one word, so a
# stream is replayed by copying it. Each thread owns its own.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from blindhand.search.bits cimport Bits, count_bits, isolate_nth_bit, lowest_bit


cdef struct Rng:
    uint64_t state


cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline Rng seeded(uint64_t seed) noexcept nogil:
    cdef Rng rng
    rng.state = scramble(seed)
    return rng


cdef inline uint64_t random_word(Rng* rng) noexcept nogil:
    rng.state += 0x9E3779B97F4A7C15ULL
    return scramble(rng.state)


cdef inline int scale_below(uint32_t noise, int bound) noexcept nogil:
    """Turns 32 random bits into a number below `bound`, with a bias under bound / 2**32."""
    return <int>((<uint64_t>noise * <uint32_t>bound) >> 32)


cdef inline int random_below(Rng* rng, int bound) noexcept nogil:
    return scale_below(<uint32_t>random_word(rng), bound)


cdef inline float random_fraction(Rng* rng) noexcept nogil:
    return <int>(random_word(rng) >> 40) * <float>(1.0 / 16777216)


cdef inline int random_bit(Rng* rng, Bits bits) noexcept nogil:
    """The index of one of the set bits, of which there must be at least one."""
    return lowest_bit(isolate_nth_bit(bits, random_below(rng, count_bits(bits))))


cdef inline void shuffle(Rng* rng, uint8_t* items, int count) noexcept nogil:
    cdef int last, other
    for last in range(count - 1, 0, -1):
        other = random_below(rng, last + 1)
        items[last], items[other] = items[other], items[last]
