# Sets of up to 64 things, one bit each.

from libc.stdint cimport uint64_t

ctypedef uint64_t Bits


cdef extern from "blindhand/search/bits.h" nogil:
    int count_bits "bh_count_bits" (Bits bits) noexcept
    int lowest_bit "bh_lowest_bit" (Bits bits) noexcept  # bits must not be empty
    int highest_bit "bh_highest_bit" (Bits bits) noexcept  # bits must not be empty
    Bits isolate_nth_bit "bh_isolate_nth_bit" (Bits bits, int n) noexcept  # n counts from 0


cdef inline Bits bit(int index) noexcept nogil:
    return (<Bits>1) << index


cdef inline bint has_bit(Bits bits, int index) noexcept nogil:
    return (bits >> index) & 1


cdef inline Bits first_bits(int count) noexcept nogil:
    return bit(count) - 1 if count < 64 else ~(<Bits>0)


cdef inline int pop_lowest_bit(Bits* bits) noexcept nogil:
    cdef int index = lowest_bit(bits[0])
    bits[0] &= bits[0] - 1
    return index
