"""The benchmark's rows as tables: this run, and this run beside a stored one."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from blindhand.bench.rows import Row
from blindhand.cli.grid import print_grid
from blindhand.cli.output import say


def print_rows(rows: Sequence[Row], stored: Sequence[Row]) -> None:
    before = {row.key: row for row in stored}
    columns = {"work": True, "a second": False, "beside": True, "ratio": False}
    columns |= {"stored": False, "change": False} if stored else {}
    place = attrgetter("game", "players")
    games = list(dict.fromkeys(row.game for row in rows))
    ordered = sorted(rows, key=lambda row: (games.index(row.game), row.players))
    for (game, players), group in groupby(ordered, place):
        table = list(group)
        say(f"{game}, {players} players" if players else game)
        cells = (
            [*_cells(row), *(_since(row, before.get(row.key)) if stored else ())] for row in table
        )
        print_grid(columns, cells)
        for line in dict.fromkeys(n for row in table for n in _notes(row, before.get(row.key))):
            say(line)
        say()
    say(
        "A ratio is of speeds, or of times where it says cost. Go by the ratios: rates vary by run."
    )


def _cells(row: Row) -> list[str]:
    work = row.kind if row.threads == 1 else f"{row.kind}, {row.threads} threads"
    return [work, f"{row.per_second:,}", row.peer, _figure(row)]


def _figure(row: Row) -> str:
    if row.ratio is None:
        return ""
    return f"{'cost ' * row.is_cost}{row.ratio:,.{2 if row.ratio < 20 else 0}f}"


def _since(row: Row, old: Row | None) -> tuple[str, str]:
    """Rows are compared by ratio where both have one, since that owes least to the machine."""
    if old is None:
        return "", ""
    if row.ratio and old.ratio:
        return _figure(old), f"{row.ratio / old.ratio - 1:+z.0%}"
    change = f"{row.per_second / old.per_second - 1:+z.0%}" if old.per_second else ""
    return f"{old.per_second:,}/s", change


def _notes(row: Row, old: Row | None) -> list[str]:
    notes = []
    if row.full_tree_mb is not None:
        notes.append(f"{row.full_tree_mb:.0f} MB with a full tree")
    if row.server_mb is not None:
        notes.append(f"the server holds {row.server_mb} MB")
    if row.fingerprint:
        notes.append(f"fingerprint {row.fingerprint}")
        for whose, other in (
            ("release", row.released_fingerprint),
            ("stored run", old and old.fingerprint),
        ):
            if other:
                same = "the same" if other == row.fingerprint else f"{other}, so it has CHANGED"
                notes.append(f"the {whose}'s fingerprint is {same}")
    return notes
