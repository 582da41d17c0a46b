"""The weights of earlier releases. Each had a smaller network, which fits inside today's."""

import numpy as np

from blindhand.games.books_of_time.ai.value import ARCHITECTURE
from blindhand.learning.network import Network
from blindhand.learning.weights_file import read_floats

_FIRST_PREFIX, _SECOND_PREFIX = "v1:", "v2:9f5b0943cf1d:"
PREFIXES = (_FIRST_PREFIX, _SECOND_PREFIX)

# The first network.
_SEAT_INPUTS, _BOOK_INPUTS = 50, 102
_BOOK_UNITS, _SEAT_UNITS, _JOINING_UNITS = 48, 64, 16  # the first seat units are the books' too
_SIZES = (
    *(_SEAT_INPUTS * _SEAT_UNITS, _SEAT_UNITS, _BOOK_INPUTS * _BOOK_UNITS),
    *(_SEAT_UNITS * _JOINING_UNITS, _JOINING_UNITS, _SEAT_UNITS, _JOINING_UNITS),
)

# The fields of features.pxd that the second network did not have, and those that the first did not.
_SINCE_SECOND = (
    *("next_chronicle", "spread_terms", "next_terms", "closing_terms", "left_page", "is_sequence"),
    *("is_unbroken", "points_a_page", "points_a_page_with_board", "out_of_place", "board_terms"),
    *("board_out_of_place", "board_pens_over_paper", "unpaid_abilities", "spread_writes"),
)
_SINCE_FIRST = (
    *("rivals", "writes_in_a_row", "tokens_after_writing", "spread_after_next", "mean_spread"),
    *("benefits_to_top", "turns_to_close", "pens_to_top", "price_of_two_steps", "tiles_left"),
    *("missing_with_board", "missing_with_offer", "helpful_symbols", "within_three_with_board"),
    *("board_fronts", "board_backs", "colour_bonuses", "cheapest_write", "offer_pages"),
    *("offer_abilities", "steps_in_a_row", "short_of_top", "points_if_topped_now"),
    *_SINCE_SECOND,
)


def migrate(text: str) -> Network:
    """Gives today's network with the same values. The text begins with one of PREFIXES."""
    if text.startswith(_FIRST_PREFIX):
        return _from_first(text.removeprefix(_FIRST_PREFIX))
    return _from_second(text.removeprefix(_SECOND_PREFIX))


def _inputs_without(fields: tuple[str, ...]) -> list[int]:
    names = enumerate(ARCHITECTURE.features)
    return [i for i, name in names if set(name.split(".")).isdisjoint(fields)]


def _from_second(text: str) -> Network:
    """It lacked only some features, whose weights are left at 0."""
    inputs = _inputs_without(_SINCE_SECOND)
    parameters = np.zeros(ARCHITECTURE.size, np.float32)
    first, _ = ARCHITECTURE.layers(parameters)[0]
    had = first[inputs].size
    stored = read_floats(text, had + ARCHITECTURE.size - first.size)
    first[inputs], parameters[first.size :] = stored[:had].reshape(len(inputs), -1), stored[had:]
    return Network(ARCHITECTURE, parameters)


def _from_first(text: str) -> Network:
    """The units left over get random inputs, so that a fit can put them to use."""
    stored = read_floats(text, sum(_SIZES))
    seat, bias, book, joining, joining_bias, direct, output = np.split(
        stored, np.cumsum(_SIZES[:-1])
    )
    parameters = ARCHITECTURE.random_parameters(np.random.Generator(np.random.PCG64(0)))
    (first, first_bias), (second, second_bias), (last, _) = ARCHITECTURE.layers(parameters)

    inputs = _inputs_without(_SINCE_FIRST)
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
