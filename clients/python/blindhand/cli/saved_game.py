"""The file of `play --save`: its game, whether the flags agree with it, and writing it back."""

from pathlib import Path

from blindhand.cli import options
from blindhand.client import Client
from blindhand.core.documents import read_document, write_like
from blindhand.core.errors import InvalidArgumentError
from blindhand.core.files import write_whole
from blindhand.engine.records import RECORD_VERSION
from blindhand.v1 import game_pb2, referee_pb2


class SavedGame:
    """The caller holds the file's lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.record: game_pb2.GameRecord | None = None
        self._model = b"version: 1" if path.suffix.lower() in (".yaml", ".yml") else b"{}"
        if path.exists():
            self._model = options.read_file(str(path))
            with options.naming_file(str(path)):
                self.record = _checked(read_document(self._model, game_pb2.GameRecord))

    def write(self, record: game_pb2.GameRecord) -> None:
        write_whole(self.path, write_like(record, self._model))


def check_flags(
    client: Client, request: referee_pb2.NewGameRequest, start: game_pb2.GameState
) -> None:
    """Raises if the game that the flags ask for is not the one that began at `start`."""
    field = start.WhichOneof("game") or ""
    if not request.HasField(field) or start.custom.game not in ("", request.game):  # type: ignore[arg-type]
        raise InvalidArgumentError("start", "does not hold a game of this kind")
    state, saved = getattr(start, field), referee_pb2.NewGameRequest(game=request.game)
    saved.players = state.players if field == "custom" else len(state.players)
    advice = "leave the flag out to go on with it, or choose another file"
    if request.players and saved.players and request.players != saved.players:
        cause = f"its game has {saved.players} players, not {request.players}"
        raise InvalidArgumentError("--players", f"{cause}; {advice}")
    setup, wanted = getattr(saved, field), getattr(request, field)
    shared = {each.name: value for each, value in state.ListFields()}
    setup.MergeFrom(
        type(setup)(**{k: v for k, v in shared.items() if k in setup.DESCRIPTOR.fields_by_name})
    )
    before = setup.SerializeToString(deterministic=True)
    for each, _ in wanted.ListFields():
        if each.is_repeated:
            setup.ClearField(each.name)
    saved.MergeFrom(request)
    # A custom game's state does not list its options, so only the deal of a seed can show them.
    is_shown_by_deal = field == "custom" and request.seed
    if not is_shown_by_deal and setup.SerializeToString(deterministic=True) != before:
        raise InvalidArgumentError("--option", f"its game does not name this option; {advice}")
    if request.HasField("start_seat") and not request.seed:
        raise InvalidArgumentError("--option", f"its game has already begun; {advice}")
    if request.seed and _deal(client.new_game(saved).state) != _deal(start):
        raise InvalidArgumentError("--seed", f"its game was dealt otherwise; {advice}")


def _deal(state: game_pb2.GameState) -> object:
    """A custom game's chance seed is left out, since it may have been drawn afresh."""
    return state.custom.state if state.HasField("custom") else state


def _checked(record: game_pb2.GameRecord) -> game_pb2.GameRecord:
    if record.HasField("version") and record.version != RECORD_VERSION:
        raise InvalidArgumentError("version", f"{record.version} is from another blindhand")
    if not record.moves or record.start.WhichOneof("game") is None:
        raise InvalidArgumentError("", "it needs a start and moves to go on from")
    return record
