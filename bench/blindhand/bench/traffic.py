"""Realistic requests for any game, made by playing it: for load, soak and fuzz runs."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from google.protobuf.message import Message

from blindhand.client import Client
from blindhand.v1 import bot_pb2, game_pb2, referee_pb2


class PlayedGame(NamedTuple):
    """`moves[i]` was played by `movers[i]` in the full state `states[i]`."""

    setup: referee_pb2.NewGameRequest
    states: list[game_pb2.GameState]
    movers: list[int]
    moves: list[game_pb2.Move]


class Sample(NamedTuple):
    method: str
    request: Message


def play(client: Client, game: str, players: int, seed: int, bot: str = "policy") -> PlayedGame:
    """A whole game among copies of one baseline, each of which is sent only its own view."""
    setup = referee_pb2.NewGameRequest(game=game, players=players, seed=str(seed))
    played = PlayedGame(setup, [], [], [])
    standing: referee_pb2.NewGameResponse | referee_pb2.ApplyMoveResponse = client.new_game(setup)
    while not standing.over:
        view = client.view(state=standing.state, seat=standing.to_move).state
        move = client.choose_move(state=view, baseline=bot, seed=seed + len(played.moves)).move
        played.states.append(standing.state)
        played.movers.append(standing.to_move)
        played.moves.append(move)
        standing = client.apply_move(state=standing.state, move=move)
    return played


def view_at(client: Client, played: PlayedGame, share: float) -> game_pb2.GameState:
    """The mover's view that far into the game, or the last before it with a choice to make."""
    for turn in range(int(share * (len(played.moves) - 1)), -1, -1):
        if len(client.list_moves(state=played.states[turn]).moves) > 1:
            break
    return client.view(state=played.states[turn], seat=played.movers[turn]).state


def log_length(state: game_pb2.GameState) -> int:
    return len(getattr(getattr(state, str(state.WhichOneof("game"))), "log", ()))


def dragged_out(client: Client, played: PlayedGame, events: int) -> game_pb2.GameState | None:
    """A view from the same deal, with a log that long because nobody scores if they can help it.

    None if the rules end the game sooner.
    """
    rng, standing = random.Random(0), client.new_game(played.setup)
    state, scores, mover = standing.state, standing.scores, standing.to_move
    moves = list(client.list_moves(state=state).moves)
    while log_length(state) < events or len(moves) == 1:
        for move in rng.sample(moves, len(moves)):
            after = client.apply_move(state=state, move=move)
            if after.scores == scores:
                break
        if after.over:
            return None
        state, scores, mover = after.state, after.scores, after.to_move
        moves = list(client.list_moves(state=state).moves)
    return client.view(state=state, seat=mover).state


def samples(client: Client, played: PlayedGame, turns: int, playouts: int) -> Iterator[Sample]:
    """Every kind of request, at that many evenly spaced turns of a game."""
    limits = bot_pb2.Limits(playouts=playouts)
    yield Sample("ListGames", referee_pb2.ListGamesRequest())
    yield Sample("NewGame", played.setup)
    opening = game_pb2.GameRecord(start=played.states[0], moves=played.moves[:4])
    yield Sample(
        "Review", bot_pb2.ReviewRequest(record=opening, seat=played.movers[0], limits=limits)
    )
    for step in range(turns):
        turn = step * (len(played.moves) - 1) // max(1, turns - 1)
        state, seat, move = played.states[turn], played.movers[turn], played.moves[turn]
        view = client.view(state=state, seat=seat).state
        level = bot_pb2.Level.values()[step % len(bot_pb2.Level.values())]
        yield Sample("View", referee_pb2.ViewRequest(state=state, seat=seat))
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
