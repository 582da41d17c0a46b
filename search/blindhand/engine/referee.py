"""RefereeService: dealing, listing and playing moves, and hiding secrets."""

import random
import secrets
from typing import TypeVar

from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError, within
from blindhand.core.status import GameError
from blindhand.engine.catalog import Catalog
from blindhand.engine.viewer_errors import as_the_viewer_may_see, without_secrets
from blindhand.games.game import Game, Position
from blindhand.games.parts.advice import PreviewPosition, event
from blindhand.games.parts.real_table import RealTablePosition
from blindhand.games.seat_names import SeatNames, read_seat_names
from blindhand.games.state_fields import check_seat
from blindhand.v1 import game_pb2, referee_pb2

_Response = TypeVar("_Response", referee_pb2.NewGameResponse, referee_pb2.ApplyMoveResponse)

_LARGEST_SCORE = 2**31 - 1


def check_players(game: Game, players: int) -> None:
    if players not in game.player_counts:
        counts = game.player_counts
        is_range = 1 < len(counts) == counts[-1] - counts[0] + 1
        allowed = f"{counts[0]} to {counts[-1]}" if is_range else " or ".join(map(str, counts))
        cause = f"{game.id} is for {allowed} players, not {players}"
        raise InvalidArgumentError("players", cause)


def deal(game: Game, request: referee_pb2.NewGameRequest) -> Position:
    checked = referee_pb2.NewGameRequest(players=game.usual_players or game.player_counts[0])
    checked.MergeFrom(request)
    check_players(game, checked.players)
    check_seat(checked.start_seat, checked.players, "start_seat")
    if (setup := checked.WhichOneof("setup")) not in (None, game.field):
        raise InvalidArgumentError(str(setup), f"these options are not for {game.id}")
    rng = random.Random(checked.seed) if checked.seed.strip() else random.SystemRandom()
    with within(game.field):
        return game.deal(checked, rng)


def list_games(catalog: Catalog) -> referee_pb2.ListGamesResponse:
    return referee_pb2.ListGamesResponse(games=[game.describe() for game in catalog])


def new_game(catalog: Catalog, request: referee_pb2.NewGameRequest) -> referee_pb2.NewGameResponse:
    game = catalog.find(request.game)
    try:
        position = deal(game, request)
        response = _write_position(position, referee_pb2.NewGameResponse)
        response.events.extend(position.opening_events(_read_seats(request, position)))
    except GameError as error:
        if not request.HasField("viewer"):
            raise
        raise without_secrets(error, game) from error.__cause__
    return response


def list_moves(
    catalog: Catalog, request: referee_pb2.ListMovesRequest
) -> referee_pb2.ListMovesResponse:
    game = catalog.game_of(request.state)
    with within(f"state.{game.field}"):
        position = game.decode(request.state)
        moves = position.legal_moves()
    seats = read_seat_names(request.seat_names, position.players)
    response = referee_pb2.ListMovesResponse(moves=[position.write_move(m, seats) for m in moves])
    if request.explain and moves:
        view = position.view(position.to_move)
        if isinstance(view, PreviewPosition):
            for move, written in zip(moves, response.moves, strict=True):
                written.preview.CopyFrom(view.preview(move))
            response.closed.extend(view.closed_moves())
        else:
            for written in response.moves:
                written.preview.reveals = True
    return response


def apply_move(
    catalog: Catalog, request: referee_pb2.ApplyMoveRequest
) -> referee_pb2.ApplyMoveResponse:
    game = catalog.game_of(request.state)
    try:
        return _apply_move(catalog, request)
    except (InvalidArgumentError, GameError) as error:
        if not request.HasField("viewer"):
            raise
        raise as_the_viewer_may_see(error, game, request) from error.__cause__


def _apply_move(
    catalog: Catalog, request: referee_pb2.ApplyMoveRequest
) -> referee_pb2.ApplyMoveResponse:
    game, position = catalog.unfinished(_with_chance_seed(request.state))
    if not isinstance(position, RealTablePosition):
        with within(f"state.{game.field}"):
            position.check_full()
    seats = _read_seats(request, position)
    with within("move"):
        move = position.read_move(request.move)
    with within("turned_up"):
        after = _after(position, move, request.turned_up)
    response = _write_position(after, referee_pb2.ApplyMoveResponse)
    response.move.CopyFrom(position.write_move(move, SeatNames(seats.given)))
    events, response.reveals, response.ends_turn = position.narrate(move, after, seats)
    response.events.extend(events)
    if response.over:
        response.events.append(_ending(game, after, seats))
    return response


def view(catalog: Catalog, request: referee_pb2.ViewRequest) -> referee_pb2.ViewResponse:
    game = catalog.game_of(request.state)
    with within(f"state.{game.field}"):
        position = game.decode(request.state)
    seat = check_seat(request.seat, position.players, "seat") if request.HasField("seat") else None
    with within(f"state.{game.field}"):
        return referee_pb2.ViewResponse(state=position.view(seat).encode())


def _with_chance_seed(state: game_pb2.GameState) -> game_pb2.GameState:
    """Gives fresh dice to a full state that comes without its seed."""
    if not state.custom.HasField("state") or state.custom.chance_seed:
        return state
    seeded = game_pb2.GameState()
    seeded.CopyFrom(state)
    seeded.custom.chance_seed = secrets.token_hex(16)
    return seeded


def _after(position: Position, move: int, turned_up: Message) -> Position:
    if isinstance(position, RealTablePosition):
        return position.after_seeing(move, turned_up)
    if turned_up.ByteSize():
        raise InvalidArgumentError("", "this game is played on a full state, which knows")
    return position.after(move)


def _ending(game: Game, end: Position, seats: SeatNames) -> game_pb2.Event:
    if winners := end.winners():
        *others, last = map(seats.name, winners)
        how = f"{', '.join(others)} and {last} shared the win" if others else f"{last} won"
    elif game.defines_a_win:
        how = "nobody won" if end.players > 1 else f"{seats.name(0)} lost"
    else:  # the seats play together, for a score
        how = f"the score was {end.scores()[0]:,.10g}"
    return event("game_over", f"The game ended, and {how}.", winners=" ".join(map(str, winners)))


def _read_seats(
    request: referee_pb2.NewGameRequest | referee_pb2.ApplyMoveRequest, position: Position
) -> SeatNames:
    players, has_viewer = position.players, request.HasField("viewer")
    viewer = check_seat(request.viewer, players, "viewer") if has_viewer else None
    return read_seat_names(request.seat_names, players, viewer)


def _write_position(position: Position, response_type: type[_Response]) -> _Response:
    exact = list(position.scores())
    scores = [max(-_LARGEST_SCORE, min(round(score), _LARGEST_SCORE)) for score in exact]
    return response_type(
        state=position.encode(),
        to_move=position.to_move,
        over=position.to_move is None,
        scores=scores,
        exact_scores=exact if exact != scores else [],
        winners=position.winners(),
    )
