"""The games that one engine offers, and the way from a state to its game."""

from collections.abc import Iterator

from blindhand.core.errors import InvalidArgumentError
from blindhand.core.names import Names
from blindhand.games.game import Game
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
