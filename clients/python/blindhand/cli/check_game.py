"""`blindhand check --game`."""

from collections.abc import Sequence
from typing import cast

import typer

from blindhand.cards.game import AdaptedCardGame
from blindhand.check.card_game import check_card_game
from blindhand.check.conformance import check_game
from blindhand.check.report import Report
from blindhand.cli.output import print_json, say
from blindhand.core.names import Names
from blindhand.custom.game import AdaptedGame
from blindhand.custom.watchdog import exit_when_stuck
from blindhand.engine.loading import load, read_source


def check_games(sources: Sequence[str], only: str | None, seconds: float, as_json: bool) -> None:
    exit_when_stuck()
    games = [(game, source) for source in map(read_source, sources) for game in load(source)]
    if only is not None:
        games = [games[Names("game", [game.id for game, _ in games]).find(only, "GAME")]]
    reports = []
    for game, source in games:
        if isinstance(game, AdaptedCardGame):
            report = check_card_game(game, seconds)
        else:
            report = check_game(cast(AdaptedGame, game), seconds, source)
        reports.append(report)
        if not as_json:
            _print(report)
    if as_json:
        print_json([_as_tree(report) for report in reports])
    if any(report.problems for report in reports):
        raise typer.Exit(1)


def _print(report: Report) -> None:
    count = len(report.problems)
    verdict = f"has {count} problem{'s' * (count > 1)}" if count else "is sound"
    say(f"{report.game} {verdict}. Random games: {report.games:,}. Moves: {report.moves:,}.")
    for problem in report.problems:
        say(f"* {problem.text}.")
        say(f"  Seen {problem.where}.")
    if report.open_keys:
        say(
            f"Every seat can tell these, so none should be a secret: {', '.join(report.open_keys)}."
        )
    for note in report.notes:
        say(f"Note: {note}")
    if report.playouts_per_second:
        say(f"The search makes {report.playouts_per_second:,} playouts a second.")


def _as_tree(report: Report) -> dict[str, object]:
    return {
        "game": report.game,
        "games": report.games,
        "moves": report.moves,
        "playouts_per_second": report.playouts_per_second,
        "problems": [problem._asdict() for problem in report.problems],
        "notes": report.notes,
        "open_keys": report.open_keys,
    }
