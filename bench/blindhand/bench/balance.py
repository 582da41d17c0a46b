"""How a bot plays a Books of Time component set: where its points come from, and what it does.

python -m blindhand.bench.balance --games 200 [--components FILE]
"""

import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import Annotated

import typer

from blindhand.core.documents import read_document
from blindhand.core.names import Names
from blindhand.engine.moves import choose
from blindhand.engine.referee import check_players
from blindhand.engine.seat_context import context_of
from blindhand.games.books_of_time.components.terms import ACTIONS, COLOURS
from blindhand.games.books_of_time.game import BooksOfTime
from blindhand.games.books_of_time.position import BooksOfTimePosition
from blindhand.games.books_of_time.rules.world import MoveKind, split
from blindhand.games.books_of_time.wire.encoding import SCORE_SOURCES, progress
from blindhand.games.game import Level
from blindhand.search.limits import StopFlag
from blindhand.search.search import Budget
from blindhand.v1 import books_of_time_pb2, referee_pb2

_ACTION_BEGUN = {kind: kind.name.lower() for kind in MoveKind if kind.name.lower() in ACTIONS}
_ACTION_BEGUN |= {MoveKind.DRAW_TOP: "draw", MoveKind.REFRESH: "draw"}
_LEVELS = Names("level", [level.name.lower() for level in Level])


@dataclass
class SeatRecord:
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
    game: BooksOfTime, request: referee_pb2.NewGameRequest, level: Level, playouts: int
) -> list[SeatRecord]:
    position = game.deal(request, random.Random(request.seed))
    records = [SeatRecord() for _ in range(position.players)]
    while (seat := position.to_move) is not None:
        context = context_of(game, position, seat, level, seed=records[seat].actions.total())
        move = choose(context, Budget(playouts), StopFlag()).move
        if (action := _ACTION_BEGUN.get(split(move)[0])) and _is_choosing_action(position):
            records[seat].actions[action] += 1
        position = position.after(move)
    for seat, record in enumerate(records):
        _record_the_end(record, position, seat)
    return records


def _is_choosing_action(position: BooksOfTimePosition) -> bool:
    """The turn's own, and not one that an effect grants."""
    return not position.snapshot.steps


def _record_the_end(record: SeatRecord, end: BooksOfTimePosition, seat: int) -> None:
    record.sources = dict(zip(SCORE_SOURCES, end.state.score(seat), strict=True))
    record.win = (seat in end.winners()) / len(end.winners())
    for colour, book in enumerate(end.snapshot.players[seat].books):
        printed = end.components.books[colour]
        record.written[printed.colour] = len(book.leaves) - len(printed.starting_pages)
        tile = progress(end.state, seat, colour)
        record.objectives[printed.objectives[book.stack].id] = tile.points * tile.met if tile else 0
        record.tiles_met += [book.tiles_gone + 1] if tile and tile.met else []
        record.tops += [printed.colour] if book.track == len(printed.track) else []


def _shares(counts: Counter[str], order: tuple[str, ...] = ()) -> str:
    return ", ".join(f"{key} {counts[key] / counts.total():.1%}" for key in order or sorted(counts))


def _won(records: list[SeatRecord], lines: list[str]) -> str:
    """How often each line of play was followed, and how often it won."""
    wins = {n: [c.win for c, m in zip(records, lines, strict=True) if m == n] for n in set(lines)}
    return ", ".join(
        f"{name} {len(each) / len(lines):.0%} (wins {mean(each):.0%})"
        for name, each in sorted(wins.items())
    )


def report(records: list[SeatRecord]) -> dict[str, str]:
    def summed(part: str) -> Counter[str]:
        return sum((Counter(getattr(record, part)) for record in records), Counter())

    totals = sorted(record.total for record in records)
    stacks = sorted({stack for record in records for stack in record.objectives})
    holders = {stack: [c for c in records if stack in c.objectives] for stack in stacks}
    return {
        "score": f"mean {mean(totals):.1f}, 5% to 95% from {totals[len(totals) // 20]} to "
        f"{totals[-1 - len(totals) // 20]}, over {len(totals)} seats",
        "points by source": _shares(summed("sources"), SCORE_SOURCES),
        "actions": _shares(summed("actions"), ACTIONS),
        "pages written": f"{summed('written').total() / len(records):.1f} a seat: "
        + _shares(summed("written"), COLOURS),
        "objectives met": _shares(Counter(str(len(record.tiles_met)) for record in records)),
        "tiles met": _shares(Counter(f"no. {n}" for record in records for n in record.tiles_met)),
        "longest book": _won(records, [_longest_book(record) for record in records]),
        "tracks topped": _won(records, [str(len(record.tops)) for record in records]),
        "tops by colour": _shares(summed("tops")),
        "objective points (total score)": ", ".join(
            f"{stack} {mean(c.objectives[stack] for c in some):.0f} "
            f"({mean(c.total for c in some):.0f})"
            for stack, some in holders.items()
        ),
    }


def _longest_book(record: SeatRecord) -> str:
    longest = [c for c, pages in record.written.items() if pages == max(record.written.values())]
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
    game, setup = BooksOfTime(), books_of_time_pb2.BooksOfTimeSetup()
    strength = list(Level)[_LEVELS.find(level, "level")]
    check_players(game, players)
    if components:
        loaded = read_document(components.read_bytes(), books_of_time_pb2.BooksOfTimeComponents)
        setup.components_name = game.load_components(loaded).name
    records = []
    for number in range(games):
        request = referee_pb2.NewGameRequest(
            players=players, seed=f"balance/{seed}/{number}", books_of_time=setup
        )
        records += play(game, request, strength, playouts)
    for heading, figures in report(records).items():
        print(f"{heading}: {figures}")


if __name__ == "__main__":
    typer.run(main)
