"""blindhand as a player in OpenSpiel's own loop."""

from typing import Any

import pyspiel

from blindhand.client import Client
from blindhand.openspiel.states import check_game, from_openspiel, to_action


class BlindhandBot(pyspiel.Bot):  # type: ignore[misc]
    """Plays any seat of `go_fish`. Only that seat's view is sent.

    `client` is what to call, by default an engine in this process. The other keywords are fields
    of each ChooseMove request, such as level="hard", limits={"time_ms": 20} or seed=7.
    """

    def __init__(self, game: pyspiel.Game, client: Client | None = None, **fields: Any) -> None:
        super().__init__()
        check_game(game)
        self._client = client or Client()
        self._fields = fields

    def step(self, state: pyspiel.State) -> int:
        seat = state.current_player()
        if seat < 0:
            raise ValueError("no seat is to move: the game is over, or a card is to be drawn")
        view = from_openspiel(state).view(seat)
        move = self._client.choose_move(state=view.encode(), **self._fields).move
        return to_action(view, view.read_move(move))

    def restart_at(self, state: pyspiel.State) -> None:
        """Nothing is kept between moves."""
