# Sums a loss's gradient over examples, by backpropagation in batches.

cimport cython
from libc.stdint cimport int16_t

from blindhand.learning.kernels cimport Input
from blindhand.learning.network cimport MAX_LAYERS, Network


cdef struct Tape:  # one layer's part in a batch
    float* inputs
    float* units
    float* slopes  # of the loss, by each unit's sum
    float* transposed  # the weights, by output
    float* total  # the gradient so far, laid out as the weights and then the biases


@cython.final
cdef class Gradient:
    cdef Network network
    cdef float* input_totals  # over the first layer's examples, and then their number
    cdef int parts
    cdef int waiting  # examples in the batch
    cdef Tape tapes[MAX_LAYERS]
    cdef list arrays  # which the tapes point into
    cdef list totals

    # Adds an example in fixed point, with the loss's slope by each output.
    cdef void add(self, const int16_t* row, const float* slopes) noexcept nogil
    # Adds an example by its first layer's sums, and gives the slopes by those. The next method
    # takes them back to the inputs, of which examples may share some, and once to the biases.
    cdef void add_sparse(
        self, const float* sums, const float* slopes, float* first_slopes
    ) noexcept nogil
    cdef void add_first_layer(
        self, const Input* inputs, int count, const float* first_slopes, bint with_biases
    ) noexcept nogil

    cdef void forward(self) noexcept nogil
    cdef void backward(self) noexcept nogil
