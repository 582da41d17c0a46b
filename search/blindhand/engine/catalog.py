"""The games that one engine offers, and the way from a state to its game."""

from collections.abc import Iterator

from blindhand.core.errors import InvalidArgumentError, within
from blindhand.core.names import Names
from blindhand.games.game import Game, Position
from blindhand.games.registry import GAMES
from blindhand.v1 import game_pb2


class Catalog:
    def __init__(self) -> None:
        self._games = [game() for game in GAMES]
        self._by_field = {game.field: game for game in self._games}
        titles = [game.describe().name for game in self._games]
        self._names = Names("game", [game.id for game in self._games], titles)

    def __iter__(self) -> Iterator[Game]:
        return iter(self._games)

    def find(self, name: str, field: str = "game") -> Game:
        games = f"; the games are {', '.join(self._names.ids)}"
        return self._games[self._names.find(name, field, games)]

    def game_of(self, state: game_pb2.GameState, field: str = "state") -> Game:
        if (game := self._by_field.get(state.WhichOneof("game") or "")) is None:
            raise InvalidArgumentError(field, f"must hold one of {', '.join(self._by_field)}")
        return game

    def unfinished(
        self, state: game_pb2.GameState, field: str = "state", *, lenient_log: bool = False
    ) -> tuple[Game, Position]:
        """A position in which someone is to move."""
        game = self.game_of(state, field)
        with within(f"{field}.{game.field}"):
            position = game.decode(state, lenient_log=lenient_log)
            if position.to_move is None:
                raise InvalidArgumentError("", "the game is over")
        return game, position
