"""The adapter that makes a CardGame a game like any other."""

import array
import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from blindhand.cards.ai.fitted import weights_name, weights_of
from blindhand.cards.ai.self_play import CardSelfPlay
from blindhand.cards.belief.history import UNKNOWN
from blindhand.cards.card_game import CardGame
from blindhand.cards.position import FullPosition, View
from blindhand.cards.ruleset import Ruleset, Setup
from blindhand.cards.runtime.world import NONE, Act
from blindhand.cards.wire.description import describe_option, describe_table
from blindhand.cards.wire.history import read_entries
from blindhand.cards.wire.snapshot import check_snapshot, snapshot
from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.core.names import fold, suggest
from blindhand.custom.game import START_SEAT, WrittenGame, playouts_by_level
from blindhand.custom.json_data import brief, read_value, step_to
from blindhand.custom.position import new_chance_seed
from blindhand.games.game import Level, Position
from blindhand.games.parts.fitting import FittedGame
from blindhand.games.state_fields import check_seat
from blindhand.v1 import custom_pb2, game_pb2, referee_pb2

_FITTED_PLAYOUTS, _UNFITTED_PLAYOUTS = 400, 4000  # an expert's, which take about the same time
_SHARED_FIELDS = ("options", START_SEAT, "turn", "zones", "numbers")
_FIELDS = {"state": (*_SHARED_FIELDS, "moves", "chance"), "view": (*_SHARED_FIELDS, "history")}

Upgrade = Callable[[Any, int | None], Any]
"""An Upgrade turns a stored state, or a seat's view, into today's form."""


class AdaptedCardGame(WrittenGame, FittedGame):
    def __init__(
        self,
        game: type[CardGame],
        upgrade: Upgrade | None = None,
        *,
        is_compiled: bool | None = None,
        weights: Mapping[str, bytes] | None = None,
    ) -> None:
        """`weights` has files' contents by their names. By default they lie beside the rules."""
        self._weights, self._upgrade = weights, upgrade
        self.rules = Ruleset(game, is_compiled=is_compiled, read_weights=self._read_weights)
        self.find_rules: Callable[[], Ruleset] = functools.partial(_rules_of, game)
        """This can be pickled, for a fit's workers."""

        defaults = {name: option.default for name, option in self.rules.layout.options.items()}
        super().__init__(game, defaults)
        self.for_points, self.defines_a_win = game.for_points, self.rules.defines_a_win
        self.usual_players = game.usual_players or self.player_counts[0]
        self._table = describe_table(self.rules.layout)

    @functools.cached_property
    def playouts(self) -> Mapping[Level, int]:  # type: ignore[override]
        return playouts_by_level(_FITTED_PLAYOUTS if weights_of(self.rules) else _UNFITTED_PLAYOUTS)

    def describe(self) -> referee_pb2.GameInfo:
        info, layout = super().describe(), self.rules.layout
        info.house_rules.extend(map(describe_option, layout.options.values()))
        info.custom.card_table.CopyFrom(self._table)
        return info

    @property
    def weights_path(self) -> Path:
        rules_file = Path(self.declared.start.__code__.co_filename)
        module_file = getattr(sys.modules.get(self.declared.__module__), "__file__", None)
        return Path(module_file or rules_file).with_name(weights_name(self.id))

    @property
    def tables_fitted_together(self) -> Sequence[Sequence[int]]:  # type: ignore[override]
        return [self.player_counts]

    def self_play(
        self, players: Sequence[int], components: str = "", options: Mapping[str, Any] | None = None
    ) -> CardSelfPlay:
        checked = {name: self._read_choice(name, it) for name, it in (options or {}).items()}
        return CardSelfPlay(self.find_rules, players, checked)

    def _read_weights(self) -> bytes | None:
        if self._weights is not None:
            return self._weights.get(weights_name(self.id))
        return self.weights_path.read_bytes() if self.weights_path.exists() else None

    def deal(self, request: referee_pb2.NewGameRequest, rng: Random) -> Position:
        options = read_value(request.custom.options, "options")
        if request.HasField(START_SEAT):
            options[START_SEAT] = request.start_seat
        return FullPosition.dealt(self.setup(request.players, options), new_chance_seed(rng))

    def setup(self, players: int, given: Mapping[str, Any]) -> Setup:
        """Checks options, among which may be `start_seat`."""
        options = dict(given)
        start_seat = options.pop(START_SEAT, 0)
        if type(start_seat) is not int:
            raise InvalidArgumentError(START_SEAT, f"expected a seat, not {brief(start_seat)}")
        check_seat(start_seat, players, START_SEAT)
        options = {name: self._read_choice(name, value) for name, value in options.items()}
        return self.rules.setup(players, options, start_seat)

    def decode(self, state: game_pb2.GameState, *, lenient_log: bool = False) -> Position:
        message, kind = state.custom, state.custom.WhichOneof("data")
        if bool(kind) == bool(message.history):
            raise InvalidArgumentError("", "give one of a `history`, a `view` and a full `state`")
        players, seat = self.read_table(message)
        players = players or self.usual_players
        observer = players if seat is None else check_seat(seat, players, "seat")
        if kind is None:
            return self._read_history(message, players, observer)
        if message.HasField("options"):
            raise InvalidArgumentError(
                "options", f"go only beside a `history`: a {kind} holds its own"
            )
        data = read_value(getattr(message, kind), kind)
        with within(kind):
            if self._upgrade:
                data = self._upgrade(data, None if kind == "state" else observer)
            setup = self._read_outline(data, kind, players)
            if kind == "state":
                return self._read_state(setup, data, message.chance_seed)
            return self._read_view(setup, data, observer)

    def _read_choice(self, name: str, given: Any) -> Any:
        if name in self._defaults and repr(given) == repr(self._defaults[name]):
            return given
        value, option = self.read_option(name, given), self.rules.layout.options[name]
        if isinstance(value, str):
            value = next((it for it in option.choices if fold(it) == fold(value)), value)
        if isinstance(value, bool) or value in option.choices:
            return value
        choices = option.choices
        is_span = isinstance(choices, range) and choices.step == 1
        wanted = (
            f"from {min(choices)} to {max(choices)}"
            if is_span
            else f"one of {', '.join(map(str, choices))}"
        )
        raise InvalidArgumentError(
            step_to("options", name), f"must be {wanted}, not {brief(value)}. {option.help}"
        )

    def _read_outline(self, data: Any, kind: str, players: int) -> Setup:
        if not isinstance(data, dict):
            raise InvalidArgumentError("", f"expected an object, not {brief(data)}")
        for name in sorted(data.keys() - _FIELDS[kind]):
            known = suggest(name, _FIELDS[kind]) or f"; a {kind} has {', '.join(_FIELDS[kind])}"
            raise InvalidArgumentError("", f"unknown field {quote(name)}{known}")
        if not isinstance(options := data.get("options", {}), dict):
            raise InvalidArgumentError("options", f"expected an object, not {brief(options)}")
        return self.setup(players, {START_SEAT: data.get(START_SEAT, 0)} | options)

    def _read_history(self, message: custom_pb2.CustomState, players: int, observer: int) -> View:
        history = message.history[: self.move_cap + 2]
        options = read_value(message.options, "options")
        first = history[1].seat if len(history) > 1 else observer
        setup = self.setup(players, options)
        if START_SEAT not in options and first in range(1, players):
            setup = self._started_by(setup, first)
        view = View(setup, observer, read_entries(setup, observer, history))
        _ = view.history  # an impossible one is refused now
        return view

    def _started_by(self, usual: Setup, first: int) -> Setup:
        """A host need not say who was to start, since its first move shows it."""
        for seat in range(usual.players):
            setup = self.rules.setup(usual.players, usual.options, seat)
            if first in setup.first_movers or len(setup.first_movers) > 1:
                return setup
        return usual

    def _read_view(self, setup: Setup, data: dict[str, Any], observer: int) -> View:
        turn = NONE if data.get("turn", UNKNOWN) is None else data.get("turn", UNKNOWN)
        if (
            "turn" in data
            and turn != NONE
            and (type(turn) is not int or turn not in range(setup.players))
        ):
            raise InvalidArgumentError("turn", f"expected a seat or null, not {brief(turn)}")
        view = View(setup, observer, read_entries(setup, observer, data.get("history")), turn)
        check_snapshot(data, snapshot(setup, view.table, observer), "the history leads")
        return view

    def _read_state(self, setup: Setup, data: dict[str, Any], chance_seed: str) -> FullPosition:
        """Plays the moves again, with the chance that they had."""
        moves, chance = data.get("moves", []), data.get("chance")
        if not isinstance(moves, list) or len(moves) > self.move_cap:
            raise InvalidArgumentError(
                "moves", f"expected a list of at most {self.move_cap:,} moves"
            )
        if not isinstance(chance, list):
            raise InvalidArgumentError(
                "chance", "is required: every card dealt and die rolled so far"
            )
        with within("chance"):
            find = self.rules.notation.find_card
            faces = [it if type(it) is int and 0 < it < 256 else find(it)._kind for it in chance]
        outcomes, used = memoryview(array.array("h", faces)), 0
        position = FullPosition.dealt(setup, "", outcomes)
        for index in range(len(moves) + 1):
            for each in position.steps[-1].outcomes:
                happened = (
                    each.card if each.act == Act.ROLLED else setup.layout.deck[each.card]._kind
                )
                if (
                    used == len(faces)
                    or faces[used] != happened
                    or (each.act == Act.ROLLED) != (type(chance[used]) is int)
                ):
                    cause = (
                        "is missing"
                        if used == len(faces)
                        else f"{brief(chance[used])} cannot come next"
                    )
                    raise InvalidArgumentError(f"chance[{used}]", cause)
                used += 1
            if index < len(moves):
                if position.to_move is None or not isinstance(moves[index], str):
                    cause = (
                        "the game is over"
                        if position.to_move is None
                        else "expected a move's notation"
                    )
                    raise InvalidArgumentError(f"moves[{index}]", cause)
                position = position.after(
                    position.find_move(moves[index], f"moves[{index}]"), outcomes[used:]
                )
        if used < len(faces):
            raise InvalidArgumentError(f"chance[{used}]", "is more than the moves have used")
        check_snapshot(data, snapshot(setup, position.table, position.observer), "the moves lead")
        return FullPosition(position.steps, chance_seed or str(position.table.knowledge(0)))


@functools.lru_cache(maxsize=8)
def _rules_of(game: type[CardGame]) -> Ruleset:
    return Ruleset(game)
