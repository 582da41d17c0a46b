"""Books of Time, with the stand-in components as its default."""

import random
from types import MappingProxyType

from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.games.books_of_time import terms
from blindhand.games.books_of_time.components import ComponentSet, inline_set, stand_in
from blindhand.games.books_of_time.dealing import check_enough, deal_table
from blindhand.games.books_of_time.decoding import decode
from blindhand.games.books_of_time.position import FIELD, BooksOfTimePosition, Setup
from blindhand.games.books_of_time.replay import replay
from blindhand.games.books_of_time.trainer import ValueTrainer
from blindhand.games.component_library import ComponentLibrary
from blindhand.games.game import Game, Level
from blindhand.v1 import books_of_time_pb2 as pb
from blindhand.v1 import game_pb2, referee_pb2


class BooksOfTime(Game):
    id = "books-of-time"
    field = FIELD
    player_counts = terms.PLAYER_COUNTS
    move_cap = 10_000
    playouts = MappingProxyType(dict.fromkeys(Level, 400))  # only the expert races its moves
    components_type = pb.BooksOfTimeComponents

    def __init__(self) -> None:
        self._sets = ComponentLibrary("component set", stand_in())

    def describe(self) -> referee_pb2.GameInfo:
        return referee_pb2.GameInfo(
            id=self.id,
            name="Books of Time",
            description="Write pages into three books, use their abilities and meet objectives, "
            "in 15 rounds. The default components are an original stand-in set, not the "
            "publisher's card list.",
            min_players=self.player_counts[0],
            max_players=self.player_counts[-1],
            components=[_describe_set(components) for components in self._sets],
        )

    def deal(self, request: referee_pb2.NewGameRequest, rng: random.Random) -> BooksOfTimePosition:
        setup, players = self._read_setup(request.books_of_time), request.players
        field = "custom_components" if setup.is_inline else "components_name"
        check_enough(setup.components, players, field)
        drawn_seat = rng.randrange(players)  # drawn either way, so that a seed fixes the deal
        start_seat = request.start_seat if request.HasField("start_seat") else drawn_seat
        table = deal_table(setup.components, players, start_seat, request.books_of_time.rules, rng)
        return BooksOfTimePosition(table, setup)

    def decode(
        self, state: game_pb2.GameState, *, lenient_log: bool = False
    ) -> BooksOfTimePosition:
        message = state.books_of_time
        setup = self._read_setup(message)
        table = replay(decode(message, setup.components), setup.components, message.moves_so_far)
        return BooksOfTimePosition(table, setup)

    def load_components(self, components: Message) -> referee_pb2.NamedComponents:
        assert isinstance(components, pb.BooksOfTimeComponents)
        checked = ComponentSet(components)
        self._sets.add(checked)
        if self._sets.find(checked.name, "name").message.weights != components.weights:
            cause = f"{quote(checked.name)} is already loaded, with other weights"
            raise InvalidArgumentError("name", cause)
        return _describe_set(checked)

    def trainer(self, players: int, seed: int, effort: float, components: str = "") -> ValueTrainer:
        fitted_to = self._sets.find(components, "components")
        check_enough(fitted_to, players, "players")
        return ValueTrainer(fitted_to, players, seed, effort)

    def _read_setup(self, message: pb.BooksOfTimeState | pb.BooksOfTimeSetup) -> Setup:
        is_inline = message.HasField("custom_components")
        if not is_inline:
            components = self._sets.find(message.components_name, "components_name")
        elif message.components_name:
            raise InvalidArgumentError("components_name", "give it or custom_components, not both")
        else:
            with within("custom_components"):
                components = inline_set(message.custom_components)
        self._sets.check_digest(components, message.components_digest, "components_digest")
        return Setup(components, is_inline, is_pinned=bool(message.components_digest))


def _describe_set(components: ComponentSet) -> referee_pb2.NamedComponents:
    return referee_pb2.NamedComponents(
        name=components.name, digest=components.digest, books_of_time=components.message
    )
