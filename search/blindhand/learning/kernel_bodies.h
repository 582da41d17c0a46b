/* Included by kernels.h, once for each width of vector. kernels.pxd says what each kernel does.
 * A "tile" is the part of a result that stays in registers; its size is known when it is inlined. */
#define Floats BH_NAME(floats)
#define Ints BH_NAME(ints)
#define Words BH_NAME(words)
#define Halves BH_NAME(halves)
#define BH_HELPER BH_INLINE BH_TARGET

typedef float Floats __attribute__((vector_size(4 * BH_LANES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * BH_LANES), aligned(4), may_alias));
typedef uint32_t Words __attribute__((vector_size(4 * BH_LANES), aligned(4), may_alias));
typedef uint16_t Halves __attribute__((vector_size(4 * BH_LANES), aligned(2), may_alias));

/* `bits_of` gives a bit for each true lane. `dot_pairs` takes each lane as two 16-bit numbers.
 * `store_units` stores each lane in 16 bits, clipped at 0 and at the largest that fits. */
#if BH_LANES == 16
BH_HELPER uint64_t BH_NAME(bits_of)(Ints truths) { return _mm512_movepi32_mask((__m512i)truths); }
BH_HELPER Words BH_NAME(dot_pairs)(Words a, Words b) {
    return (Words)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}
BH_HELPER void BH_NAME(store_units)(int16_t *units, Ints sums) {
    __m256i packed = _mm512_cvtsepi32_epi16((__m512i)sums);
    _mm256_storeu_si256((__m256i *)units, _mm256_max_epi16(packed, _mm256_setzero_si256()));
}
#elif BH_LANES == 8
BH_HELPER uint64_t BH_NAME(bits_of)(Ints truths) { return _mm256_movemask_ps((__m256)truths); }
BH_HELPER Words BH_NAME(dot_pairs)(Words a, Words b) {
    return (Words)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}
BH_HELPER void BH_NAME(store_units)(int16_t *units, Ints sums) {
    __m128i packed = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)sums),
                                     _mm256_extracti128_si256((__m256i)sums, 1));
    _mm_storeu_si128((__m128i *)units, _mm_max_epi16(packed, _mm_setzero_si128()));
}
#elif defined(__x86_64__)
BH_HELPER uint64_t BH_NAME(bits_of)(Ints truths) { return _mm_movemask_ps((__m128)truths); }
BH_HELPER Words BH_NAME(dot_pairs)(Words a, Words b) {
    return (Words)_mm_madd_epi16((__m128i)a, (__m128i)b);
}
BH_HELPER void BH_NAME(store_units)(int16_t *units, Ints sums) {
    __m128i packed = _mm_packs_epi32((__m128i)sums, (__m128i)sums);
    _mm_storel_epi64((__m128i *)units, _mm_max_epi16(packed, _mm_setzero_si128()));
}
#else
BH_HELPER uint64_t BH_NAME(bits_of)(Ints truths) {
    return (truths[0] & 1) | (truths[1] & 2) | (truths[2] & 4) | (truths[3] & 8);
}
BH_HELPER Words BH_NAME(dot_pairs)(Words a, Words b) {
    Ints low = ((Ints)(a << 16) >> 16) * ((Ints)(b << 16) >> 16);
    return (Words)low + (Words)(((Ints)a >> 16) * ((Ints)b >> 16));
}
BH_HELPER void BH_NAME(store_units)(int16_t *units, Ints sums) {
    for (int k = 0; k < BH_LANES; k++)
        units[k] = sums[k] < 0 ? 0 : sums[k] > INT16_MAX ? INT16_MAX : sums[k];
}
#endif

/* A width is a multiple of 8, and so may not fill the widest vectors. */
#if BH_LANES == 16
#define BH_UNLESS_FULL(width, name, ...) \
    if ((width) % BH_LANES) return bh_##name##_avx2(__VA_ARGS__)
#else
#define BH_UNLESS_FULL(...)
#endif

BH_HELPER Floats BH_NAME(relu)(Floats sums) { return (Floats)((sums > 0) & (Ints)sums); }

BH_HELPER void BH_NAME(fixed_tile)(int rows, int vectors, const int16_t *in, int inputs,
                                   const int16_t *weights, const int32_t *biases, int width,
                                   int16_t *units, float *outputs) {
    Words sums[4][4];
    BH_UNROLLED for (int r = 0; r < rows; r++)
        BH_UNROLLED for (int v = 0; v < vectors; v++) sums[r][v] = ((const Words *)biases)[v];
    for (int i = 0; i < inputs; i += 2, weights += 2 * width)
        BH_UNROLLED for (int r = 0; r < rows; r++) {
            uint32_t pair;
            memcpy(&pair, in + r * inputs + i, sizeof(pair));
            BH_UNROLLED for (int v = 0; v < vectors; v++)
                sums[r][v] += BH_NAME(dot_pairs)((Words){0} + pair, ((const Words *)weights)[v]);
        }
    BH_UNROLLED for (int r = 0; r < rows; r++)
        BH_UNROLLED for (int v = 0; v < vectors; v++) {
            int at = r * width + v * BH_LANES;
            if (units)
                BH_NAME(store_units)(units + at, (Ints)sums[r][v] >> BH_WEIGHT_BITS);
            else
                *(Floats *)(outputs + at) = __builtin_convertvector((Ints)sums[r][v], Floats) *
                                            (1.0f / (1 << (BH_UNIT_BITS + BH_WEIGHT_BITS)));
        }
}

BH_HELPER void BH_NAME(fixed_rows)(int rows, const int16_t *in, int inputs, const int16_t *weights,
                                   const int32_t *biases, int width, int16_t *units,
                                   float *outputs) {
#define BH_TILE(vectors)                                                                   \
    for (; j + vectors * BH_LANES <= width; j += vectors * BH_LANES)                       \
    BH_NAME(fixed_tile)(rows, vectors, in, inputs, weights + 2 * j, biases + j, width,     \
                        units ? units + j : NULL, units ? NULL : outputs + j)
    int j = 0;
    BH_TILE(4);
    BH_TILE(2);
    BH_TILE(1);
#undef BH_TILE
}

BH_TARGET static void BH_NAME(fixed_layer)(const int16_t *in, int rows, int inputs,
                                           const int16_t *weights, const int32_t *biases,
                                           int width, int16_t *units, float *outputs) {
    BH_UNLESS_FULL(width, fixed_layer, in, rows, inputs, weights, biases, width, units, outputs);
#define BH_ROWS(count)                                                                     \
    for (; r + count <= rows; r += count)                                                  \
    BH_NAME(fixed_rows)(count, in + r * inputs, inputs, weights, biases, width,            \
                        units ? units + r * width : NULL, units ? NULL : outputs + r * width)
    int r = 0;
    if (BH_LANES == 16) BH_ROWS(4); /* which has the registers for them */
    BH_ROWS(2);
    BH_ROWS(1);
#undef BH_ROWS
}

/* Gives a bit for each pair of inputs that differs. */
BH_HELPER uint64_t BH_NAME(compare_rows)(const int16_t *now, const int16_t *before, int inputs,
                                         int16_t *changes) {
    uint64_t changed = 0;
    int i = 0;
    for (; i + 2 * BH_LANES <= inputs; i += 2 * BH_LANES) {
        Halves change = *(const Halves *)(now + i) - *(const Halves *)(before + i);
        *(Halves *)(changes + i) = change;
        changed |= BH_NAME(bits_of)((Ints)change != 0) << i / 2;
    }
    for (; i < inputs; i++) {
        changes[i] = now[i] - before[i];
        changed |= (uint64_t)(changes[i] != 0) << i / 2;
    }
    return changed;
}

BH_HELPER void BH_NAME(running_tile)(int vectors, int rows, const uint64_t *changed,
                                     const int16_t *changes, const int16_t *weights,
                                     const int32_t *biases, int width, int16_t *units) {
    Words sums[8];
    BH_UNROLLED for (int v = 0; v < vectors; v++) sums[v] = ((const Words *)biases)[v];
    for (int r = 0; r < rows; r++, changes += BH_MOST_INPUTS, units += width) {
        for (uint64_t pairs = changed[r]; pairs; pairs &= pairs - 1) {
            int i = 2 * bh_lowest_bit(pairs);
            const Words *of_pair = (const Words *)(weights + i * width);
            uint32_t pair;
            memcpy(&pair, changes + i, sizeof(pair));
            BH_UNROLLED for (int v = 0; v < vectors; v++)
                sums[v] += BH_NAME(dot_pairs)((Words){0} + pair, of_pair[v]);
        }
        BH_UNROLLED for (int v = 0; v < vectors; v++)
            BH_NAME(store_units)(units + v * BH_LANES, (Ints)sums[v] >> BH_WEIGHT_BITS);
    }
}

BH_TARGET static void BH_NAME(running_layer)(const int16_t *in, int rows, int inputs,
                                             const int16_t *weights, const int32_t *biases,
                                             int width, int16_t *units) {
    BH_UNLESS_FULL(width, running_layer, in, rows, inputs, weights, biases, width, units);
    static const int16_t zeros[BH_MOST_INPUTS];
    int16_t changes[BH_MOST_ROWS * BH_MOST_INPUTS];
    uint64_t changed[BH_MOST_ROWS];
    for (int r = 0; r < rows; r++, in += inputs)
        changed[r] = BH_NAME(compare_rows)(in, r ? in - inputs : zeros, inputs,
                                           changes + r * BH_MOST_INPUTS);
#define BH_TILE(vectors)                                                                   \
    for (; j + vectors * BH_LANES <= width; j += vectors * BH_LANES)                       \
    BH_NAME(running_tile)(vectors, rows, changed, changes, weights + 2 * j, biases + j,    \
                          width, units + j)
    int j = 0;
    BH_TILE(8);
    BH_TILE(4);
    BH_TILE(2);
    BH_TILE(1);
#undef BH_TILE
}

BH_HELPER void BH_NAME(product_tile)(int rows, int vectors, float *c, const float *a, int a_down,
                                     int a_along, const float *b, int inner, int width) {
    Floats sums[4][2];
    BH_UNROLLED for (int r = 0; r < rows; r++)
        BH_UNROLLED for (int v = 0; v < vectors; v++) sums[r][v] = ((Floats *)(c + r * width))[v];
    for (int i = 0; i < inner; i++, a += a_along, b += width)
        BH_UNROLLED for (int r = 0; r < rows; r++)
            BH_UNROLLED for (int v = 0; v < vectors; v++)
                sums[r][v] += a[r * a_down] * ((const Floats *)b)[v];
    BH_UNROLLED for (int r = 0; r < rows; r++)
        BH_UNROLLED for (int v = 0; v < vectors; v++) ((Floats *)(c + r * width))[v] = sums[r][v];
}

BH_HELPER void BH_NAME(product_rows)(int rows, float *c, const float *a, int a_down, int a_along,
                                     const float *b, int inner, int width) {
    int j = 0;
    for (; j + 2 * BH_LANES <= width; j += 2 * BH_LANES)
        BH_NAME(product_tile)(rows, 2, c + j, a, a_down, a_along, b + j, inner, width);
    if (j < width) BH_NAME(product_tile)(rows, 1, c + j, a, a_down, a_along, b + j, inner, width);
}

BH_TARGET static void BH_NAME(add_product)(float *c, const float *a, int a_down, int a_along,
                                           const float *b, int rows, int inner, int width) {
    BH_UNLESS_FULL(width, add_product, c, a, a_down, a_along, b, rows, inner, width);
    int r = 0;
    for (; r + 4 <= rows; r += 4)
        BH_NAME(product_rows)(4, c + r * width, a + r * a_down, a_down, a_along, b, inner, width);
    for (; r < rows; r++)
        BH_NAME(product_rows)(1, c + r * width, a + r * a_down, a_down, a_along, b, inner, width);
}

BH_HELPER void BH_NAME(sparse_tile)(int vectors, float *out, const float *weights, int width,
                                    const float *amounts, uint64_t chosen) {
    Floats sums[8];
    BH_UNROLLED for (int v = 0; v < vectors; v++) sums[v] = ((Floats *)out)[v];
    for (; chosen; chosen &= chosen - 1) {
        int i = bh_lowest_bit(chosen);
        BH_UNROLLED for (int v = 0; v < vectors; v++)
            sums[v] += amounts[i] * ((const Floats *)(weights + i * width))[v];
    }
    BH_UNROLLED for (int v = 0; v < vectors; v++) ((Floats *)out)[v] = sums[v];
}

BH_HELPER void BH_NAME(add_chosen)(float *sums, const float *weights, int width,
                                   const float *amounts, uint64_t chosen) {
#define BH_TILE(vectors)                                             \
    for (; j + vectors * BH_LANES <= width; j += vectors * BH_LANES) \
    BH_NAME(sparse_tile)(vectors, sums + j, weights + j, width, amounts, chosen)
    int j = 0;
    BH_TILE(8);
    BH_TILE(4);
    BH_TILE(2);
    BH_TILE(1);
#undef BH_TILE
}

BH_TARGET static void BH_NAME(revise)(float *sums, const float *weights, int width, float *old,
                                      const float *now, int count) {
    BH_UNLESS_FULL(width, revise, sums, weights, width, old, now, count);
    float changes[64];
    uint64_t changed = 0;
    int i = 0;
    for (; i + BH_LANES <= count; i += BH_LANES) {
        Floats change = *(const Floats *)(now + i) - *(Floats *)(old + i);
        *(Floats *)(changes + i) = change;
        *(Floats *)(old + i) = *(const Floats *)(now + i);
        changed |= BH_NAME(bits_of)(change != 0) << i;
    }
#if BH_LANES == 16
    if (i < count) {
        __mmask16 rest = (1 << (count - i)) - 1;
        Floats fresh = _mm512_maskz_loadu_ps(rest, now + i);
        Floats change = *(Floats *)(changes + i) = fresh - _mm512_maskz_loadu_ps(rest, old + i);
        _mm512_mask_storeu_ps(old + i, rest, fresh);
        changed |= BH_NAME(bits_of)(change != 0) << i;
    }
#else
    for (; i < count; i++) {
        changes[i] = now[i] - old[i];
        old[i] = now[i];
        changed |= (uint64_t)(changes[i] != 0) << i;
    }
#endif
    if (changed) BH_NAME(add_chosen)(sums, weights, width, changes, changed);
}

BH_TARGET static void BH_NAME(add_rows)(float *sums, const float *one, const float *other,
                                        int width) {
    BH_UNLESS_FULL(width, add_rows, sums, one, other, width);
    for (int j = 0; j < width; j += BH_LANES)
        *(Floats *)(sums + j) = *(const Floats *)(one + j) + *(const Floats *)(other + j);
}

BH_TARGET static void BH_NAME(sparse_layer)(const float *shared, const float *own, int parts,
                                            int inputs, const float *weights, const float *biases,
                                            int width, float *sums) {
    BH_UNLESS_FULL(width | inputs, sparse_layer, shared, own, parts, inputs, weights, biases, width,
                   sums);
    float units[64];
    for (int j = 0; j < width; j += BH_LANES) *(Floats *)(sums + j) = *(const Floats *)(biases + j);
    for (int first = 0; first < inputs; first += 64) {
        uint64_t active = 0;
        for (int i = first; i < inputs && i < first + 64; i += BH_LANES) {
            Floats common = *(const Floats *)(shared + i);
            Floats unit = parts ? (Floats){0} : BH_NAME(relu)(common);
            for (int part = 0; part < parts; part++)
                unit += BH_NAME(relu)(common + *(const Floats *)(own + part * inputs + i));
            *(Floats *)(units + (i - first)) = unit;
            active |= BH_NAME(bits_of)(unit > 0) << (i - first);
        }
        BH_NAME(add_chosen)(sums, weights + first * width, width, units, active);
    }
}

BH_HELPER void BH_NAME(inputs_tile)(int vectors, float *out, const float *weights, int width,
                                    const bh_input *inputs, int count) {
    Floats sums[8];
    BH_UNROLLED for (int v = 0; v < vectors; v++) sums[v] = ((Floats *)out)[v];
    for (const bh_input *input = inputs; input < inputs + count; input++)
        BH_UNROLLED for (int v = 0; v < vectors; v++)
            sums[v] += input->value * ((const Floats *)(weights + input->index * width))[v];
    BH_UNROLLED for (int v = 0; v < vectors; v++) ((Floats *)out)[v] = sums[v];
}

BH_HELPER void BH_NAME(spread_tile)(int vectors, float *total, const float *amounts, int width,
                                    const bh_input *inputs, int count) {
    Floats row[8];
    BH_UNROLLED for (int v = 0; v < vectors; v++) row[v] = ((const Floats *)amounts)[v];
    for (int i = 0; i < count; i++) {
        float value = inputs[i].value;
        Floats *place = (Floats *)(total + inputs[i].index * width);
        BH_UNROLLED for (int v = 0; v < vectors; v++) place[v] += value * row[v];
    }
}

#define BH_TILES(tile, out, in, vectors)                             \
    for (; j + vectors * BH_LANES <= width; j += vectors * BH_LANES) \
    BH_NAME(tile)(vectors, out + j, in + j, width, inputs, count)

BH_TARGET static void BH_NAME(add_inputs)(float *sums, const float *weights, int width,
                                          const bh_input *inputs, int count) {
    BH_UNLESS_FULL(width, add_inputs, sums, weights, width, inputs, count);
    int j = 0;
    BH_TILES(inputs_tile, sums, weights, 8);
    BH_TILES(inputs_tile, sums, weights, 4);
    BH_TILES(inputs_tile, sums, weights, 2);
    BH_TILES(inputs_tile, sums, weights, 1);
}

BH_TARGET static void BH_NAME(spread)(float *total, const float *amounts, int width,
                                      const bh_input *inputs, int count) {
    BH_UNLESS_FULL(width, spread, total, amounts, width, inputs, count);
    int j = 0;
    BH_TILES(spread_tile, total, amounts, 8);
    BH_TILES(spread_tile, total, amounts, 4);
    BH_TILES(spread_tile, total, amounts, 2);
    BH_TILES(spread_tile, total, amounts, 1);
}

#undef BH_TILES
#undef BH_UNLESS_FULL
#undef Floats
#undef Ints
#undef Words
#undef Halves
#undef BH_HELPER
#undef BH_LANES
#undef BH_NAME
#undef BH_TARGET
