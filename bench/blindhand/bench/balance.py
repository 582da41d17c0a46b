"""How a bot plays a Books of Time component set: where its points come from, and what it does.

python -m blindhand.bench.balance --games 200 [--components FILE]
"""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

from blindhand.core.names import Names
from blindhand.engine.engine import Engine
from blindhand.engine.moves import choose
from blindhand.engine.referee import deal
from blindhand.engine.seat_context import context_of
from blindhand.games.books_of_time.encoding import SCORE_SOURCES, progress
from blindhand.games.books_of_time.moves import split
from blindhand.games.books_of_time.position import BooksOfTimePosition
from blindhand.games.books_of_time.terms import ACTIONS, COLOURS, MoveKind
from blindhand.games.game import Game, Level
from blindhand.search.limits import StopFlag
from blindhand.search.search import Budget
from blindhand.v1 import books_of_time_pb2, referee_pb2

_ACTION_BEGUN = {kind: kind.name.lower() for kind in MoveKind if kind.name.lower() in ACTIONS}
_ACTION_BEGUN |= {MoveKind.DRAW_TOP: "draw", MoveKind.REFRESH: "draw"}
_LEVELS = Names("level", [level.name.lower() for level in Level])


@dataclass
class Career:
    """One seat's game."""

    actions: Counter[str] = field(default_factory=Counter)
    sources: dict[str, int] = field(default_factory=dict)
    written: dict[str, int] = field(default_factory=dict)
    """Pages, by colour."""
    objectives: dict[str, int] = field(default_factory=dict)
    """Points, by the id of the stack."""
    tiles_met: list[int] = field(default_factory=list)
    """How deep in its stack each lay, from 1."""
    tops: list[str] = field(default_factory=list)
    win: float = 0

    @property
    def total(self) -> int:
        return sum(self.sources.values())


def play(
    game: Game, request: referee_pb2.NewGameRequest, level: Level, playouts: int
) -> list[Career]:
    position = deal(game, request)
    assert isinstance(position, BooksOfTimePosition)
    careers = [Career() for _ in range(position.players)]
    while (seat := position.to_move) is not None:
        context = context_of(game, position, seat, level, seed=careers[seat].actions.total())
        move = choose(context, Budget(playouts), StopFlag()).move
        if (action := _ACTION_BEGUN.get(split(move)[0])) and _is_choosing_action(position):
            careers[seat].actions[action] += 1
        position = position.after(move)
    for seat, career in enumerate(careers):
        _close_career(career, position, seat)
    return careers


def _is_choosing_action(position: BooksOfTimePosition) -> bool:
    """The turn's own, and not one that an effect grants."""
    return not position.snapshot.steps


def _close_career(career: Career, end: BooksOfTimePosition, seat: int) -> None:
    career.sources = dict(zip(SCORE_SOURCES, end.table.score(seat), strict=True))
    career.win = (seat in end.winners()) / len(end.winners())
    for colour, book in enumerate(end.snapshot.players[seat].books):
        printed = end.components.books[colour]
        career.written[printed.colour] = len(book.leaves) - len(printed.starting_pages)
        tile = progress(end.table, end.snapshot, end.components, seat, colour)
        career.objectives[printed.objectives[book.stack].id] = tile.points * tile.met if tile else 0
        career.tiles_met += [book.tiles_gone + 1] if tile and tile.met else []
        career.tops += [printed.colour] if book.track == len(printed.track) else []


def _shares(counts: Counter[str], order: tuple[str, ...] = ()) -> str:
    return ", ".join(f"{key} {counts[key] / counts.total():.1%}" for key in order or sorted(counts))


def _won(careers: list[Career], lines: list[str]) -> str:
    """How often each line of play was followed, and how often it won."""
    wins = {n: [c.win for c, m in zip(careers, lines, strict=True) if m == n] for n in set(lines)}
    return ", ".join(
        f"{name} {len(each) / len(lines):.0%} (wins {mean(each):.0%})"
        for name, each in sorted(wins.items())
    )


def report(careers: list[Career]) -> dict[str, str]:
    def summed(part: str) -> Counter[str]:
        return sum((Counter(getattr(career, part)) for career in careers), Counter())

    totals = sorted(career.total for career in careers)
    stacks = sorted({stack for career in careers for stack in career.objectives})
    holders = {stack: [c for c in careers if stack in c.objectives] for stack in stacks}
    return {
        "score": f"mean {mean(totals):.1f}, 5% to 95% from {totals[len(totals) // 20]} to "
        f"{totals[-1 - len(totals) // 20]}, over {len(totals)} seats",
        "points by source": _shares(summed("sources"), SCORE_SOURCES),
        "actions": _shares(summed("actions"), ACTIONS),
        "pages written": f"{summed('written').total() / len(careers):.1f} a seat: "
        + _shares(summed("written"), COLOURS),
        "objectives met": _shares(Counter(str(len(career.tiles_met)) for career in careers)),
        "tiles met": _shares(Counter(f"no. {n}" for career in careers for n in career.tiles_met)),
        "longest book": _won(careers, [_longest_book(career) for career in careers]),
        "tracks topped": _won(careers, [str(len(career.tops)) for career in careers]),
        "tops by colour": _shares(summed("tops")),
        "objective points (total score)": ", ".join(
            f"{stack} {mean(c.objectives[stack] for c in some):.0f} "
            f"({mean(c.total for c in some):.0f})"
            for stack, some in holders.items()
        ),
    }


def _longest_book(career: Career) -> str:
    longest = [c for c, pages in career.written.items() if pages == max(career.written.values())]
    return longest[0] if len(longest) == 1 else "tied"


def main(
    games: Annotated[int, typer.Option(min=1)] = 100,
    players: int = 2,
    level: str = "expert",
    playouts: Annotated[int, typer.Option(min=1)] = 100,
    seed: int = 0,
    components: Annotated[Path | None, typer.Option(exists=True, dir_okay=False)] = None,
) -> None:
    """Plays one level against itself, and prints how the component set was used."""
    engine, setup = Engine(), books_of_time_pb2.BooksOfTimeSetup()
    game, strength = engine.catalog.find("books-of-time"), list(Level)[_LEVELS.find(level, "level")]
    if components:
        setup.components_name = engine.load_components(game.id, components.read_bytes()).name
    careers = []
    for number in range(games):
        request = referee_pb2.NewGameRequest(
            players=players, seed=f"balance/{seed}/{number}", books_of_time=setup
        )
        careers += play(game, request, strength, playouts)
    for heading, figures in report(careers).items():
        print(f"{heading}: {figures}")


if __name__ == "__main__":
    typer.run(main)
