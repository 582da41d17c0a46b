/* The arithmetic of the networks. kernel_bodies.h is compiled for baseline processors, for AVX2
 * and for AVX-512, and one is chosen at run time; BLINDHAND_PORTABLE=1 forces the first. Each lane
 * does the same sums in the same order in all, so their results are the same to the last bit. */
#ifndef BLINDHAND_KERNELS_H
#define BLINDHAND_KERNELS_H

#include <string.h>

#include "blindhand/search/bits.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

/* Fixed point: an input or a hidden unit has 10 binary places, and a weight 12. */
enum { BH_UNIT_BITS = 10, BH_WEIGHT_BITS = 12 };
enum { BH_MOST_ROWS = 32, BH_MOST_INPUTS = 128 }; /* for running_layer */

typedef struct {
    int index;
    float value;
} bh_input;

#define BH_UNROLLED _Pragma("GCC unroll 8")

#define BH_LANES 4
#define BH_NAME(name) bh_##name##_portable
#define BH_TARGET
#include "kernel_bodies.h"

#if defined(__x86_64__)
#define BH_LANES 8
#define BH_NAME(name) bh_##name##_avx2
#define BH_TARGET __attribute__((target("avx2")))
#include "kernel_bodies.h"

#define BH_LANES 16
#define BH_NAME(name) bh_##name##_avx512
#define BH_TARGET __attribute__((target("avx512f,avx512bw,avx512dq")))
#include "kernel_bodies.h"

static int bh_use_avx2, bh_use_avx512;

__attribute__((constructor)) static void bh_choose_kernels(void) {
    const char *portable = getenv("BLINDHAND_PORTABLE");
    __builtin_cpu_init();
    bh_use_avx2 = __builtin_cpu_supports("avx2") && !(portable && portable[0] == '1');
    /* Processors from before VBMI2 lower their clock for wide vectors. */
    bh_use_avx512 = bh_use_avx2 && __builtin_cpu_supports("avx512vbmi2");
}
#define BH_KERNEL(name) \
    (bh_use_avx512 ? bh_##name##_avx512 : bh_use_avx2 ? bh_##name##_avx2 : bh_##name##_portable)
#else
#define BH_KERNEL(name) bh_##name##_portable
#endif

#endif
