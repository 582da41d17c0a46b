"""`blindhand bench --service` and `--soak`."""

import dataclasses
from collections.abc import Sequence

from blindhand.bench.load import measure_service
from blindhand.bench.soak import soak
from blindhand.cli.output import print_json, say
from blindhand.games.game import Game


def bench_service(games: Sequence[Game], seconds: float, requests: int, as_json: bool) -> None:
    """The soak, if it is given requests to make, or else the timed figures."""
    figures = soak(games, requests) if requests else measure_service(games, 2 * seconds)
    if as_json:
        print_json([dataclasses.asdict(figure) for figure in figures])
        return
    for each in figures:
        value = f"{each.value:,.2f}" if isinstance(each.value, float) else f"{each.value:,}"
        say(f"{each.subject:<26}{each.name:<30}{value:>7} {each.unit} ({each.detail})")
