# Matrices are stored row by row, and each `width` is a multiple of LANES.

from libc.stdint cimport int16_t, int32_t


cdef extern from "blindhand/learning/kernels.h" nogil:
    enum: UNIT_BITS "BH_UNIT_BITS"
    enum: WEIGHT_BITS "BH_WEIGHT_BITS"
    enum: MOST_ROWS "BH_MOST_ROWS"
    enum: MOST_INPUTS "BH_MOST_INPUTS"

    # A layer in fixed point, for several rows. `weights` holds two inputs' weights side by side.
    # It writes `units` after a ReLU or, if that is NULL, the plain sums to `outputs`.
    void fixed_layer "BH_KERNEL(fixed_layer)" (
        const int16_t* rows, int count, int inputs, const int16_t* weights, const int32_t* biases,
        int width, int16_t* units, float* outputs,
    ) noexcept

    # The same, for rows that are much alike: each pays only for the inputs in which it differs
    # from the one before. Integers do not round, so the order of the rows changes no result.
    void running_layer "BH_KERNEL(running_layer)" (
        const int16_t* rows, int count, int inputs, const int16_t* weights, const int32_t* biases,
        int width, int16_t* units,
    ) noexcept

    # c += a @ b. The steps from one element of `a` to the next let it be read transposed.
    void add_product "BH_KERNEL(add_product)" (
        float* c, const float* a, int a_down, int a_along, const float* b, int rows, int inner,
        int width,
    ) noexcept

    # Replaces up to 64 inputs, and corrects a layer's sums for those that differ.
    void revise "BH_KERNEL(revise)" (
        float* sums, const float* weights, int width, float* old, const float* now, int count
    ) noexcept

    void add_rows "BH_KERNEL(add_rows)" (
        float* sums, const float* one, const float* other, int width
    ) noexcept

    # A layer for one row, which skips inputs that are 0. The inputs are relu(shared) or, with
    # parts, the sum of relu(shared + own[part]).
    void sparse_layer "BH_KERNEL(sparse_layer)" (
        const float* shared, const float* own, int parts, int inputs, const float* weights,
        const float* biases, int width, float* sums,
    ) noexcept

    ctypedef struct Input "bh_input":  # one that is not 0, where most are
        int index
        float value

    # Adds each input's row of weights, times its value, to the sums.
    void add_inputs "BH_KERNEL(add_inputs)" (
        float* sums, const float* weights, int width, const Input* inputs, int count
    ) noexcept

    # The other way: adds the amounts, times each input's value, to that input's row.
    void spread "BH_KERNEL(spread)" (
        float* total, const float* amounts, int width, const Input* inputs, int count
    ) noexcept
