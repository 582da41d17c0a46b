"""`blindhand bench`."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blindhand.cli import options
from blindhand.cli.output import print_json, say

if TYPE_CHECKING:
    from blindhand.bench.speed import Speed


def bench(
    game: Annotated[str | None, typer.Argument(help="Default: every game.")] = None,
    players: Annotated[int, typer.Option(help="Seats at the table.")] = 2,
    seconds: Annotated[float, typer.Option(min=0.01, help="Spent on each kind of work.")] = 1,
    peer: Annotated[bool, typer.Option("--peer", help="Time Go Fish beside OpenSpiel.")] = False,
    hints: Annotated[bool, typer.Option("--hints", help="Time a hint against a move.")] = False,
    service: Annotated[
        bool, typer.Option("--service", help="Time a server's overhead, throughput and overload.")
    ] = False,
    soak: Annotated[
        int, typer.Option(min=0, help="Watch a server's memory over this many mixed requests.")
    ] = 0,
    release: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Time this build beside the release built there."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Measure speed and memory. Run it with nothing else running."""
    if peer:
        from blindhand.cli.bench_peer import bench_peer

        bench_peer(game, players, seconds, as_json)
        return
    from blindhand.bench.speed import measure
    from blindhand.engine.catalog import Catalog
    from blindhand.engine.referee import check_players

    catalog = Catalog()
    games = [catalog.find(game)] if game else list(catalog)
    if service or soak:
        from blindhand.cli.bench_service import bench_service

        bench_service(games, seconds, soak, as_json)
        return
    for each in games:
        check_players(each, players)
    if release:
        from blindhand.cli.bench_release import bench_release

        bench_release(release, games, players, seconds, as_json)
        return
    if hints:
        from blindhand.cli.bench_hints import print_hint_costs

        print_hint_costs(games, players, as_json)
        return
    speeds = (speed for each in games for speed in measure(each, players, seconds))
    if as_json:
        print_json([_without_blanks(speed) for speed in speeds])
        return
    say(f"{'game':<15}{'players':<9}{'kind':<16}{'threads':<9}{'a second':>10}")
    for speed in speeds:
        work = f"{speed.game:<15}{speed.players:<9}{speed.kind:<16}{speed.threads:<9}"
        say(f"{work}{speed.per_second:>10,}  {_remark(speed)}")


def _without_blanks(speed: "Speed") -> dict[str, object]:
    return {name: value for name, value in dataclasses.asdict(speed).items() if value is not None}


def _remark(speed: "Speed") -> str:
    if speed.twin_per_second:
        return f"{speed.per_second / speed.twin_per_second:,.0f} times the Python twin"
    if speed.processes_per_second:
        return f"{speed.per_second / speed.processes_per_second:.2f} times two processes"
    if speed.full_tree_mb is not None:
        return f"{speed.full_tree_mb:.0f} MB with a full tree"
    return f"fingerprint {speed.fingerprint}"
