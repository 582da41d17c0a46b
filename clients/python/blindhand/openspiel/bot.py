"""blindhand as a player in OpenSpiel's own loop."""

from typing import Any, cast

import pyspiel

from blindhand.client import Client
from blindhand.custom.position import CustomPosition
from blindhand.custom.rulebook import Rulebook
from blindhand.engine.loading import OPENSPIEL, openspiel_game
from blindhand.openspiel.games.base import OpenSpielGame
from blindhand.openspiel.states import check_game, from_openspiel, to_action
from blindhand.openspiel.twins import TWINS, Twin


class BlindhandBot(pyspiel.Bot):  # type: ignore[misc]
    """Plays any seat of `go_fish`, `hearts`, `spades`, `oh_hell`, `euchre` or `gin_rummy`.

    Only what that seat has seen is sent.

    `client` is what to call, by default an engine in this process. The other keywords are fields
    of each ChooseMove request, such as level="hard", limits={"time_ms": 20} or seed=7.
    """

    def __init__(self, game: pyspiel.Game, client: Client | None = None, **fields: Any) -> None:
        super().__init__()
        name = game.get_type().short_name
        self._twin = TWINS.get(name.replace("_", "-"))
        self._is_variant = False
        if name == "go_fish":
            check_game(game)
        elif self._twin is None:
            others = ", ".join(twin.name for twin in TWINS.values())
            raise ValueError(f"blindhand plays OpenSpiel's go_fish, not {name}; also {others}")
        elif lacking := self._twin.lacks(game):
            if f"openspiel-{self._twin.id}" not in OPENSPIEL:
                raise ValueError(f"blindhand cannot play {name} with {lacking}")
            cast(OpenSpielGame, _rules(self._twin).game).variant(
                game.get_parameters()
            )  # or refuses
            self._is_variant = True
        self._client = client or Client()
        self._fields = fields

    def step(self, state: pyspiel.State) -> int:
        seat = state.current_player()
        if seat < 0:
            raise ValueError("no seat is to move: the game is over, or a card is to be drawn")
        if self._twin is None:
            view = from_openspiel(state).view(seat)
            move = self._client.choose_move(state=view.encode(), **self._fields).move
            return to_action(view, view.read_move(move))
        if not self._is_variant:
            action = self._by_library(self._twin, state, seat)
            # OpenSpiel melds eleven cards before it thinks of the discard, so it can miss a knock.
            if action in state.legal_actions():
                return action
        return self._by_openspiels_rules(self._twin, state, seat)

    def _by_library(self, twin: Twin, state: pyspiel.State, seat: int) -> int:
        position = twin.from_openspiel(state)
        seen = {
            "game": twin.id,
            "players": position.players,
            "seat": seat,
            "options": {**position.setup.options, "start_seat": position.setup.start_seat},
            "history": position.view(seat).written_history(),
        }
        move = self._client.choose_move(state={"custom": seen}, **self._fields).move
        return twin.action(move.notation)

    def _by_openspiels_rules(self, twin: Twin, state: pyspiel.State, seat: int) -> int:
        rules = _rules(twin)
        data = {"parameters": state.get_game().get_parameters(), "history": state.history()}
        view = CustomPosition(rules, data, True, None, state.num_players()).view(seat)
        move = self._client.choose_move(state=view.encode(), **self._fields).move
        return int(rules.load(data).variant.actions[move.notation])

    def restart_at(self, state: pyspiel.State) -> None:
        """Nothing is kept between moves."""


def _rules(twin: Twin) -> Rulebook:
    return openspiel_game(f"openspiel-{twin.id}", "game").rules
