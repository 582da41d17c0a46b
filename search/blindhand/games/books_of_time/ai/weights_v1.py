"""Version 1 of a set's weights: a smaller network, which fits inside today's."""

import numpy as np

from blindhand.games.books_of_time.ai.value import ARCHITECTURE
from blindhand.learning.network import Network
from blindhand.learning.weights_file import read_floats

PREFIX = "v1:"

_SEAT_INPUTS, _BOOK_INPUTS = 50, 102
_BOOK_UNITS, _SEAT_UNITS, _JOINING_UNITS = 48, 64, 16  # the first seat units are the books' too
_SIZES = (
    *(_SEAT_INPUTS * _SEAT_UNITS, _SEAT_UNITS, _BOOK_INPUTS * _BOOK_UNITS),
    *(_SEAT_UNITS * _JOINING_UNITS, _JOINING_UNITS, _SEAT_UNITS, _JOINING_UNITS),
)

# The fields of features.pxd that it did not have.
_LATER = frozenset(
    (
        *("rivals", "writes_in_a_row", "tokens_after_writing", "spread_after_next", "mean_spread"),
        *("benefits_to_top", "turns_to_close", "pens_to_top", "price_of_two_steps", "tiles_left"),
        *("missing_with_board", "missing_with_offer", "helpful_symbols", "within_three_with_board"),
        *("board_fronts", "board_backs", "colour_bonuses", "cheapest_write", "offer_pages"),
        *("offer_abilities", "steps_in_a_row", "short_of_top", "points_if_topped_now"),
    )
)


def migrate(text: str) -> Network:
    """The same values. The units left over get random inputs, so that a fit can put them to use."""
    stored = read_floats(text.removeprefix(PREFIX), sum(_SIZES))
    seat, bias, book, joining, joining_bias, direct, output = np.split(
        stored, np.cumsum(_SIZES[:-1])
    )
    parameters = ARCHITECTURE.random_parameters(np.random.Generator(np.random.PCG64(0)))
    (first, first_bias), (second, second_bias), (last, _) = ARCHITECTURE.layers(parameters)

    inputs = [
        i for i, name in enumerate(ARCHITECTURE.features) if _LATER.isdisjoint(name.split("."))
    ]
    first[:, :_SEAT_UNITS] = 0
    first[inputs[:_SEAT_INPUTS], :_SEAT_UNITS] = seat.reshape(_SEAT_INPUTS, _SEAT_UNITS)
    first[inputs[_SEAT_INPUTS:], :_BOOK_UNITS] = book.reshape(_BOOK_INPUTS, _BOOK_UNITS)
    first_bias[:_SEAT_UNITS] = bias

    # Its path straight to the output becomes two units, one for each sign.
    joined = np.column_stack([joining.reshape(_SEAT_UNITS, _JOINING_UNITS), direct, -direct])
    joined[_BOOK_UNITS:] /= ARCHITECTURE.parts  # the seat's own units now count once a book
    used = joined.shape[1]
    second[:, :used] = 0
    second[:_SEAT_UNITS, :used] = joined
    second[:, used:] /= ARCHITECTURE.parts
    second_bias[:_JOINING_UNITS] = joining_bias
    last[:] = 0
    last[:used, 0] = [*output, 1, -1]
    return Network(ARCHITECTURE, parameters)
