"""blindhand as a player in OpenSpiel's own loop."""

from typing import Any

import pyspiel

from blindhand.client import Client
from blindhand.custom.position import CustomPosition
from blindhand.custom.rulebook import Rulebook
from blindhand.engine.loading import OPENSPIEL, openspiel_game
from blindhand.openspiel.states import check_game, from_openspiel, to_action


class BlindhandBot(pyspiel.Bot):  # type: ignore[misc]
    """Plays any seat of `go_fish`, `hearts`, `euchre`, `oh_hell` or `gin_rummy`.

    Only that seat's view is sent.

    `client` is what to call, by default an engine in this process. The other keywords are fields
    of each ChooseMove request, such as level="hard", limits={"time_ms": 20} or seed=7.
    """

    def __init__(self, game: pyspiel.Game, client: Client | None = None, **fields: Any) -> None:
        super().__init__()
        name = game.get_type().short_name
        self._rules = None
        if (custom := f"openspiel-{name.replace('_', '-')}") in OPENSPIEL:
            self._rules = openspiel_game(custom, "game").rules
        elif name == "go_fish":
            check_game(game)
        else:
            others = "hearts, euchre, oh_hell and gin_rummy"
            raise ValueError(f"blindhand plays OpenSpiel's go_fish, not {name}; also {others}")
        self._client = client or Client()
        self._fields = fields

    def step(self, state: pyspiel.State) -> int:
        seat = state.current_player()
        if seat < 0:
            raise ValueError("no seat is to move: the game is over, or a card is to be drawn")
        if self._rules:
            return self._custom_step(self._rules, state, seat)
        view = from_openspiel(state).view(seat)
        move = self._client.choose_move(state=view.encode(), **self._fields).move
        return to_action(view, view.read_move(move))

    def _custom_step(self, rules: Rulebook, state: pyspiel.State, seat: int) -> int:
        data = {"parameters": state.get_game().get_parameters(), "history": state.history()}
        view = CustomPosition(rules, data, True, None, state.num_players()).view(seat)
        move = self._client.choose_move(state=view.encode(), **self._fields).move
        return int(rules.load(data).variant.actions[move.notation])

    def restart_at(self, state: pyspiel.State) -> None:
        """Nothing is kept between moves."""
