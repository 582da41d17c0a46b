"""Tables for the terminal. Users' text stays text."""

import sys
from collections.abc import Iterable, Mapping, Sequence

from blindhand.cli.output import plain, say

_WIDTH_IN_A_PIPE = 100


def print_grid(columns: Mapping[str, bool], rows: Iterable[Sequence[str | Sequence[str]]]) -> None:
    """`columns` says of each heading whether it holds words, which may wrap, or figures.

    A cell is one line, or several of which the later ones are notes.
    """
    from rich import box
    from rich.console import Console, Group
    from rich.padding import Padding
    from rich.table import Table
    from rich.text import Text

    def render(cell: str | Sequence[str]) -> Group:
        first, *later = [cell] if isinstance(cell, str) else cell
        notes = [Padding(Text(plain(line), "dim"), (0, 0, 0, 2)) for line in later if line]
        return Group(Text(plain(first)), *notes)

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, is_words in columns.items():
        if is_words:
            table.add_column(heading, overflow="fold")
        else:
            table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*map(render, row))

    if sys.stdout.isatty():
        Console().print(table)
        return
    console = Console(width=_WIDTH_IN_A_PIPE, color_system=None)
    with console.capture() as captured:
        console.print(table)
    for line in captured.get().splitlines():
        say(line.rstrip())


def percent(chance: float) -> str:
    """Rounding never makes a chance look certain or impossible."""
    text = f"{chance:.0%}"
    if 0 < chance < 1:
        return {"0%": "<1%", "100%": ">99%"}.get(text, text)
    return text
