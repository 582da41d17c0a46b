"""Asking a person at a terminal for a move."""

import shutil
import textwrap
from collections.abc import Callable, Mapping, Sequence

from blindhand.cli.output import plain, say
from blindhand.core.errors import quote
from blindhand.core.names import fold
from blindhand.v1.game_pb2 import Move

Menu = Mapping[str, Sequence[Move]]
"""An entry with several moves leads to a menu of those."""

_HELP = (
    "Type an entry's number, part of its name, or a move's notation. "
    "h: hint, p: play the hint, Enter: the whole menu, q: quit."
)


def say_wrapped(text: str, lead: str = "") -> None:
    width, indent = shutil.get_terminal_size().columns, " " * len(lead)
    for line in textwrap.wrap(plain(text), width, initial_indent=lead, subsequent_indent=indent):
        say(line)


def entry(move: Move) -> str:
    """Its label, and what that does not show: what it comes to, and what it throws away."""
    remarks = [move.preview.text, *(caution.text for caution in move.preview.cautions)]
    return f"{move.label} [{' '.join(filter(None, remarks))}]" if any(remarks) else move.label


def choose_move(whole: Menu, hint: Callable[[], Move]) -> Move | None:
    """None if the player quits. `hint` prints advice and returns the best move."""
    by_notation = {fold(move.notation): move for moves in whole.values() for move in moves}
    menu, hinted = whole, None
    _show(menu)
    while (typed := _read()) not in ("q", "quit"):
        if typed in by_notation:
            return by_notation[typed]
        if typed in ("p", "play"):
            return hinted or hint()
        if typed in ("h", "hint"):
            hinted = hint()
            say("Type p to play the first.")
        elif typed in ("?", "help"):
            say_wrapped(_HELP)
        elif found := _narrow(menu, typed) if typed else whole:
            [first, *others] = found.values()
            if typed and not others and len(first) == 1:
                return first[0]
            menu = found if others or not typed else {entry(move): [move] for move in first}
            _show(menu)
        else:
            say_wrapped(f"Nothing here matches {quote(typed)}. {_HELP}")
    return None


def _read() -> str:
    try:
        return fold(input("> "))
    except (EOFError, KeyboardInterrupt):
        return "quit"


def _narrow(menu: Menu, typed: str) -> Menu:
    by_number = {str(number): name for number, name in enumerate(menu, 1)}
    if typed.isdigit():
        names = [by_number[typed]] if typed in by_number else []
    else:
        names = [name for name in menu if all(word in fold(name) for word in typed.split())]
    return {name: menu[name] for name in names}


def _show(menu: Menu) -> None:
    entries = [f"{number:>3}  {plain(name)}" for number, name in enumerate(menu, 1)]
    width = max(map(len, entries))
    columns = shutil.get_terminal_size().columns // width
    if columns < 2:
        for entry in entries:
            say_wrapped(entry[5:], entry[:5])
        return
    rows = -(-len(entries) // columns)
    for row in range(rows):
        say("".join(entry.ljust(width) for entry in entries[row::rows]).rstrip())
