"""The adapter that makes a CustomGame a game like any other."""

import contextlib
import inspect
import json
from collections.abc import Sequence
from random import Random
from typing import Any, Final

from google.protobuf import struct_pb2

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.names import suggest
from blindhand.custom.custom_game import CustomGame
from blindhand.custom.json_data import as_json, brief, kind_of, read_value, step_to
from blindhand.custom.position import CustomPosition, Origin, new_chance_seed
from blindhand.custom.rulebook import Rulebook
from blindhand.games.game import Game, Level, Position
from blindhand.games.state_fields import check_seat
from blindhand.v1 import custom_pb2, game_pb2, referee_pb2

_STEP_BETWEEN_LEVELS = 4
_START_SEAT: Final = "start_seat"


class AdaptedGame(Game):
    field = "custom"

    def __init__(self, game: CustomGame) -> None:
        self.rules = Rulebook(game)
        self.id, self.move_cap = game.id, game.move_cap
        self.player_counts = self.rules.player_counts
        self.playouts = {
            level: max(1, round(game.playouts / _STEP_BETWEEN_LEVELS ** (Level.EXPERT - level)))
            for level in Level
        }
        options = {name: it for name, it in self.rules.options.items() if name != _START_SEAT}
        self._defaults = as_json(options, "deal's defaults")

    def describe(self) -> referee_pb2.GameInfo:
        game = self.rules.game
        summary = inspect.cleandoc(type(game).__doc__ or "").split("\n\n")[0]
        return referee_pb2.GameInfo(
            id=self.id,
            name=game.name or self.id.replace("-", " ").replace("_", " ").title(),
            description=" ".join(summary.split()),
            min_players=self.player_counts[0],
            max_players=self.player_counts[-1],
            custom=custom_pb2.CustomInfo(options=self._defaults, player_counts=self.player_counts),
        )

    def teams(self, players: int) -> Sequence[Sequence[int]]:
        teams = self.rules.game.teams
        return teams if sum(map(len, teams)) == players else super().teams(players)

    def deal(self, request: referee_pb2.NewGameRequest, rng: Random) -> Position:
        given = read_value(struct_pb2.Value(struct_value=request.custom.options), "options")
        options = {name: self._read_option(name, value) for name, value in given.items()}
        if request.HasField(_START_SEAT) and _START_SEAT in self.rules.options:
            options[_START_SEAT] = request.start_seat
        try:
            state = self.rules.deal(request.players, rng, **options)
        except Exception as error:
            if options and isinstance(error.__cause__, ValueError | LookupError):
                self.rules.deal(request.players, Random(0))  # or it is the game that is at fault
                raise InvalidArgumentError("options", str(error)) from error.__cause__
            raise
        data, seed = self.rules.dump(state, "deal"), new_chance_seed(rng)
        position = CustomPosition(self.rules, data, True, None, request.players, seed)
        is_obeyed = _START_SEAT in options or position.to_move == request.start_seat
        if request.HasField(_START_SEAT) and not is_obeyed:
            raise InvalidArgumentError(
                "", f"{self.id} takes no start_seat: its deal says who starts"
            )
        return position

    def decode(self, state: game_pb2.GameState, *, lenient_log: bool = False) -> Position:
        message = state.custom
        if (kind := message.WhichOneof("data")) is None:
            raise InvalidArgumentError("", "give a `view` with its `seat`, or a full `state`")
        if message.HasField("players") and message.players not in self.player_counts:
            counts = ", ".join(map(str, self.player_counts))
            raise InvalidArgumentError("players", f"must be one of {counts}, not {message.players}")
        seat = message.seat if message.HasField("seat") else None
        if seat is not None:
            check_seat(seat, message.players or self.player_counts[-1], "seat")
        data, is_full = read_value(getattr(message, kind), kind), kind == "state"
        position = CustomPosition(
            self.rules,
            data,
            is_full,
            None if is_full else seat,
            message.players,
            message.chance_seed if is_full else "",
            Origin(data, kind),
        )
        if seat is not None:
            check_seat(seat, position.players, "seat")
        if is_full or seat is not None:
            position.check()
        return position

    def _read_option(self, name: str, value: Any) -> Any:
        """A command line gives every value as text."""
        if name not in self._defaults:
            known = f"; the options are {', '.join(self._defaults) or 'none'}"
            cause = f"unknown option {quote(name)}{suggest(name, self._defaults) or known}"
            raise InvalidArgumentError("options", cause)
        default, path = self.rules.options[name], step_to("options", name)
        if isinstance(value, str) and not isinstance(default, str):
            with contextlib.suppress(ValueError, RecursionError):
                text = value.lower() if isinstance(default, bool) else value
                value = as_json(json.loads(text), path)
        elif isinstance(default, str) and type(value) is int:
            value = str(value)
        wanted = "a whole number" if type(default) is int else kind_of(self._defaults[name])
        fits = type(value) is int if type(default) is int else kind_of(value) == wanted
        if default is not None and not fits:
            raise InvalidArgumentError(path, f"expected {wanted}, not {brief(value)}")
        return value
