"""Refuses component sets in which a turn could go on for ever.

Most of a turn uses something up: a write takes a page out of circulation, a step takes a space
or a tile, a close needs a turned leaf, and a book cannot be activated from within itself. Only
two things can come round again without end: instant bonuses, and the benefit above a track.
"""

from collections.abc import Sequence

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.books_of_time.components import terms
from blindhand.v1 import books_of_time_pb2 as pb

_ENDLESS = "a turn could go on for ever"


def _options(effect: pb.BooksOfTimeEffect) -> Sequence[pb.BooksOfTimeEffect]:
    return effect.one_of or [effect]


def _tokens(amounts: pb.BooksOfTimePrice | pb.BooksOfTimeEffect) -> int:
    return amounts.pens + amounts.paper + amounts.files


def check_bonus(bonus: pb.BooksOfTimeEffect) -> None:
    for action in ("activate", "turn"):
        if any(action in option.action for option in _options(bonus)):
            cause = f"{_ENDLESS}: the {action} action that this bonus grants can pay it again"
            raise InvalidArgumentError("", cause)


def check_above_track(books: Sequence[pb.BooksOfTimeBook], colour: int) -> None:
    """Buying the benefit must leave the seat with fewer tokens, however it is used."""
    price = _tokens(books[colour].track[-1].price)
    if (returned := _most_returned(books, [colour])) >= price:
        cause = f"{_ENDLESS}: this costs {price} tokens and can give back {returned}"
        raise InvalidArgumentError("", cause)


def _most_returned(books: Sequence[pb.BooksOfTimeBook], path: list[int]) -> int:
    """The most tokens that the benefit above the last track of `path` can yield."""
    most = 0
    for option in _options(books[path[-1]].above_track):
        for action in ("activate", "turn", "advance"):
            if action in option.action:
                cause = f"{_ENDLESS}: the {action} action that this grants can pay for it again"
                raise InvalidArgumentError("", cause)
        returned = _tokens(option)
        if returned and option.HasField("per"):
            if not option.per.at_most:
                cause = f"{_ENDLESS}: the tokens that this gives need a cap, with at_most"
                raise InvalidArgumentError("", cause)
            returned *= option.per.at_most
        if option.HasField("advance"):
            profit = max(
                _profit_of_step(books, path, colour, option.advance)
                for colour in terms.colours_of(option.advance.colour)
            )
            returned += max(profit, 0) * (option.advance.times or 1)
        most = max(most, returned - _tokens(option.pay))
    return most


def _profit_of_step(
    books: Sequence[pb.BooksOfTimeBook], path: list[int], colour: int, grant: pb.BooksOfTimeGrant
) -> int:
    if colour in path:
        cause = f"{_ENDLESS}: the steps that this grants lead back to a benefit above a track"
        raise InvalidArgumentError("", cause)
    price = books[colour].track[-1].price
    paid = sum(max(getattr(price, t) - getattr(grant.discount, t), 0) for t in terms.TOKENS)
    return _most_returned(books, [*path, colour]) - (0 if grant.free else paid)
