"""Backpropagation. Unlike a BLAS, it gives the same sums on every processor."""

cimport cython
from libc.string cimport memcpy, memset

from blindhand.learning.kernels cimport add_inputs, add_product, spread
from blindhand.learning.network cimport MAX_WIDTH, Layer, from_fixed

import numpy as np

from blindhand.learning.network import aligned_zeros

cdef enum:
    BATCH = 32


@cython.final
cdef class Gradient:
    def __init__(self, Network network not None):
        cdef int index
        cdef const Layer* layer
        cdef Tape* tape
        self.network, self.parts = network, network.architecture.parts
        self.arrays, self.totals = [], []
        self.input_totals = zeros(1, network.inputs + 1, self.arrays)
        for index, (weights, _) in enumerate(network.architecture.layers(network.parameters)):
            layer, tape = &network.layers[index], &self.tapes[index]
            tape.inputs = zeros(BATCH * self.parts, layer.inputs, self.arrays)
            tape.units = zeros(BATCH * self.parts, layer.width, self.arrays)
            tape.slopes = zeros(BATCH * self.parts, layer.width, self.arrays)
            tape.total = zeros(layer.inputs + 1, layer.width, self.totals)
            if index:
                tape.transposed = zeros(layer.width, layer.inputs, self.arrays)
                self.arrays[len(self.arrays) - 1][: weights.shape[1]] = weights.T

    cdef void add(self, const int16_t* row, const float* slopes) noexcept nogil:
        cdef int i, inputs = self.network.inputs, last = self.network.depth - 1
        cdef float* floats = self.tapes[0].inputs + self.waiting * inputs
        for i in range(inputs):
            floats[i] = from_fixed(row[i])
        floats = self.tapes[last].slopes + self.waiting * self.network.layers[last].width
        memcpy(floats, slopes, self.network.outputs * sizeof(float))
        self.waiting += 1
        if self.waiting == BATCH:
            self.forward()
            self.backward()

    cdef void add_sparse(
        self, const float* sums, const float* slopes, float* first_slopes
    ) noexcept nogil:
        cdef Input active[MAX_LAYERS][MAX_WIDTH + 1]  # each layer's inputs that are not 0
        cdef Input sloped[MAX_WIDTH + 1]
        cdef int counts[MAX_LAYERS]
        cdef float units[MAX_WIDTH]
        cdef float back[MAX_WIDTH]
        cdef const Layer* layer
        cdef int index, i, count, last = self.network.depth - 1
        for index in range(1, last + 1):
            layer, count = &self.network.layers[index], 0
            for i in range(layer.inputs):
                active[index][count] = Input(i, sums[i])
                count += sums[i] > 0
            counts[index] = count
            if index < last:
                memcpy(units, layer.biases, layer.width * sizeof(float))
                add_inputs(units, layer.weights, layer.width, active[index], count)
                sums = units
        memset(first_slopes, 0, self.network.layers[last].width * sizeof(float))
        memcpy(first_slopes, slopes, self.network.outputs * sizeof(float))
        for index in range(last, 0, -1):
            layer, count = &self.network.layers[index], 0
            active[index][counts[index]] = Input(layer.inputs, 1)  # the biases
            spread(
                self.tapes[index].total, first_slopes, layer.width, active[index], counts[index] + 1
            )
            for i in range(layer.width):
                sloped[count] = Input(i, first_slopes[i])
                count += first_slopes[i] != 0
            memset(back, 0, layer.inputs * sizeof(float))
            add_inputs(back, self.tapes[index].transposed, layer.inputs, sloped, count)
            memset(first_slopes, 0, layer.inputs * sizeof(float))
            for i in range(counts[index]):
                first_slopes[active[index][i].index] = back[active[index][i].index]

    cdef void add_first_layer(
        self, const Input* inputs, int count, const float* first_slopes, bint with_biases
    ) noexcept nogil:
        cdef int i
        cdef Input bias = Input(self.network.inputs, 1)
        spread(self.tapes[0].total, first_slopes, self.network.width, inputs, count)
        if with_biases:
            spread(self.tapes[0].total, first_slopes, self.network.width, &bias, 1)
            self.input_totals[bias.index] += 1
            for i in range(count):
                self.input_totals[inputs[i].index] += inputs[i].value

    cdef void forward(self) noexcept nogil:
        cdef int index, row, part, unit, width, parts = self.parts
        cdef const Layer* layer
        cdef const float* units
        cdef float* pooled
        cdef Tape* tape
        for index in range(self.network.depth):
            layer, tape = &self.network.layers[index], &self.tapes[index]
            width = layer.width
            for row in range(self.waiting * parts):
                memcpy(tape.units + row * width, layer.biases, width * sizeof(float))
            add_product(
                tape.units, tape.inputs, layer.inputs, 1, layer.weights, self.waiting * parts,
                layer.inputs, width,
            )
            if index + 1 < self.network.depth:
                memset(self.tapes[index + 1].inputs, 0, self.waiting * width * sizeof(float))
                for row in range(self.waiting):
                    pooled = self.tapes[index + 1].inputs + row * width
                    for part in range(parts):
                        units = tape.units + (row * parts + part) * width
                        for unit in range(width):
                            pooled[unit] += max(units[unit], <float>0)
            parts = 1

    cdef void backward(self) noexcept nogil:
        """The last layer's slopes have been set. It empties the batch."""
        cdef int index, row, rows, parts, unit, inputs, width
        cdef float one = 1, slope
        cdef const float* units
        cdef float* slopes
        cdef Tape* tape
        for index in range(self.network.depth - 1, -1, -1):
            tape, rows = &self.tapes[index], self.waiting * (1 if index else self.parts)
            inputs, width = self.network.layers[index].inputs, self.network.layers[index].width
            add_product(tape.total, tape.inputs, 1, inputs, tape.slopes, inputs, rows, width)
            add_product(tape.total + inputs * width, &one, 0, 0, tape.slopes, 1, rows, width)
            if index:  # this layer's inputs have been used, and make room for their slopes
                memset(tape.inputs, 0, rows * inputs * sizeof(float))
                add_product(
                    tape.inputs, tape.slopes, width, 1, tape.transposed, rows, width, inputs
                )
                parts = self.parts if index == 1 else 1
                for row in range(rows * parts):
                    units = self.tapes[index - 1].units + row * inputs
                    slopes = self.tapes[index - 1].slopes + row * inputs
                    memcpy(slopes, tape.inputs + row // parts * inputs, inputs * sizeof(float))
                    for unit in range(inputs):
                        slope = slopes[unit]
                        slopes[unit] = slope if units[unit] > 0 else <float>0
        self.waiting = 0

    def add_squared_error(self, features, const float[:, ::1] targets):
        """Adds half the squared error of some examples, and gives the sum of the squares."""
        cdef const float[:, ::1] rows = features.reshape(len(targets), -1)
        cdef int last = self.network.depth - 1, width = self.network.layers[last].width
        cdef int first, row, output, count = len(targets)
        cdef double squares = 0
        cdef float error
        if rows.shape[1] != self.parts * self.network.inputs:
            raise ValueError("the examples do not have the network's features")
        if targets.shape[1] != self.network.outputs:
            raise ValueError("the examples do not have the network's outputs")
        for first in range(0, count, BATCH):
            self.waiting = min(<int>BATCH, count - first)
            memcpy(
                self.tapes[0].inputs, &rows[first, 0], self.waiting * rows.shape[1] * sizeof(float)
            )
            self.forward()
            for row in range(self.waiting):
                for output in range(self.network.outputs):
                    error = self.tapes[last].units[row * width + output]
                    error -= targets[first + row, output]
                    self.tapes[last].slopes[row * width + output] = error
                    squares += error * error
            self.backward()
        return squares

    def add_sparse_example(self, features, const float[::1] slopes):
        """Adds one example as a card game's fit does, given the loss's slopes by the outputs."""
        cdef float sums[MAX_WIDTH]
        cdef float first_slopes[MAX_WIDTH]
        if features.shape != (self.network.inputs,) or len(slopes) != self.network.outputs:
            raise ValueError("the example does not fit the network")
        listed = [(index, value) for index, value in enumerate(features) if value]
        cdef const unsigned char[::1] packed = np.array([*listed, (0, 0)], "i4,f4").tobytes()
        cdef const Input* inputs = <const Input*>&packed[0]
        self.network.start(sums)
        self.network.add_inputs(sums, inputs, len(listed))
        self.add_sparse(sums, &slopes[0], first_slopes)
        self.add_first_layer(inputs, len(listed), first_slopes, True)

    def mean_inputs(self):
        """Averages the inputs that were added together with the biases."""
        totals = self.arrays[0][0]
        return totals[: self.network.inputs] / max(totals[self.network.inputs], 1)

    def total(self):
        """Laid out as the network's parameters."""
        self.forward()
        self.backward()
        layers = zip(self.totals, self.network.architecture.shapes)
        return np.concatenate([total[:, :outputs].ravel() for total, (_, outputs) in layers])


cdef float* zeros(int rows, int columns, list arrays) except NULL:
    array = aligned_zeros((rows, columns), np.float32)
    cdef float[:, ::1] view = array
    arrays.append(array)
    return &view[0, 0]
