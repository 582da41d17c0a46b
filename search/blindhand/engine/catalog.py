"""The games that one engine offers, and the way from a state to its game."""

from collections.abc import Iterable, Iterator
from typing import cast

from blindhand.cards.library.served import library
from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.core.names import Names, fold
from blindhand.custom.game import WrittenGame
from blindhand.engine.loading import (
    OPENSPIEL,
    GameFile,
    Source,
    installed,
    load,
    openspiel_game,
    read_source,
    with_weights_of,
)
from blindhand.games.game import Game, Position
from blindhand.games.registry import GAMES
from blindhand.v1 import game_pb2

Games = Source | Iterable[Source]


class Catalog:
    def __init__(self, games: Games | None = None) -> None:
        """`games` are custom games: classes, instances, or what `--game` takes.

        A caller that cannot load any leaves it out, and its errors then do not suggest `--game`.
        """
        self._loading_hint = "" if games is None else ", and any loaded with --game"
        games = () if games is None else games
        is_one = isinstance(games, str | GameFile) or not isinstance(games, Iterable)
        listed = cast(Iterable[Source], [games] if is_one else games)
        loaded = {source: load(source) for source in dict.fromkeys(map(read_source, listed))}
        self.sources = tuple(with_weights_of(*each) for each in loaded.items())
        """What makes the same catalog in another process."""

        compiled = [game() for game in GAMES]
        self._by_field = {game.field: game for game in compiled}
        given = [game for each in loaded.values() for game in each]
        taken = [fold(game.id) for game in compiled]
        for game in given:
            if fold(game.id) in taken:
                raise InvalidArgumentError(game.id, "two games have this id; give one another")
            taken.append(fold(game.id))
        others = [
            *library().values(),
            *installed(),
        ]  # a game that is given takes such a one's place
        by_id = {fold(game.id): game for game in others if fold(game.id) not in taken}
        self._games = [*compiled, *given, *by_id.values()]
        titles = [game.describe().name for game in self._games]
        self._names = Names("game", [game.id for game in self._games], titles)

    def __iter__(self) -> Iterator[Game]:
        return iter(self._games)

    def find(self, name: str, field: str = "game") -> Game:
        if name in OPENSPIEL and name not in self._names.exact:
            return openspiel_game(name, field)
        games = f"; the games are {', '.join(self._names.ids)}{self._loading_hint}"
        if self._loading_hint and name.endswith(".py"):
            raise InvalidArgumentError(field, f"{quote(name)} is a file; load it with --game")
        return self._games[self._names.find(name, field, games)]

    def game_of(self, state: game_pb2.GameState, field: str = "state") -> Game:
        if (case := state.WhichOneof("game")) == WrittenGame.field:
            game = self.find(state.custom.game, f"{field}.{case}.game")
            if game.field != case:
                cause = f"{game.id} is no custom game: its state goes under {game.field}"
                raise InvalidArgumentError(f"{field}.{case}.game", cause)
            return game
        if case is None:
            cases = ", ".join([*self._by_field, WrittenGame.field])
            raise InvalidArgumentError(field, f"must hold one of {cases}")
        return self._by_field[case]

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
