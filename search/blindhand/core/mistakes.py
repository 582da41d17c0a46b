"""Finding all the mistakes in a file at once, for the person who must mend it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Self, TypeVar

from google.protobuf.message import Message

from blindhand.core.documents import read_document, read_tree
from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.messages import find_field, from_tree

M = TypeVar("M", bound=Message)

MOST_MISTAKES = 50


class Mistakes:
    """Collects them. On leaving it, the first is raised, with the rest as its `others`."""

    def __init__(self) -> None:
        self.found: list[InvalidArgumentError] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InvalidArgumentError):
            self.found += [error, *error.others]
        elif error is not None:
            return
        if self.found:
            first = InvalidArgumentError(self.found[0].field, self.found[0].cause)
            first.others = self.found[1:MOST_MISTAKES]
            raise first from None

    @contextmanager
    def within(self, field: str, entry: str = "") -> Iterator[None]:
        """Goes on after a mistake. `entry` is an id, since nobody wants to count down a list."""
        try:
            yield
        except InvalidArgumentError as error:
            for each in (error, *error.others):
                path = ".".join(filter(None, (field, each.field)))
                cause = f"{each.cause} (in {quote(entry)})" if entry else each.cause
                self.found.append(InvalidArgumentError(path, cause))


def read_listing_mistakes(data: bytes, message_type: type[M], check: Callable[[M], object]) -> M:
    """As `read_document`. If the file does not fit, what does is given to `check` for more."""
    try:
        return read_document(data, message_type)
    except InvalidArgumentError as error:
        if _has_fields(data):
            with Mistakes() as mistakes:
                _fill_what_fits(message := message_type(), read_tree(data), "", mistakes)
                if str(error) not in map(str, mistakes.found):
                    mistakes.found.append(error)
                _add_unexplained(mistakes, lambda: check(message))
        raise


def _has_fields(data: bytes) -> bool:
    try:
        return isinstance(read_tree(data), Mapping)
    except InvalidArgumentError:
        return False


def _add_unexplained(mistakes: Mistakes, check: Callable[[], object]) -> None:
    """A part that was left out can make the one that holds it seem wrong."""
    later = Mistakes()
    with later.within(""):
        check()
    left_out = [f"{each.field}." for each in mistakes.found]
    mistakes.found += [
        each
        for each in later.found
        if not any(path.startswith((f"{each.field}.", f"{each.field}[")) for path in left_out)
    ]


def _fill_what_fits(message: Message, tree: object, path: str, mistakes: Mistakes) -> None:
    if not isinstance(tree, Mapping):
        with mistakes.within(path):
            message.MergeFrom(from_tree(tree, type(message)))
        return
    for key, value in tree.items():
        if len(mistakes.found) >= MOST_MISTAKES:
            return
        with mistakes.within(path):
            field = find_field(message.DESCRIPTOR, key)
            inner, part = f"{path}.{field.name}".lstrip("."), getattr(message, field.name)
            if field.message_type and field.is_repeated and isinstance(value, list):
                for index, item in enumerate(value):
                    _fill_what_fits(part.add(), item, f"{inner}[{index}]", mistakes)
            elif field.message_type and not field.is_repeated and isinstance(value, Mapping):
                part.SetInParent()
                _fill_what_fits(part, value, inner, mistakes)
            else:
                message.MergeFrom(from_tree({key: value}, type(message)))
