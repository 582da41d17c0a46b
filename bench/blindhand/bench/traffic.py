"""Realistic requests for any game, made by playing it: for load and fuzz runs."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from google.protobuf.message import Message

from blindhand.core.messages import from_tree
from blindhand.custom import read_data
from blindhand.engine.referee import deal
from blindhand.games.game import Game, Position
from blindhand.v1 import bot_pb2, game_pb2, referee_pb2

LATE = 0.8  # of the way through a game


class Turn(NamedTuple):
    position: Position
    seat: int
    choice: int

    def state(self) -> game_pb2.GameState:
        return self.position.encode()

    def view(self) -> game_pb2.GameState:
        return self.position.view(self.seat).encode()

    def move(self) -> game_pb2.Move:
        return self.position.write_move(self.choice)


class Sample(NamedTuple):
    method: str
    request: Message


def play(game: Game, players: int, seed: int) -> list[Turn]:
    """A whole game among copies of the `policy` baseline."""
    return play_from(game, referee_pb2.NewGameRequest(players=players, seed=str(seed)))


def play_from(game: Game, table: referee_pb2.NewGameRequest, most: int | None = None) -> list[Turn]:
    """The same from any set-up whose seed is a number, up to `most` moves."""
    position, seed = deal(game, table), int(table.seed)
    turns: list[Turn] = []
    while (seat := position.to_move) is not None and len(turns) < (most or game.move_cap):
        view = position.view(seat)
        choice = view.believe().policy_move(view.legal_moves(), seed + len(turns))
        turns.append(Turn(position, seat, choice))
        position = position.after(choice)
    return turns


def turn_at(turns: list[Turn], share: float) -> Turn:
    """The turn that far into a game, or the last before it with a choice to make."""
    so_far = turns[: 1 + int(share * (len(turns) - 1))]
    return next(turn for turn in reversed(so_far) if len(turn.position.legal_moves()) > 1)


def late_view(game: Game, players: int, seed: int) -> game_pb2.GameState:
    return turn_at(play(game, players, seed), LATE).view()


def as_history(view: game_pb2.GameState) -> game_pb2.GameState:
    """Gives a card game's view as a host sends it, with only the options and the history."""
    data, custom = read_data(view), view.custom
    table = {"game": custom.game, "players": custom.players, "seat": custom.seat}
    told = {"options": data["options"], "history": data["history"]}
    return from_tree({"custom": table | told}, game_pb2.GameState)


def log_length(state: game_pb2.GameState) -> int:
    return len(getattr(getattr(state, str(state.WhichOneof("game"))), "log", ()))


def dragged_out(position: Position, events: int) -> game_pb2.GameState | None:
    """A later view, with a log that long because nobody scores if they can help it.

    None if the rules end the game sooner.
    """
    rng = random.Random(0)
    while position.to_move is not None:
        moves = position.legal_moves()
        if len(moves) > 1 and log_length(position.encode()) >= events:
            return position.view(position.to_move).encode()
        for move in rng.sample(moves, len(moves)):
            if (after := position.after(move)).scores() == position.scores():
                break
        position = after
    return None


def samples(game: Game, turns: list[Turn], count: int, playouts: int) -> Iterator[Sample]:
    """Every kind of request, at `count` evenly spaced turns of a game."""
    limits, first, levels = bot_pb2.Limits(playouts=playouts), turns[0], bot_pb2.Level.values()
    setup = referee_pb2.NewGameRequest(game=game.id, players=first.position.players, seed="1")
    opening = game_pb2.GameRecord(start=first.state(), moves=[turn.move() for turn in turns[:4]])
    yield Sample("ListGames", referee_pb2.ListGamesRequest())
    yield Sample("NewGame", setup)
    yield Sample("Review", bot_pb2.ReviewRequest(record=opening, seat=first.seat, limits=limits))
    for step in range(count):
        turn = turns[step * (len(turns) - 1) // max(1, count - 1)]
        state, view, move, level = (
            turn.state(),
            turn.view(),
            turn.move(),
            levels[step % len(levels)],
        )
        yield Sample("View", referee_pb2.ViewRequest(state=state, seat=turn.seat))
        yield Sample("ListMoves", referee_pb2.ListMovesRequest(state=view))
        yield Sample("ApplyMove", referee_pb2.ApplyMoveRequest(state=state, move=move))
        yield Sample("ChooseMove", bot_pb2.ChooseMoveRequest(state=state, limits=limits))
        yield Sample(
            "ChooseMove", bot_pb2.ChooseMoveRequest(state=view, level=level, limits=limits)
        )
        if step % 3 == 0:
            yield Sample("Hint", bot_pb2.HintRequest(state=view, limits=limits))
        elif step % 3 == 1:
            yield Sample("StreamHint", bot_pb2.HintRequest(state=view, limits=limits))
        else:
            yield Sample("Review", bot_pb2.ReviewRequest(state=view, move=move, limits=limits))
