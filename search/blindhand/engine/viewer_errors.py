"""Errors for a request that names a `viewer`, which a host may pass on to that player."""

from blindhand.core.errors import BlindhandError, InvalidArgumentError, within
from blindhand.core.status import GameError
from blindhand.games.game import Game
from blindhand.games.state_fields import check_seat
from blindhand.v1 import referee_pb2

_WITHHELD = "the cause may show a secret, so only a request without `viewer` is told it"


def as_the_viewer_may_see(
    error: InvalidArgumentError | GameError, game: Game, request: referee_pb2.ApplyMoveRequest
) -> BlindhandError:
    """Words the error anew from the viewer's view alone, which cannot give a secret away."""
    if isinstance(error, GameError):
        return without_secrets(error, game)
    field = error.field.partition(".")[0].partition("[")[0]
    if field in ("viewer", "seat_names"):
        return error
    try:
        position = game.decode(request.state)
        if position.to_move is None:
            return InvalidArgumentError(f"state.{game.field}", "the game is over")
        seen = position.view(check_seat(request.viewer, position.players, "viewer")).encode()
        if seen == position.encode():
            return error
        view = game.decode(seen)
    except BlindhandError:
        return without_secrets(error, game)
    if field != "move":
        return without_secrets(error, game)
    if view.to_move != request.viewer:
        return InvalidArgumentError("move", f"is refused for seat {view.to_move}; {_WITHHELD}")
    try:
        with within("move"):
            view.read_move(request.move)
    except InvalidArgumentError as own:
        return own
    except GameError:
        pass
    return without_secrets(error, game)


def without_secrets(error: InvalidArgumentError | GameError, game: Game) -> BlindhandError:
    """Says only which method or field is at fault. The server's log still gets the traceback."""
    bare: BlindhandError
    if isinstance(error, GameError):
        bare = GameError(f"{game.id}.{error.method} failed; {_WITHHELD}", error.method)
    else:
        bare = InvalidArgumentError(error.field.partition(".")[0], f"is refused; {_WITHHELD}")
    bare.__dict__["trace"] = getattr(error, "trace", "")
    return bare
