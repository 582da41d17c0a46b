"""`blindhand bench`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from blindhand.cli import options
from blindhand.cli.output import print_json, warn
from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError
from blindhand.core.files import check_output

if TYPE_CHECKING:
    from blindhand.bench.rows import Row
    from blindhand.bench.suite import Run


def bench(
    game: Annotated[
        str | None, typer.Argument(help="Default: all, and card games only beside OpenSpiel.")
    ] = None,
    players: Annotated[
        int | None, typer.Option(help="Seats at the table. Default: the fewest, as a rule 2.")
    ] = None,
    seconds: Annotated[float, typer.Option(min=0.01, help="Spent on each kind of work.")] = 1,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="PART", help="Run one part, such as search or release. Repeatable."),
    ] = None,
    release: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Also time this build beside the release built there."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Store the run, as JSON.")
    ] = None,
    compare: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Show a stored run's figures too.")
    ] = None,
    loaded: options.Games = None,
    peer: Annotated[bool, typer.Option("--peer", help="Time only beside OpenSpiel.")] = False,
    service: Annotated[
        bool, typer.Option("--service", help="Time a server's overhead, throughput and overload.")
    ] = False,
    interfaces: Annotated[
        bool, typer.Option("--interfaces", help="Time every feature through every interface.")
    ] = False,
    replace: options.Replace = False,
    as_json: options.Json = False,
) -> None:
    """Measure speed and memory, each figure beside its peer. Run it with nothing else running."""
    from blindhand.bench import suite
    from blindhand.cards.library.served import library
    from blindhand.engine.catalog import Catalog
    from blindhand.engine.referee import check_players

    if service and (only or release or out or compare):
        raise InvalidArgumentError("", "--service prints its own figures alone")
    if interfaces and (only or out or compare or service or peer):
        raise InvalidArgumentError("", "--interfaces prints its own figures alone")
    catalog, game = Catalog(loaded or ()), game or (suite.PEERS_GAME if peer else None)
    unasked = [] if game else [it for it in library().values() if it.id not in (loaded or ())]
    games = [catalog.find(game)] if game else [it for it in catalog if it not in unasked]
    if service:
        if loaded:
            raise InvalidArgumentError("--game", "--service loads only the built-in games")
        from blindhand.cli.bench_service import bench_service

        bench_service(games, seconds, as_json)
        return
    if players is not None:
        for each in games:
            check_players(each, players)
    run = suite.Run(games, players, seconds, release, loaded or (), unasked)
    if interfaces:
        from blindhand.cli.bench_interfaces import bench_interfaces

        bench_interfaces(run, as_json)
        return
    if out:
        check_output(out, "--out", replace=replace)
    stored = _read_stored(compare) if compare else []
    rows = _beside_peer(run) if peer else list(suite.measure(run, only or (), lambda w: warn([w])))
    _present(rows, stored, out, as_json)


def _read_stored(path: Path) -> "list[Row]":
    import msgspec

    from blindhand.bench.rows import Row

    try:
        return msgspec.convert(json.loads(options.read_file(str(path))), list[Row])
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise InvalidArgumentError(str(path), f"not what `bench --out` writes: {error}") from None


def _present(rows: "list[Row]", stored: "Sequence[Row]", out: Path | None, as_json: bool) -> None:
    import msgspec

    from blindhand.cli.bench_tables import print_rows

    plain, before = msgspec.to_builtins(rows), {row.key: row for row in stored}
    if out:
        out.write_text(json.dumps(plain, indent=1) + "\n")
    if stored and not any(row.key in before for row in rows):
        warn(["the stored run has none of these rows"])
    if not as_json:
        print_rows(rows, stored)
        return
    for row, fields in zip(rows, plain, strict=True):
        if row.key in before:
            fields["stored"] = msgspec.to_builtins(before[row.key])
    print_json(plain)


def _beside_peer(run: "Run") -> "list[Row]":
    from blindhand.bench.suite import PEERS_CARD_GAMES, PEERS_GAME, beside_peer

    if not (tables := run.peers_tables()):
        others = ", ".join(PEERS_CARD_GAMES)
        raise InvalidArgumentError("game", f"only these have a peer: {PEERS_GAME}, {others}")
    try:
        return beside_peer(*tables[0], run.seconds)
    except ModuleNotFoundError as error:
        cause = f"--peer needs {error.name}: install blindhand with its [openspiel] extra"
        raise FailedPreconditionError(cause) from None
