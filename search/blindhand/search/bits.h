/* Bit counting and selection. The build targets baseline processors, so on x86-64 the
 * faster instructions are chosen at run time. Both paths give the same results;
 * BLINDHAND_PORTABLE=1 forces the plain one. */
#ifndef BLINDHAND_BITS_H
#define BLINDHAND_BITS_H

#include <stdint.h>
#include <stdlib.h>

#define BH_INLINE static inline __attribute__((always_inline))

#if defined(__x86_64__)
static int bh_has_bmi2;

__attribute__((constructor)) static void bh_detect_processor(void) {
    const char *portable = getenv("BLINDHAND_PORTABLE");
    __builtin_cpu_init();
    /* AMD before Zen 3 runs PDEP in microcode, more slowly than the loop below. */
    bh_has_bmi2 = __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
                  !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h") &&
                  !(portable && portable[0] == '1');
}
#endif

BH_INLINE int bh_count_bits(uint64_t bits) {
#if defined(__x86_64__)
    if (__builtin_expect(bh_has_bmi2, 1)) {
        __asm__ volatile("popcntq %0, %0" : "+r"(bits) : : "cc");
        return (int)bits;
    }
    bits -= (bits >> 1) & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + ((bits >> 2) & 0x3333333333333333u);
    return (int)((((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u) >> 56);
#else
    return __builtin_popcountll(bits);
#endif
}

BH_INLINE int bh_lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }

BH_INLINE int bh_highest_bit(uint64_t bits) { return 63 - __builtin_clzll(bits); }

BH_INLINE uint64_t bh_isolate_nth_bit(uint64_t bits, int n) {
#if defined(__x86_64__)
    if (__builtin_expect(bh_has_bmi2, 1)) {
        uint64_t chosen;
        __asm__ volatile("pdepq %2, %1, %0" : "=r"(chosen) : "r"((uint64_t)1 << n), "r"(bits));
        return chosen;
    }
#endif
    while (n--) bits &= bits - 1;
    return bits & -bits;
}

#endif
