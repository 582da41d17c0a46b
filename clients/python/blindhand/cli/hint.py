"""`blindhand hint`."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import typer

from blindhand.cli import options
from blindhand.cli.grid import percent, print_grid
from blindhand.cli.output import print_json, say, warn
from blindhand.cli.plans import later_steps
from blindhand.v1 import bot_pb2, game_pb2

_SHOWN = 6


def hint(
    file: options.File,
    top: Annotated[
        int | None,
        typer.Option(help=f"Show this many moves. Default: {_SHOWN}, or all of them with --json."),
    ] = None,
    show_all: Annotated[bool, typer.Option("--all", help="Show every legal move.")] = False,
    belief: Annotated[
        bool, typer.Option("--belief", help="Also show where each unseen card may be.")
    ] = False,
    level: options.Level = None,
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
    """Rank the moves in a state, with chances and reasons. Ctrl-C shows the best so far."""
    request = options.request_from(
        file,
        bot_pb2.HintRequest,
        level=level,
        seat=seat,
        limits=options.limits(playouts, time_ms, threads),
        seed=seed,
        lenient_log=lenient_log,
        max_candidates=top,
    )
    if show_all:
        request.ClearField("max_candidates")
    answers: list[bot_pb2.HintResponse] = []
    with options.open_client(server, load, games) as client, contextlib.suppress(KeyboardInterrupt):
        for answer in client.stream_hint(request):
            answers = [answer]
    if not answers:
        raise typer.Exit(130)
    if as_json:
        print_json(answers[0])
        return
    is_cut = not show_all and not request.HasField("max_candidates")
    _present(answers[0], _SHOWN if is_cut else None, belief)


def _present(answer: bot_pb2.HintResponse, most: int | None, with_belief: bool) -> None:
    warn(answer.warnings)
    if answer.candidates:
        _print_candidates(answer.candidates, most)
    else:
        say(f"Seat {answer.seat} is not to move.")
    if answer.belief and (with_belief or not answer.candidates):
        say()
        _print_belief(answer.belief, answer.seat)
    if answer.candidates:
        stats, playouts = answer.stats, answer.stats.playouts + answer.survey_playouts
        say()
        say(
            f"For seat {answer.seat}: {playouts:,} playouts in {stats.elapsed_ms:.0f} ms, "
            f"seed {stats.seed}."
        )


def _notation(move: game_pb2.Move) -> list[str]:
    return [] if move.notation == move.label else [f"Notation: {move.notation}"]


def _chances(candidate: bot_pb2.Candidate) -> tuple[str, str]:
    if not candidate.HasField("win_chance"):
        return "", ""
    interval = f"{100 * candidate.win_chance_low:.0f}-{100 * candidate.win_chance_high:.0f}"
    return "~" * candidate.rough + percent(candidate.win_chance), interval


def _print_candidates(candidates: Sequence[bot_pb2.Candidate], most: int | None) -> None:
    shown, ties = candidates[:most], Counter(candidate.rank for candidate in candidates)
    has_asks = any(candidate.HasField("success_chance") for candidate in shown)
    columns = {"Rank": False, "Move": True, "Win": False, "95%": False, "Score": False}
    rows = [
        [
            f"{'=' * (ties[each.rank] > 1)}{each.rank}",
            [each.move.label, *_details(each, above), *_notation(each.move)],
            *_chances(each),
            f"{each.expected_score:.1f}" if each.HasField("expected_score") else "",
            *[percent(each.success_chance)] * has_asks,
        ]
        for each, above in zip(shown, [None, *shown], strict=False)
    ]
    print_grid(columns | ({"Hit": False} if has_asks else {}), rows)
    say()
    if any(ties[candidate.rank] > 1 for candidate in shown):
        say("Moves marked = cannot be told apart from the others of their rank.")
    if any(candidate.rough for candidate in shown):
        say("Chances marked ~ are rough guesses. To weigh such a move, use `review --move`.")
    if any("event" in fact.args for candidate in shown for fact in candidate.facts):
        say("Events are those of the log, counted from 0.")
    if len(shown) < len(candidates):
        say(f"--all shows the other {len(candidates) - len(shown)}.")


def _details(candidate: bot_pb2.Candidate, above: bot_pb2.Candidate | None) -> list[str]:
    is_repeat = above is not None and candidate.reason and candidate.reason == above.reason
    lines = [*later_steps(candidate.plan), "As above." if is_repeat else candidate.reason]
    if by_source := sorted(candidate.expected_score_by_source.items(), key=lambda part: -part[1]):
        lines.append("Score from " + ", ".join(f"{name} {part:.1f}" for name, part in by_source))
    return lines


def _print_belief(cards: Sequence[bot_pb2.CardBelief], seat: int) -> None:
    rivals = [other for other in range(len(cards[0].by_rules.hands)) if other != seat]

    def cell(by_play: float, by_rules: float) -> str:
        read, plain = percent(by_play), percent(by_rules)
        return read if abs(by_play - by_rules) < 0.05 else f"{read} ({plain})"

    rows = [
        [
            card.name if card.copies == 1 else f"{card.name} (any of {card.copies})",
            *(cell(card.by_play.hands[other], card.by_rules.hands[other]) for other in rivals),
            cell(card.by_play.deck, card.by_rules.deck),
        ]
        for card in cards
    ]
    print_grid({"Card": True, **{f"Seat {other}": False for other in rivals}, "Deck": False}, rows)
    say()
    say("As the bot reads the players. In brackets: by the rules alone, if 5 or more points off.")
