/* The arithmetic of the value network in value.pxd. Compilers vectorize it poorly from plain
 * loops, so it is written in vectors, once for baseline processors and once for AVX2. Both do
 * the same sums in the same order, so they give the same results. */
#ifndef BLINDHAND_LAYERS_H
#define BLINDHAND_LAYERS_H

#include "blindhand/search/bits.h"

enum { BH_BOOK_UNITS = 48, BH_SEAT_UNITS = 64, BH_JOINING_UNITS = 16 };

typedef float bh_floats4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef int bh_ints4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef float bh_floats8 __attribute__((vector_size(32), aligned(4), may_alias));

/* A bit for each of up to 64 features that differs. */
BH_INLINE uint64_t bh_changes(const float *old, const float *now, int count) {
    uint64_t changes = 0;
    int i = 0;
#if defined(__SSE2__)
    for (; i + 4 <= count; i += 4) {
        bh_ints4 differ = *(const bh_floats4 *)(old + i) != *(const bh_floats4 *)(now + i);
        changes |= (uint64_t)__builtin_ia32_movmskps((bh_floats4)differ) << i;
    }
#endif
    for (; i < count; i++) changes |= (uint64_t)(old[i] != now[i]) << i;
    return changes;
}

#define BH_UNROLLED _Pragma("GCC unroll 16")
#define BH_POSITIVE(Vector, x) ((Vector)((x > 0) & (__typeof__(x > 0))x))

#define BH_REVISE(name, attributes, Vector, UNITS)                                             \
    attributes static void name(float *sums, const float *weights, float *old,                \
                                const float *now, uint64_t changes) {                         \
        enum { COUNT = UNITS * sizeof(float) / sizeof(Vector) };                              \
        Vector revised[COUNT];                                                                \
        BH_UNROLLED for (int k = 0; k < COUNT; k++) revised[k] = ((Vector *)sums)[k];         \
        for (; changes; changes &= changes - 1) {                                             \
            int i = bh_lowest_bit(changes);                                                   \
            const Vector *row = (const Vector *)(weights + i * UNITS);                        \
            float change = now[i] - old[i];                                                   \
            old[i] = now[i];                                                                  \
            BH_UNROLLED for (int k = 0; k < COUNT; k++) revised[k] += change * row[k];        \
        }                                                                                     \
        BH_UNROLLED for (int k = 0; k < COUNT; k++) ((Vector *)sums)[k] = revised[k];         \
    }

/* `head` is the Weights from its joining layer on. */
#define BH_OUTPUT(name, attributes, Vector)                                                    \
    attributes static float name(const float *seat, const float *books, const float *head) {  \
        enum { LANES = sizeof(Vector) / sizeof(float), JOINING = BH_JOINING_UNITS / LANES };  \
        enum { BOOK = BH_BOOK_UNITS / LANES, SEAT = BH_SEAT_UNITS / LANES, CHAINS = 2 };      \
        const Vector *joining = (const Vector *)head;                                         \
        const Vector *bias = joining + BH_SEAT_UNITS * JOINING;                               \
        const Vector *direct = bias + JOINING, *output = direct + SEAT;                       \
        float pooled[BH_SEAT_UNITS], totals[BH_JOINING_UNITS];                                \
        Vector total[JOINING] = {0}, joined[CHAINS][JOINING] = {0};                           \
        BH_UNROLLED for (int k = 0; k < SEAT; k++) {                                          \
            Vector own = ((const Vector *)seat)[k], unit = {0};                               \
            for (int colour = 0; k < BOOK && colour < 3; colour++) {                          \
                Vector sum = own + ((const Vector *)books)[colour * BOOK + k];                \
                unit += BH_POSITIVE(Vector, sum);                                             \
            }                                                                                 \
            if (k >= BOOK) unit = BH_POSITIVE(Vector, own);                                   \
            ((Vector *)pooled)[k] = unit;                                                     \
            total[k % JOINING] += unit * direct[k];                                           \
        }                                                                                     \
        __asm__("" : "+m"(pooled)); /* a lane is read faster from memory than a register */   \
        for (int i = 0; i < BH_SEAT_UNITS; i += CHAINS)                                       \
            BH_UNROLLED for (int c = 0; c < CHAINS; c++)                                      \
                BH_UNROLLED for (int k = 0; k < JOINING; k++)                                 \
                    joined[c][k] += pooled[i + c] * joining[(i + c) * JOINING + k];           \
        BH_UNROLLED for (int k = 0; k < JOINING; k++) {                                       \
            Vector sum = joined[0][k] + joined[1][k] + bias[k];                               \
            ((Vector *)totals)[k] = total[k] + BH_POSITIVE(Vector, sum) * output[k];          \
        }                                                                                     \
        const bh_floats4 *parts = (const bh_floats4 *)totals;                                 \
        bh_floats4 last = (parts[0] + parts[1]) + (parts[2] + parts[3]);                      \
        return (last[0] + last[1]) + (last[2] + last[3]);                                     \
    }

BH_REVISE(bh_revise_seat_plain, , bh_floats4, BH_SEAT_UNITS)
BH_REVISE(bh_revise_book_plain, , bh_floats4, BH_BOOK_UNITS)
BH_OUTPUT(bh_output_plain, , bh_floats4)

#if defined(__x86_64__)
#define BH_AVX2 __attribute__((target("avx2")))
BH_REVISE(bh_revise_seat_avx2, BH_AVX2, bh_floats8, BH_SEAT_UNITS)
BH_REVISE(bh_revise_book_avx2, BH_AVX2, bh_floats8, BH_BOOK_UNITS)
BH_OUTPUT(bh_output_avx2, BH_AVX2, bh_floats8)

static int bh_has_avx2;

__attribute__((constructor)) static void bh_detect_avx2(void) {
    const char *portable = getenv("BLINDHAND_PORTABLE");
    __builtin_cpu_init();
    bh_has_avx2 = __builtin_cpu_supports("avx2") && !(portable && portable[0] == '1');
}
#define BH_FASTEST(name) (bh_has_avx2 ? name##_avx2 : name##_plain)
#else
#define BH_FASTEST(name) name##_plain
#endif

/* Each replaces `count` features, and corrects a layer's sums for those that differ. */
BH_INLINE void bh_revise_seat(float *sums, const float *weights, float *old, const float *now,
                              int count) {
    BH_FASTEST(bh_revise_seat)(sums, weights, old, now, bh_changes(old, now, count));
}

BH_INLINE void bh_revise_book(float *sums, const float *weights, float *old, const float *now,
                              int count) {
    uint64_t changes = bh_changes(old, now, count);
    if (changes) BH_FASTEST(bh_revise_book)(sums, weights, old, now, changes);
}

BH_INLINE float bh_output(const float *seat, const float *books, const float *head) {
    return BH_FASTEST(bh_output)(seat, books, head);
}

#endif
