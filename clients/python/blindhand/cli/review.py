"""`blindhand review`."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from blindhand.cli import options
from blindhand.cli.grid import percent, print_grid
from blindhand.cli.output import print_json, say, warn
from blindhand.cli.plans import later_steps
from blindhand.core.errors import InvalidArgumentError
from blindhand.v1 import bot_pb2, game_pb2

if TYPE_CHECKING:
    from blindhand.client import Client

_GRADES = {
    bot_pb2.GRADE_BEST: "best",
    bot_pb2.GRADE_UNSPECIFIED: "close",
    bot_pb2.GRADE_INACCURACY: "inaccuracy",
    bot_pb2.GRADE_MISTAKE: "mistake",
    bot_pb2.GRADE_BLUNDER: "blunder",
}
_NO_ERRORS = (bot_pb2.GRADE_BEST, bot_pb2.GRADE_UNSPECIFIED)


def review(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="A game record, a state or a whole request, as JSON, YAML or protobuf; "
            "- is stdin.",
        ),
    ],
    move: Annotated[
        str | None, typer.Option(metavar="NOTATION", help="The one move to grade, in a state.")
    ] = None,
    seat: Annotated[
        int | None, typer.Option(help="Default: the record's seat, or else the first to move.")
    ] = None,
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
    """Grade a seat's moves by the win chance and points lost. Limits are for each move."""
    request = options.request_from(
        file,
        bot_pb2.ReviewRequest,
        parts=("state", "record"),
        seat=seat,
        limits=options.limits(playouts, time_ms, threads),
        seed=seed,
        lenient_log=lenient_log,
    )
    if move is not None:
        request.move.CopyFrom(game_pb2.Move(notation=move))
    if request.HasField("state") and not request.HasField("move"):
        raise InvalidArgumentError("--move", "required with a state, to say which move to grade")
    with options.open_client(server, load, games) as client:
        answer = _follow(client, request)
    if as_json:
        print_json(answer)
    else:
        _present(answer)
    if not answer.final:
        raise typer.Exit(130)


def _follow(client: "Client", request: bot_pb2.ReviewRequest) -> bot_pb2.ReviewResponse:
    """The whole review, or after Ctrl-C as much of it as there is."""
    from blindhand.cli.progress import progress_bar

    so_far = bot_pb2.ReviewResponse(final=False)
    try:
        with progress_bar() as show:
            for answer in client.stream_review(request):
                if answer.final:
                    return answer
                so_far.MergeFrom(answer)
                done, total = len(so_far.moves), answer.total_moves
                show(done, total, f"{done} of {total} moves")
    except KeyboardInterrupt:
        so_far.warnings.append(f"interrupted after {len(so_far.moves)} moves")
    return so_far


def _present(answer: bot_pb2.ReviewResponse) -> None:
    warn(answer.warnings)
    if not answer.moves:
        say("No move was graded.")
        return
    verdicts: Sequence[bot_pb2.MoveReview | bot_pb2.TurnReview] = answer.turns or answer.moves
    is_logged = answer.moves[0].HasField("event")
    losses = {"Points lost": False, "Win lost": False, "Grade": True}
    if answer.turns:
        print_grid({"Turn": True, "Played": True, **losses}, map(_turn_row, answer.turns))
    else:
        columns = {"Event" if is_logged else "Move": False, "Played": True, "Win": False}
        print_grid(columns | losses, map(_row, answer.moves))
    tally = Counter(verdict.grade for verdict in verdicts)
    grades = [f"{name} {tally[grade]}" for grade, name in _GRADES.items()]
    say()
    if answer.turns:
        say(f"All turns together lost {max(0, answer.points_lost):.0f} points.")
    elif is_logged:
        say("Events are those of the log, counted from 0.")
    else:
        say("Moves are numbered from 0, as the record lists them.")
    say(f"Seat {answer.seat}: {', '.join(grades)}.")
    lost = _points(answer.mean_loss, answer.mean_loss_margin, 2)
    say(f"An average move lost {lost} points of win chance (95% interval).")
    if answer.mean_loss < 0:
        say("Below 0, the moves did better in playouts than the bot's own, most likely by chance.")
    stats = answer.stats
    say(f"{stats.playouts:,} playouts in {stats.elapsed_ms / 1000:.1f} s, seed {stats.seed}.")


def _row(verdict: bot_pb2.MoveReview) -> list[str | list[str]]:
    played = [verdict.played.move.label]
    if verdict.grade not in _NO_ERRORS:
        played += [f"Better: {verdict.better.move.label}", *later_steps(verdict.better.plan)]
        played.append(verdict.better.reason)
    is_best = verdict.grade == bot_pb2.GRADE_BEST
    return [
        str(verdict.event if verdict.HasField("event") else verdict.index),
        played,
        percent(verdict.played.win_chance) * verdict.played.HasField("win_chance"),
        "" if is_best else f"{verdict.points_lost:z.1f}",
        "" if is_best else _points(verdict.loss, verdict.loss_margin, 1),
        _GRADES.get(verdict.grade, "?"),
    ]


def _turn_row(turn: bot_pb2.TurnReview) -> list[str | list[str]]:
    played = [turn.played.summary]
    if turn.grade not in _NO_ERRORS:
        played += [f"Better: {turn.better.summary}", turn.reason]
    is_best = turn.grade == bot_pb2.GRADE_BEST
    return [
        turn.name,
        played,
        "" if is_best else f"{turn.points_lost:.1f}",
        "" if is_best else f"{100 * turn.loss:.0f}",
        _GRADES.get(turn.grade, "?"),
    ]


def _points(chance: float, margin: float, digits: int) -> str:
    return f"{100 * chance:.{digits}f} +/- {100 * margin:.{digits}f}"
