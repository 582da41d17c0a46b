"""A progress bar on standard error, or a line now and then where that is not a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from blindhand.cli.output import plain

Show = Callable[[float, float, str], None]
"""Takes the work done, the work in all, and a few words."""

_SECONDS_BETWEEN_LINES = 15


@contextmanager
def progress_bar() -> Iterator[Show]:
    console = Console(stderr=True)
    if not console.is_interactive:
        yield _lines()
        return
    columns = BarColumn(), TimeRemainingColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda done, total, words: bar.update(
            task, completed=done, total=total, description=plain(words)
        )


def _lines() -> Show:
    last = time.monotonic()

    def show(done: float, total: float, words: str) -> None:
        nonlocal last
        if time.monotonic() > last + _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{done / (total or 1):4.0%} {plain(words)}", file=sys.stderr)

    return show
