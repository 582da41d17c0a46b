"""Matrix arithmetic. Unlike a BLAS, it gives the same results on every processor."""

from blindhand.learning.kernels cimport add_product
from blindhand.learning.network cimport LANES

import numpy as np


def product(left, right):
    rows, (inner, columns) = len(left), right.shape
    if left.shape[1] != inner:
        raise ValueError(f"cannot multiply matrices of {left.shape} and {right.shape}")
    padded = np.zeros((inner, columns + -columns % LANES), np.float32)
    padded[:, :columns] = right
    result = np.zeros((rows, padded.shape[1]), np.float32)
    cdef const float[:, ::1] a = np.ascontiguousarray(left, np.float32)
    cdef float[:, ::1] b = padded, c = result
    add_product(&c[0, 0], &a[0, 0], inner, 1, &b[0, 0], rows, inner, b.shape[1])
    return result[:, :columns]


def orthonormalized(matrix):
    """Gram and Schmidt's method, on rows that are independent."""
    rows = np.array(matrix, np.float64)
    for index, row in enumerate(rows):
        row /= np.sqrt((row * row).sum())
        rest = rows[index + 1 :]
        rest -= (rest * row).sum(axis=1, keepdims=True) * row
    return rows.astype(np.float32)
