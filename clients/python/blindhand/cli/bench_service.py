"""`blindhand bench --service` and `--soak`."""

import dataclasses
from collections.abc import Iterator, Sequence

from blindhand.bench.figure import Figure
from blindhand.bench.isolation import measure_isolation
from blindhand.bench.load import measure_service
from blindhand.bench.soak import soak
from blindhand.cli.output import print_json, say
from blindhand.games.game import Game


def bench_service(games: Sequence[Game], seconds: float, requests: int, as_json: bool) -> None:
    """The soak, if it is given requests to make, or else the timed figures."""
    figures = soak(games, requests) if requests else _timed(games, seconds)
    if as_json:
        print_json([dataclasses.asdict(figure) for figure in figures])
        return
    for each in figures:
        value = f"{each.value:,.2f}" if isinstance(each.value, float) else f"{each.value:,}"
        say(f"{each.subject:<29}{each.name:<30}{value:>7} {each.unit} ({each.detail})")


def _timed(games: Sequence[Game], seconds: float) -> Iterator[Figure]:
    yield from measure_service(games, 2 * seconds)
    yield from measure_isolation(games[0], 3 * seconds)
