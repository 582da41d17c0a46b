"""The value network of value.pxd in numpy, with its gradient."""

import math

import numpy as np

from blindhand.games.books_of_time.ai.value import OUTPUT_POINTS, SHAPES
from blindhand.games.books_of_time.ai.weights import COUNT, Floats
from blindhand.games.books_of_time.components import terms

_SEAT_INPUTS = SHAPES["seat"][0]
_BOOK_INPUTS, _BOOK_UNITS = SHAPES["book"]
_BOOKS = len(terms.COLOURS)


def layers(weights: Floats) -> dict[str, Floats]:
    """Views of each layer's part of the weights."""
    ends = np.cumsum([math.prod(shape) for shape in SHAPES.values()])
    parts = np.split(weights, ends[:-1])
    return {name: part.reshape(SHAPES[name]) for name, part in zip(SHAPES, parts, strict=True)}


def random_weights(rng: np.random.Generator) -> Floats:
    weights = np.zeros(COUNT, np.float32)
    for layer in layers(weights).values():
        layer[...] = rng.standard_normal(layer.shape) * (0.1 if layer.ndim == 2 else 0.03)
    return weights


def error_and_gradient(weights: Floats, features: Floats, gains: Floats) -> tuple[float, Floats]:
    """The mean squared error, in points, over some examples, and the way to increase it."""
    net, count = layers(weights), len(gains)
    seat_inputs = features[:, :_SEAT_INPUTS]
    book_inputs = features[:, _SEAT_INPUTS:].reshape(count * _BOOKS, _BOOK_INPUTS)

    seat = seat_inputs @ net["seat"] + net["seat_bias"]
    books = (book_inputs @ net["book"]).reshape(count, _BOOKS, _BOOK_UNITS)
    books += seat[:, None, :_BOOK_UNITS]
    np.maximum(books, 0, out=books)
    pooled = np.maximum(seat, 0)
    pooled[:, :_BOOK_UNITS] = books[:, 0] + books[:, 1] + books[:, 2]
    joined = np.maximum(pooled @ net["joining"] + net["joining_bias"], 0)
    errors = joined @ net["output"] + pooled @ net["direct"] - gains / OUTPUT_POINTS

    gradient = np.empty_like(weights)
    slope = layers(gradient)
    by_output = errors / count
    slope["output"][:] = by_output @ joined
    slope["direct"][:] = by_output @ pooled
    by_joined = by_output[:, None] * net["output"] * (joined > 0)
    slope["joining"][:] = pooled.T @ by_joined
    slope["joining_bias"][:] = by_joined.sum(0)
    by_seat = by_joined @ net["joining"].T + by_output[:, None] * net["direct"]
    by_books = by_seat[:, None, :_BOOK_UNITS] * (books > 0)
    slope["book"][:] = book_inputs.T @ by_books.reshape(count * _BOOKS, _BOOK_UNITS)
    by_seat *= seat > 0
    by_seat[:, :_BOOK_UNITS] = by_books[:, 0] + by_books[:, 1] + by_books[:, 2]
    slope["seat"][:] = seat_inputs.T @ by_seat
    slope["seat_bias"][:] = by_seat.sum(0)
    return float(errors @ by_output) * OUTPUT_POINTS**2, gradient
