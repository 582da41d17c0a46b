/* Four floats worked on at once. SSE2 and NEON both have this, so it needs no run-time choice. */
#ifndef BLINDHAND_LANES_H
#define BLINDHAND_LANES_H

#include <stdint.h>
#include <string.h>
#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "bits.h"

/* Aligned like a float, so that it may be a field of any struct, wherever that is allocated. */
typedef float bh_lanes __attribute__((vector_size(16), aligned(4)));
typedef int32_t bh_int_lanes __attribute__((vector_size(16)));

BH_INLINE bh_lanes bh_spread(float value) { return (bh_lanes){value, value, value, value}; }

BH_INLINE float bh_lane(bh_lanes lanes, int index) { return lanes[index]; }

BH_INLINE bh_lanes bh_blend(bh_int_lanes mask, bh_lanes yes, bh_lanes no) {
    return (bh_lanes)(((bh_int_lanes)yes & mask) | ((bh_int_lanes)no & ~mask));
}

BH_INLINE bh_lanes bh_where(uint64_t bits, bh_lanes yes, bh_lanes no) {
    const bh_int_lanes each = {1, 2, 4, 8};
    return bh_blend((each & (int32_t)bits) == each, yes, no);
}

BH_INLINE bh_lanes bh_where_zero(bh_lanes lanes, bh_lanes yes, bh_lanes no) {
    return bh_blend(lanes == 0, yes, no);
}

#if defined(__SSE2__)
BH_INLINE bh_lanes bh_greater(bh_lanes a, bh_lanes b) { return _mm_max_ps(a, b); }
BH_INLINE bh_lanes bh_lesser(bh_lanes a, bh_lanes b) { return _mm_min_ps(a, b); }
BH_INLINE bh_lanes bh_from_bytes(const uint8_t *bytes) {
    int32_t word;
    memcpy(&word, bytes, 4);
    __m128i zero = _mm_setzero_si128();
    __m128i halves = _mm_unpacklo_epi8(_mm_cvtsi32_si128(word), zero);
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(halves, zero));
}
#else
BH_INLINE bh_lanes bh_greater(bh_lanes a, bh_lanes b) { return bh_blend(a > b, a, b); }
BH_INLINE bh_lanes bh_lesser(bh_lanes a, bh_lanes b) { return bh_blend(a < b, a, b); }
BH_INLINE bh_lanes bh_from_bytes(const uint8_t *bytes) {
    return (bh_lanes){bytes[0], bytes[1], bytes[2], bytes[3]};
}
#endif

BH_INLINE bh_lanes bh_tag(bh_lanes lanes, int first) {
    return (bh_lanes)(((bh_int_lanes)lanes & ~63) | ((bh_int_lanes){0, 1, 2, 3} + first));
}

BH_INLINE int bh_tag_of_greatest(bh_lanes lanes) {
    lanes = bh_greater(lanes, (bh_lanes){lanes[2], lanes[3], lanes[0], lanes[1]});
    lanes = bh_greater(lanes, (bh_lanes){lanes[1], lanes[0], lanes[3], lanes[2]});
    return ((bh_int_lanes)lanes)[0] & 63;
}

#endif
