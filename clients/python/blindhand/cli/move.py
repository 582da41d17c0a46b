"""`blindhand move`."""

from typing import Annotated

import typer

from blindhand.cli import options
from blindhand.cli.output import print_json, say, warn
from blindhand.v1 import bot_pb2


def move(
    file: options.File,
    level: options.Level = None,
    baseline: Annotated[
        str | None, typer.Option(help="random, counter, textbook or policy, in place of a level.")
    ] = None,
    seat: options.Seat = None,
    playouts: options.Playouts = None,
    time_ms: options.TimeMs = None,
    threads: options.Threads = None,
    seed: options.Seed = None,
    lenient_log: options.LenientLog = False,
    server: options.Server = None,
    load: options.Load = None,
    games: options.Games = None,
    as_json: options.Json = False,
) -> None:
    """Print the bot's move for a state."""
    request = options.request_from(
        file,
        bot_pb2.ChooseMoveRequest,
        level=level,
        baseline=baseline,
        seat=seat,
        limits=options.limits(playouts, time_ms, threads),
        seed=seed,
        lenient_log=lenient_log,
    )
    if baseline and not level:
        request.ClearField("level")
    elif level and not baseline:
        request.ClearField("baseline")
    with options.open_client(server, load, games) as client:
        answer = client.choose_move(request)
    if as_json:
        print_json(answer)
        return
    warn(answer.warnings)
    say(answer.move.notation)
    if answer.move.label != answer.move.notation:
        say(f"  {answer.move.label}")
    for later in answer.plan.moves[1:]:
        say(f"  then: {later.label}")
    stats = answer.stats
    say(f"  {stats.playouts:,} playouts in {stats.elapsed_ms:.0f} ms, seed {stats.seed}")
