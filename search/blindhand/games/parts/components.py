"""This part is for games that are played with decks or component sets loaded from files."""

from abc import abstractmethod
from typing import Any, ClassVar

from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.game import Game
from blindhand.v1 import game_pb2, referee_pb2


class ComponentGame(Game):
    """Each instance keeps the sets that one engine has loaded. It is made with no arguments."""

    components_type: ClassVar[type[Message]]
    """The game's deck or component files hold this message."""

    @abstractmethod
    def load_components(self, components: Any) -> referee_pb2.NamedComponents:
        """Checks a message of `components_type`, and makes it known by its name."""

    @abstractmethod
    def component_warnings(self, state: game_pb2.GameState) -> list[str]:
        """Warns if the state may have been meant for a loaded set that it does not name."""


def with_components(game: Game, field: str) -> ComponentGame:
    """Returns the game if it has this part, and otherwise blames `field`."""
    if not isinstance(game, ComponentGame):
        raise InvalidArgumentError(field, f"{game.id} has no decks or components to load")
    return game
