"""The errors that callers see, in process and over either transport."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

_LONGEST_QUOTE = 60


class BlindhandError(Exception):
    """A call that failed. `code` is the name of its gRPC status."""

    code = "UNKNOWN"


class InvalidArgumentError(BlindhandError):
    """A mistake in a request: `field` is its path, and `cause` says what is wrong."""

    code = "INVALID_ARGUMENT"
    others: Sequence["InvalidArgumentError"] = ()
    """More mistakes in the same deck or component file."""

    def __init__(self, field: str, cause: str) -> None:
        super().__init__(field, cause)
        self.field = field
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}" if self.field else self.cause


class FailedPreconditionError(BlindhandError):
    """A sound request that the position does not allow, such as a move for a seat off turn."""

    code = "FAILED_PRECONDITION"


@contextmanager
def within(field: str) -> Iterator[None]:
    """Puts `field` in front of the path of a mistake found inside it."""
    try:
        yield
    except InvalidArgumentError as error:
        path = f"{field}.{error.field}" if error.field else field
        raise InvalidArgumentError(path, error.cause) from None


def quote(text: str) -> str:
    """A user's text as it may stand in a message: short, with control characters escaped."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")
