"""Inference. network.pxd describes it."""

cimport cython
from libc.string cimport memcpy

import math

import numpy as np

cdef enum:
    ROWS_AT_ONCE = 32  # no more than kernels.MOST_ROWS

FIXED_ONE = 1 << kernels.UNIT_BITS


@cython.final
cdef class Network:
    def __init__(self, architecture, parameters):
        hidden = architecture.hidden
        if not 0 < len(hidden) < MAX_LAYERS or any(width % LANES for width in hidden):
            raise ValueError(f"cannot run hidden layers of {hidden}")
        if max(*hidden, len(architecture.outputs)) > MAX_WIDTH:
            raise ValueError(f"a layer is wider than {MAX_WIDTH}")
        if parameters.shape != (architecture.size,):
            raise ValueError(f"expected {architecture.size} parameters")
        self.architecture, self.parameters = architecture, np.array(parameters, np.float32)
        self.parameters.flags.writeable = False
        self.inputs, self.outputs = len(architecture.features), len(architecture.outputs)
        self.width, self.depth, self.arrays = hidden[0], len(hidden) + 1, []
        for index, (weights, biases) in enumerate(architecture.layers(self.parameters)):
            self.layers[index] = lay_out(weights, biases, self.arrays, self.runs_in_fixed_point)

    @property
    def runs_in_fixed_point(self):
        fits = self.inputs % 2 == 0 and self.inputs <= kernels.MOST_INPUTS
        return fits and self.architecture.parts == 1

    def __reduce__(self):
        return Network, (self.architecture, self.parameters)

    cdef void evaluate(self, const int16_t* rows, int count, float* outputs) noexcept nogil:
        cdef int16_t units[2][ROWS_AT_ONCE * MAX_WIDTH]
        cdef float sums[ROWS_AT_ONCE * MAX_WIDTH]
        cdef const int16_t* source
        cdef const Layer* layer
        cdef int batch, index, row, output
        while count > 0:
            batch, layer, source = min(count, <int>ROWS_AT_ONCE), self.layers, units[0]
            kernels.running_layer(
                rows, batch, layer.inputs, layer.fixed_weights, layer.fixed_biases, layer.width,
                units[0],
            )
            for index in range(1, self.depth):
                layer = &self.layers[index]
                kernels.fixed_layer(
                    source, batch, layer.inputs, layer.fixed_weights, layer.fixed_biases,
                    layer.width, &units[index & 1][0] if index + 1 < self.depth else NULL, sums,
                )
                source = units[index & 1]
            for output in range(self.outputs):
                for row in range(batch):
                    outputs[row * self.outputs + output] = sums[row * layer.width + output]
            rows += batch * self.inputs
            outputs += batch * self.outputs
            count -= batch

    cdef void start(self, float* sums) noexcept nogil:
        memcpy(sums, self.layers[0].biases, self.width * sizeof(float))

    cdef void revise(
        self, float* sums, int first, float* old, const float* now, int count
    ) noexcept nogil:
        kernels.revise(
            sums, self.layers[0].weights + first * self.width, self.width, old, now, count
        )

    cdef void add_inputs(self, float* sums, const kernels.Input* inputs, int count) noexcept nogil:
        kernels.add_inputs(sums, self.layers[0].weights, self.width, inputs, count)

    cdef void finish(self, const float* sums, float* outputs) noexcept nogil:
        self.finish_pooled(sums, NULL, 0, outputs)

    cdef void finish_pooled(
        self, const float* shared, const float* part_sums, int parts, float* outputs
    ) noexcept nogil:
        cdef float sums[2][MAX_WIDTH]
        cdef const Layer* layer
        cdef int index
        for index in range(1, self.depth):
            layer = &self.layers[index]
            kernels.sparse_layer(
                shared, part_sums, parts, layer.inputs, layer.weights, layer.biases, layer.width,
                sums[index & 1],
            )
            shared, parts = sums[index & 1], 0
        for index in range(self.outputs):
            outputs[index] = shared[index]

    def predict(self, features):
        """The outputs for some examples, one at a time in floats."""
        cdef int example, part, first, parts = self.architecture.parts
        cdef const float[:, :, ::1] now = np.ascontiguousarray(features, np.float32).reshape(
            -1, parts, self.inputs
        )
        cdef float[:, ::1] old = np.zeros((parts, self.inputs), np.float32)
        cdef float[:, ::1] sums = np.zeros((parts, self.width), np.float32)
        outputs = np.empty((len(now), self.outputs), np.float32)
        cdef float[:, ::1] written = outputs
        for example in range(len(now)):
            old[:], sums[:] = 0, 0
            for part in range(parts):
                for first in range(0, self.inputs, 64):
                    self.revise(
                        &sums[part, 0], first, &old[part, first], &now[example, part, first],
                        min(64, self.inputs - first),
                    )
            self.finish_pooled(self.layers[0].biases, &sums[0, 0], parts, &written[example, 0])
        return outputs

    def predict_fixed(self, const int16_t[:, ::1] rows, int batch):
        """The outputs for rows in units of 1 / FIXED_ONE, so many to a call of `evaluate`."""
        cdef int first = 0, count = len(rows)
        if rows.shape[1] != self.inputs or not self.runs_in_fixed_point:
            raise ValueError("these rows cannot be run in fixed point")
        outputs = np.empty((count, self.outputs), np.float32)
        cdef float[:, ::1] written = outputs
        with nogil:
            while first < count:
                self.evaluate(&rows[first, 0], min(batch, count - first), &written[first, 0])
                first += max(batch, 1)
        return outputs


cdef Layer lay_out(weights, biases, list arrays, bint has_fixed_point) except *:
    inputs, outputs = weights.shape
    width = outputs + -outputs % LANES
    padded = np.zeros((inputs + 2, width), np.float32)  # a row to make pairs, then the biases
    padded[:inputs, :outputs], padded[inputs + 1, :outputs] = weights, biases
    cdef const float* floats = <const float*>keep(padded, arrays)
    if not has_fixed_point:
        return Layer(inputs, width, floats, floats + <int>((inputs + 1) * width), NULL, NULL)
    fixed = np.rint(padded * (1 << kernels.WEIGHT_BITS)).clip(-32767, 32767)
    pairs = fixed[: inputs + inputs % 2].reshape(-1, 2, width).swapaxes(1, 2)
    fixed_biases = fixed[inputs + 1] * FIXED_ONE
    return Layer(
        inputs,
        width,
        floats,
        floats + <int>((inputs + 1) * width),
        <const int16_t*>keep(pairs.astype(np.int16), arrays),
        <const int32_t*>keep(fixed_biases.astype(np.int32), arrays),
    )


def aligned_zeros(shape, dtype):
    """Gives an array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    block = np.zeros(size + 64, np.uint8)
    first = -block.ctypes.data % 64
    return block[first : first + size].view(dtype).reshape(shape)


cdef const void* keep(array, list arrays) except NULL:
    copy = aligned_zeros(array.shape, array.dtype)
    copy[:] = array
    arrays.append(copy)
    return <const void*><size_t>copy.ctypes.data
