"""What a results file gives back: its summary, and any of its games as a GameRecord."""

import os

from blindhand.arena.planning import game_of
from blindhand.arena.results import HERO, Deal
from blindhand.arena.results_file import open_reader
from blindhand.arena.summary import Summary, summarize
from blindhand.core.errors import InvalidArgumentError, within
from blindhand.core.messages import from_tree
from blindhand.engine.catalog import Games
from blindhand.games.game import Game
from blindhand.games.state_fields import check_seat
from blindhand.v1 import game_pb2

RECORD_VERSION = 1


def read_summary(path: str | os.PathLike[str]) -> Summary:
    """The figures so far. The run may be unfinished, or still going."""
    with open_reader(path) as reader:
        standings = reader.standings()
    summary = summarize(reader.plan, standings[0].goal, standings)
    if reader.is_torn:
        summary.warnings.append(f"the last line of {path} is cut short, and is left out")
    return summary


def read_record(
    path: str | os.PathLike[str], deal: int, seat: int, pairing: int = 0, games: Games = ()
) -> game_pb2.GameRecord:
    """The game of that deal in which the hero had that seat. A custom game is in `games`."""
    with open_reader(path) as reader:
        check_seat(seat, reader.plan.players, "seat")
        for found in reader.deals():
            if (found.pairing, found.number) == (pairing, deal):
                with within(f"deal {deal}"):
                    return _replay(game_of(reader.plan, games), found, seat)
    raise InvalidArgumentError("deal", f"{path} holds no deal {deal} of pairing {pairing}")


def _replay(game: Game, deal: Deal, seat: int) -> game_pb2.GameRecord:
    """Plays the moves again, so that the record has them in all their forms, and is checked."""
    found = (game for game in deal.games if game.seating[seat] == HERO or len(deal.games) == 1)
    outcome = next(found, None)
    if deal.start is None or outcome is None or outcome.moves is None:
        raise InvalidArgumentError("", "its cards or its moves are missing")
    record = game_pb2.GameRecord(
        version=RECORD_VERSION, start=from_tree(deal.start, game_pb2.GameState)
    )
    position = game.decode(record.start)
    position.check_full()
    for index, notation in enumerate(outcome.moves):
        with within(f"moves[{index}]"):
            move = position.read_move(game_pb2.Move(notation=notation))
        record.moves.append(position.write_move(move))
        position = position.after(move)
    if list(position.scores()) != outcome.scores:
        raise InvalidArgumentError("scores", "the moves lead to other scores")
    return record
