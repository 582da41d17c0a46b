"""The studies behind docs/results.md: `python -m blindhand.bench.logs --help`."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Annotated

import typer

from blindhand.arena.workers import open_pool
from blindhand.bench.logs.hosts import HOUSE_RULES
from blindhand.bench.logs.studies import count_placed, win_share
from blindhand.engine.catalog import Catalog

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Missing = Annotated[float, typer.Option(min=0, max=1, help="The share of asks left out of logs.")]


@app.command()
def placed(
    game: str,
    games: Annotated[int, typer.Option(min=1, help="For each house rule, and for none.")] = 14,
    missing: Missing = 0.04,
    every: Annotated[int, typer.Option(min=1, help="Look at one decision in so many.")] = 5,
    sizes: Annotated[
        bool, typer.Option(help="Whether states give the hands' and deck's sizes.")
    ] = True,
    seed: str = "report",
) -> None:
    """How many cards seen changing hands a lenient belief still places, with no rule declared."""
    found, totals = Catalog().find(game), Counter[str]()
    for rules in {}, *HOUSE_RULES[found.id]:
        counts = Counter[str]()
        for number in range(games):
            players = found.player_counts[number % len(found.player_counts)]
            counts += count_placed(found, players, rules, missing, f"{seed} {number}", every, sizes)
        totals += counts
        _print_placed(", ".join(f"{name}={value}" for name, value in rules.items()), counts)
    _print_placed("all", totals)


def _print_placed(name: str, counts: Counter[str]) -> None:
    share = counts["placed"] / max(1, counts["seen"])
    refused = f"{counts['refused']} of {counts['states']:,} states refused"
    print(f"{name or 'no house rule':40} {share:7.2%} of {counts['seen']:6,} placed; {refused}")


@app.command()
def strength(
    game: str,
    games: Annotated[int, typer.Option(min=2, help="With whole logs, and again without.")] = 400,
    players: int = 4,
    playouts: Annotated[int, typer.Option(min=1, help="For each of the expert's moves.")] = 200,
    missing: Missing = 0.04,
    seed: str = "report",
    workers: Annotated[int | None, typer.Option(help="Processes. Default: one a core.")] = None,
) -> None:
    """The expert's win share against `counter` on the same deals, with and without missing asks."""
    play = partial(win_share, Catalog().find(game).id, players, playouts)
    with open_pool(workers, None) as pool:
        whole, damaged = (
            list(pool.map(partial(play, share, seed, number) for number in range(games)))
            for share in (0, missing)
        )
    print(f"whole logs            {_estimate(whole)}")
    print(f"{missing:4.0%} of asks missing  {_estimate(damaged)}")
    print(
        f"points lost           {_estimate([a - b for a, b in zip(whole, damaged, strict=True)])}"
    )


def _estimate(shares: Sequence[float]) -> str:
    margin = 1.96 * statistics.stdev(shares) / math.sqrt(len(shares))
    return f"{100 * statistics.fmean(shares):5.1f} ± {100 * margin:.1f}"


if __name__ == "__main__":
    app()
