# A network never changes, so threads may share it. It runs in two ways, each of which gives the
# same results on every processor:
#
# - Many rows at once, in 16-bit fixed point.
# - One row, in floats. The caller keeps the first layer's sums, and revises them as inputs change.

cimport cython
from libc.stdint cimport int16_t, int32_t

from blindhand.learning cimport kernels

cpdef enum:
    LANES = 8  # a layer's width is a multiple of this; the last is padded
    MAX_WIDTH = 256
    MAX_LAYERS = 4
    MAX_WEIGHT = 8  # fixed point holds no larger


cdef struct Layer:
    int inputs
    int width
    const float* weights  # by input
    const float* biases
    const int16_t* fixed_weights
    const int32_t* fixed_biases


@cython.final
cdef class Network:
    cdef readonly object architecture
    cdef readonly object parameters
    cdef readonly int inputs
    cdef readonly int width  # of the first layer
    cdef readonly int outputs
    cdef int depth
    cdef Layer layers[MAX_LAYERS]
    cdef list arrays  # which the layers point into

    # Needs `runs_in_fixed_point`. Rows are of `to_fixed` numbers, and cost least with alike
    # ones side by side.
    cdef void evaluate(self, const int16_t* rows, int count, float* outputs) noexcept nogil

    # The first layer's sums with every input at 0.
    cdef void start(self, float* sums) noexcept nogil
    # Replaces up to 64 inputs from `first` on, and corrects the sums for those that differ.
    cdef void revise(
        self, float* sums, int first, float* old, const float* now, int count
    ) noexcept nogil
    # Adds some inputs, which were 0 until now.
    cdef void add_inputs(self, float* sums, const kernels.Input* inputs, int count) noexcept nogil
    cdef void finish(self, const float* sums, float* outputs) noexcept nogil
    # Each part's first-layer sums are `shared` plus its own row of `part_sums`.
    cdef void finish_pooled(
        self, const float* shared, const float* part_sums, int parts, float* outputs
    ) noexcept nogil


cdef inline int16_t to_fixed(float value) noexcept nogil:
    """For values within 16 of 0, so that the difference of two fits as well."""
    return <int16_t><int32_t>(value * <float>(1 << kernels.UNIT_BITS))


cdef inline float from_fixed(int16_t value) noexcept nogil:
    return value * (<float>1 / <float>(1 << kernels.UNIT_BITS))
