"""This part is for games that are played with decks or component sets loaded from files."""

from abc import abstractmethod
from typing import Any, ClassVar

from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError
from blindhand.core.mistakes import read_listing_mistakes
from blindhand.games.game import Game
from blindhand.v1 import referee_pb2


class ComponentGame(Game):
    """Each instance keeps the sets that one engine has loaded. It is made with no arguments."""

    components_type: ClassVar[type[Message]]
    """The game's deck or component files hold this message."""

    @abstractmethod
    def load_components(self, components: Any) -> referee_pb2.NamedComponents:
        """Checks a message of `components_type`, and makes it known by its name."""

    def read_components(self, document: bytes, name: str = "") -> Message:
        """Reads a file, and lists all its mistakes. `name` is for a form that holds none."""
        on_trial = type(self)().load_components  # so that nothing half read stays loaded
        return read_listing_mistakes(document, self.components_type, on_trial)


def with_components(game: Game, field: str) -> ComponentGame:
    """Returns the game if it has this part, and otherwise blames `field`."""
    if not isinstance(game, ComponentGame):
        raise InvalidArgumentError(field, f"{game.id} has no decks or components to load")
    return game
