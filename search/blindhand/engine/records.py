"""What a review request asks to have graded, checked to its end before any move is."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from blindhand.core.errors import FailedPreconditionError, InvalidArgumentError, within
from blindhand.engine.catalog import Catalog
from blindhand.games.game import Belief, Game, Level, Position
from blindhand.games.state_fields import check_seat
from blindhand.v1 import bot_pb2, game_pb2

RECORD_VERSION = 1


class Played(NamedTuple):
    """A move, and what its player saw."""

    number: int
    game: Game
    view: Position
    move: int
    state: game_pb2.GameState | None
    """The message that the view was read from, unless it was reached by replaying."""

    field: str
    """Where in the request a fault in the view would lie."""

    @property
    def event(self) -> int | None:
        """The index that the move will have in the log, if the game keeps one."""
        state = self.view.encode() if self.state is None else self.state
        log = getattr(getattr(state, self.game.field), "log", None)
        return None if log is None else len(log)

    def believe(self, lenient_log: bool) -> Belief:
        with within(self.field):
            return self.view.believe(Level.EXPERT, lenient_log=lenient_log)


class Script(NamedTuple):
    seat: int
    length: int | None
    """None if the call was stopped, or ran out of time, before all was checked."""

    moves: Iterator[Played]


def read_script(
    catalog: Catalog, request: bot_pb2.ReviewRequest, is_late: Callable[[], bool] = lambda: False
) -> Script:
    """Goes through the moves twice, since to keep every view would take a log's length squared."""
    seat, read = _reader(catalog, request, is_late)
    length = 0
    for played in read():
        if is_late():
            break
        length += 1
        if played.state is not None:  # a log that came with the request may be impossible
            played.believe(request.lenient_log)
    return Script(seat, None, iter(())) if is_late() else Script(seat, length, read())


def _reader(
    catalog: Catalog, request: bot_pb2.ReviewRequest, is_late: Callable[[], bool]
) -> tuple[int, Callable[[], Iterator[Played]]]:
    if not request.HasField("record"):
        if not request.HasField("state") or not request.HasField("move"):
            missing = "move" if request.HasField("state") else "state"
            raise InvalidArgumentError(missing, "give a state and a move, or a record")
        played = _read_one(catalog, request.state, request.move, request.lenient_log, 0, "")
        seat = _read_seat(request, played.view)
        if seat != played.view.to_move:
            cause = f"seat {played.view.to_move} is to move, not seat {seat}"
            raise FailedPreconditionError(f"seat: {cause}")
        return seat, lambda: iter([played])

    record = request.record
    if request.HasField("state") or request.HasField("move"):
        raise InvalidArgumentError("record", "give a state and a move, or a record, not both")
    if record.HasField("version") and record.version != RECORD_VERSION:
        cause = f"this blindhand reads records of version {RECORD_VERSION}, not {record.version}"
        raise InvalidArgumentError("record.version", cause)
    if record.HasField("start") == bool(record.decisions) or (record.moves and record.decisions):
        raise InvalidArgumentError("record", "must hold either start and moves, or decisions")

    if record.decisions:
        seat = _read_seat(request, _read_decision(catalog, request, 0).view)
        return seat, lambda: _decisions(catalog, request, seat)
    game, start = catalog.unfinished(record.start, "record.start")
    _check_length(game, len(record.moves), "record.moves")
    with within(f"record.start.{game.field}"):
        start.check_full()
    seat = _read_seat(request, start)
    return seat, lambda: _replay(game, start, record, seat, is_late)


def _read_seat(request: bot_pb2.ReviewRequest, first: Position) -> int:
    if request.HasField("seat"):
        return check_seat(request.seat, first.players, "seat")
    if request.record.HasField("seat"):
        return check_seat(request.record.seat, first.players, "record.seat")
    assert first.to_move is not None
    return first.to_move


def _check_length(game: Game, moves: int, field: str) -> None:
    if moves > game.move_cap:
        raise InvalidArgumentError(field, f"{moves:,} moves are more than {game.move_cap:,}")


def _replay(
    game: Game,
    position: Position,
    record: game_pb2.GameRecord,
    seat: int,
    is_late: Callable[[], bool],
) -> Iterator[Played]:
    for index, message in enumerate(record.moves):
        if is_late():
            return
        with within(f"record.moves[{index}]"):
            if position.to_move is None:
                raise InvalidArgumentError("", "the game is over")
            move = position.read_move(message)
        if position.to_move == seat:
            yield Played(index, game, position.view(seat), move, None, f"record.moves[{index}]")
        position = position.after(move)


def _decisions(catalog: Catalog, request: bot_pb2.ReviewRequest, seat: int) -> Iterator[Played]:
    for index in range(len(request.record.decisions)):
        played = _read_decision(catalog, request, index)
        _check_length(played.game, len(request.record.decisions), "record.decisions")
        if played.view.to_move != seat:
            cause = f"seat {played.view.to_move} is to move, but seat {seat} is being reviewed"
            raise InvalidArgumentError(f"record.decisions[{index}].view", cause)
        yield played


def _read_decision(catalog: Catalog, request: bot_pb2.ReviewRequest, index: int) -> Played:
    decision, path = request.record.decisions[index], f"record.decisions[{index}]."
    return _read_one(catalog, decision.view, decision.move, request.lenient_log, index, path)


def _read_one(
    catalog: Catalog,
    state: game_pb2.GameState,
    move: game_pb2.Move,
    lenient_log: bool,
    number: int,
    path: str,
) -> Played:
    state_field = f"{path}view" if path else "state"
    game, position = catalog.unfinished(state, state_field, lenient_log=lenient_log)
    field = f"{state_field}.{game.field}"
    with within(field):
        view = position.view(position.to_move)
    with within(f"{path}move"):
        return Played(number, game, view, view.read_move(move), state, field)
