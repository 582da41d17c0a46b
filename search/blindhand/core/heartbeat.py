"""Which of a user's functions is running, in memory that a supervising process can read.

A worker that hangs or dies in one cannot say so itself.
"""

SIZE = 16
"""In bytes: the running function's label, then a count of calls that tells one from the next."""

_names = [""]
marks = memoryview(bytearray(SIZE)).cast("Q")
"""Compiled code may write these two itself. A worker replaces the object as it starts."""


def register(name: str) -> int:
    """A label for `enter`. Register before workers are forked, so that the server knows it."""
    if name not in _names:
        _names.append(name)
    return _names.index(name)


def enter(label: int) -> None:
    """Marks the start of a call, or with 0 its end."""
    marks[0] = label
    marks[1] += 1


def is_in_a_call() -> bool:
    return bool(marks[0])


def publish(memory: memoryview) -> None:
    """From now on this process keeps its marks in those SIZE bytes."""
    global marks
    marks = memory.cast("Q")
    enter(0)


def read(memory: memoryview) -> tuple[str, int]:
    """The name of the function that is running, or nothing, and the number of that call."""
    label, count = memory.cast("Q")
    return _names[label] if label < len(_names) else "a game's method", count
