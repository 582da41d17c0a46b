"""The adapter that makes a CustomGame a game like any other, and what card games share of it."""

import contextlib
import inspect
import json
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Final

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
START_SEAT: Final = "start_seat"


def playouts_by_level(experts: int) -> dict[Level, int]:
    return {
        level: max(1, round(experts / _STEP_BETWEEN_LEVELS ** (Level.EXPERT - level)))
        for level in Level
    }


class WrittenGame(Game):
    """This is what a CustomGame and a CardGame share: options, and `custom` states on the wire."""

    field = "custom"

    def __init__(self, declared: Any, defaults: Mapping[str, Any]) -> None:
        """`declared` is the author's class or instance."""
        self.declared, self.id, self.move_cap = declared, declared.id, declared.move_cap
        self.player_counts = sorted(set(declared.player_counts))
        self._defaults = as_json(dict(defaults), "the options' defaults")

    @property
    def author_class(self) -> type:
        return self.declared if isinstance(self.declared, type) else type(self.declared)

    def describe(self) -> referee_pb2.GameInfo:
        game = self.declared
        summary = inspect.cleandoc(self.author_class.__doc__ or "").split("\n\n")[0]
        return referee_pb2.GameInfo(
            id=self.id,
            name=game.name or self.id.replace("-", " ").replace("_", " ").title(),
            description=" ".join(summary.split()),
            min_players=self.player_counts[0],
            max_players=self.player_counts[-1],
            custom=custom_pb2.CustomInfo(options=self._defaults, player_counts=self.player_counts),
        )

    def teams(self, players: int) -> Sequence[Sequence[int]]:
        teams = self.declared.teams
        return teams if sum(map(len, teams)) == players else super().teams(players)

    def read_table(self, message: custom_pb2.CustomState) -> tuple[int, int | None]:
        """Checks a state's number of players, which is 0 if it has none, and its seat."""
        if message.HasField("players") and message.players not in self.player_counts:
            counts = ", ".join(map(str, self.player_counts))
            raise InvalidArgumentError("players", f"must be one of {counts}, not {message.players}")
        seat = message.seat if message.HasField("seat") else None
        if seat is not None:
            check_seat(seat, message.players or self.player_counts[-1], "seat")
        return message.players, seat

    def read_option(self, name: str, value: Any) -> Any:
        """A command line gives every value as text."""
        if name not in self._defaults:
            known = f"; the options are {', '.join(self._defaults) or 'none'}"
            cause = f"unknown option {quote(name)}{suggest(name, self._defaults) or known}"
            raise InvalidArgumentError("options", cause)
        default, path = self._defaults[name], step_to("options", name)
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


class AdaptedGame(WrittenGame):
    def __init__(self, game: CustomGame) -> None:
        self.rules = Rulebook(game)
        options = {name: it for name, it in self.rules.options.items() if name != START_SEAT}
        super().__init__(game, options)
        self.playouts = playouts_by_level(game.playouts)
        self.defines_a_win = "winners" in self.rules.calls

    def deal(self, request: referee_pb2.NewGameRequest, rng: Random) -> Position:
        given = read_value(request.custom.options, "options")
        options = {name: self.read_option(name, value) for name, value in given.items()}
        if request.HasField(START_SEAT) and START_SEAT in self.rules.options:
            options[START_SEAT] = request.start_seat
        try:
            state = self.rules.deal(request.players, rng, **options)
        except Exception as error:
            if options and isinstance(error.__cause__, ValueError | LookupError):
                self.rules.deal(request.players, Random(0))  # or it is the game that is at fault
                cause = error.__cause__
                is_worded = isinstance(cause, ValueError) and str(cause).isprintable()
                text = str(cause) if is_worded and str(cause) else "the game cannot be dealt so"
                raise InvalidArgumentError("options", text) from cause
            raise
        data, seed = self.rules.dump(state, "deal"), new_chance_seed(rng)
        position = CustomPosition(self.rules, data, True, None, request.players, seed)
        is_obeyed = START_SEAT in options or position.to_move == request.start_seat
        if request.HasField(START_SEAT) and not is_obeyed:
            raise InvalidArgumentError(
                "", f"{self.id} takes no start_seat: its deal says who starts"
            )
        return position

    def decode(self, state: game_pb2.GameState, *, lenient_log: bool = False) -> Position:
        message = state.custom
        if message.history or message.HasField("options"):
            raise InvalidArgumentError("", f"{self.id} is no card game, so it takes no history")
        if (kind := message.WhichOneof("data")) is None:
            raise InvalidArgumentError("", "give a `view` with its `seat`, or a full `state`")
        _, seat = self.read_table(message)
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
