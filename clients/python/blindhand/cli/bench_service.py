"""`blindhand bench --service`."""

import dataclasses
from collections.abc import Sequence
from itertools import chain

from blindhand.bench.isolation import measure_isolation
from blindhand.bench.load import measure_service
from blindhand.cli.output import print_json, say
from blindhand.games.game import Game


def bench_service(games: Sequence[Game], seconds: float, as_json: bool) -> None:
    figures = chain(measure_service(games, 2 * seconds), measure_isolation(games[0], 3 * seconds))
    if as_json:
        print_json([dataclasses.asdict(figure) for figure in figures])
        return
    for each in figures:
        value = f"{each.value:,.2f}" if isinstance(each.value, float) else f"{each.value:,}"
        say(f"{each.subject:<29}{each.name:<30}{value:>7} {each.unit} ({each.detail})")
