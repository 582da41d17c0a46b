"""`blindhand bench`."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from blindhand.cli import options
from blindhand.cli.grid import print_grid
from blindhand.cli.output import print_json
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError

_PEERS_GAME = "go-fish"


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
    from blindhand.bench import builds, speed
    from blindhand.bench.hints import cost
    from blindhand.engine.catalog import Catalog
    from blindhand.engine.referee import check_players

    catalog = Catalog()
    games = [catalog.find(game)] if game else [catalog.find(_PEERS_GAME)] if peer else list(catalog)
    if service or soak:
        from blindhand.cli.bench_service import bench_service

        bench_service(games, seconds, soak, as_json)
        return
    for each in games:
        check_players(each, players)
    if peer:
        _print_rows(_beside_peer(games[0].id, players, seconds), as_json)
    elif release:
        _print_rows(builds.compare(release, games, players, seconds), as_json)
    elif hints:
        _print_rows((cost.measure(each, players) for each in games), as_json)
    else:
        _print_rows((r for each in games for r in speed.measure(each, players, seconds)), as_json)


def _beside_peer(game: str, players: int, seconds: float) -> Iterable[Any]:
    if game != _PEERS_GAME:
        raise InvalidArgumentError("game", f"only {_PEERS_GAME} has a peer")
    try:
        from blindhand.bench.peer import compare
    except ModuleNotFoundError as error:
        cause = f"--peer needs {error.name}: install blindhand with its [openspiel] extra"
        raise FailedPreconditionError(cause) from None
    return compare(players, seconds)


def _print_rows(figures: Iterable[Any], as_json: bool) -> None:
    """Each is a dataclass, and each field that is set a column."""
    rows = [{k: v for k, v in asdict(each).items() if v is not None} for each in figures]
    if as_json:
        print_json(rows)
        return
    columns = {name: isinstance(value, str) for row in rows for name, value in row.items()}
    cells = ([str(row.get(name, "")) for name in columns] for row in rows)
    print_grid({name.replace("_", "\n"): is_words for name, is_words in columns.items()}, cells)
