"""`blindhand bench --interfaces`."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from blindhand.bench import interfaces, suite
from blindhand.bench.interfaces import FEATURES, SIZES, Timing
from blindhand.bench.rows import Row
from blindhand.cli.output import print_json, say

_SHARE_OF_A_CASE = 0.02  # of --seconds, since there are a thousand
_BY_GAME = "in process"


def bench_interfaces(run: suite.Run, as_json: bool) -> None:
    parts = ["call", "memory", *(["start"] if run.release else [])]
    rows = list(suite.measure(run, parts, say))
    games = [*run.games, *run.library]
    timings = list(interfaces.measure(games, run.loaded, run.seconds * _SHARE_OF_A_CASE))
    if as_json:
        print_json(msgspec.to_builtins({"timings": timings, "rows": rows}))
        return
    say("Milliseconds, early at the smallest table/late at the largest. Games are in process,")
    say("and an interface's row is the geometric mean of its games.")
    say()
    print_timings(timings)
    _print_ratios(rows)


def print_timings(timings: Iterable[Timing]) -> None:
    """Prints a table in Markdown."""
    games, means = defaultdict(list), defaultdict(list)
    for each in timings:
        means[each.interface].append(each)
        if each.interface == _BY_GAME:
            games[each.game].append(each)
    say(f"| |{'|'.join(FEATURES)}|")
    say(f"{'|-' * (1 + len(FEATURES))}|")
    for name, row in (games | means).items():
        say(f"|{name}|{'|'.join(_cell(row, feature) for feature in FEATURES)}|")
    say()


def _cell(row: Sequence[Timing], feature: str) -> str:
    sizes = ([it.ms for it in row if (it.feature, it.size) == (feature, size)] for size in SIZES)
    means = [statistics.geometric_mean(times) for times in sizes if times]
    return "/".join(f"{ms:.0f}" if ms >= 10 else f"{ms:.2g}" for ms in means)


def _print_ratios(rows: Sequence[Row]) -> None:
    calls = defaultdict(list)
    for row in rows:
        if row.server_mb:
            say(f"Two workers hold {row.server_mb} MB, {row.ratio:.2f} times {row.peer}.")
        elif row.kind == "server_start":
            say(f"A server's start takes {row.ratio:.2f} times that of {row.peer}.")
        else:
            calls[row.kind, row.game].append(f"{row.ratio:.1f}")
    for kind in dict.fromkeys(kind for kind, _ in calls):
        games = (f"{game} {'/'.join(it)}" for (of, game), it in calls.items() if of == kind)
        say(f"{kind}, in empty gRPC calls, by table size: {', '.join(games)}.")
    say()
