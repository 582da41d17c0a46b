"""Books of Time, with the stand-in components as its default."""

import random
from collections.abc import Sequence
from types import MappingProxyType

from google.protobuf.struct_pb2 import Value

from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.games.books_of_time.ai.self_play import BooksOfTimeSelfPlay
from blindhand.games.books_of_time.ai.weights import value_of
from blindhand.games.books_of_time.components import terms
from blindhand.games.books_of_time.components.component_set import (
    ComponentSet,
    inline_set,
    stand_in,
)
from blindhand.games.books_of_time.position import FIELD, BooksOfTimePosition, Naming
from blindhand.games.books_of_time.rules.dealing import check_enough, deal_state, most_players
from blindhand.games.books_of_time.rules.world import MAX_PLAYERS
from blindhand.games.books_of_time.wire.decoding import decode
from blindhand.games.books_of_time.wire.replay import replay
from blindhand.games.component_library import ComponentLibrary
from blindhand.games.game import Level
from blindhand.games.parts.components import ComponentGame
from blindhand.games.parts.fitting import FittedGame
from blindhand.v1 import books_of_time_pb2 as pb
from blindhand.v1 import game_pb2, house_rules_pb2, referee_pb2

_HOUSE_RULES = (
    house_rules_pb2.HouseRule(
        name="playLastSpread",
        label="Play the last spread",
        meaning="The spread after the last leaf is played before a book closes or the game ends, "
        "which makes 16 rounds.",
        default_value=Value(bool_value=False),
    ),
    house_rules_pb2.HouseRule(
        name="rotateStartPlayer",
        label="Rotate the start player",
        meaning="The first seat of a round moves one to the left each round.",
        default_value=Value(bool_value=False),
    ),
)


class BooksOfTime(ComponentGame, FittedGame):
    id = "books-of-time"
    field = FIELD
    player_counts = range(terms.MIN_PLAYERS, MAX_PLAYERS + 1)
    move_cap = 10_000
    playouts = MappingProxyType(dict.fromkeys(Level, 320))  # only the expert races its moves
    components_type = pb.BooksOfTimeComponents
    tables_fitted_together = (player_counts,)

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
            house_rules=_HOUSE_RULES,
        )

    def deal(self, request: referee_pb2.NewGameRequest, rng: random.Random) -> BooksOfTimePosition:
        setup, players = request.books_of_time, request.players
        components, naming = self._read_components(setup)
        check_enough(
            components, players, "custom_components" if naming.is_inline else "components_name"
        )
        drawn_seat = rng.randrange(players)  # drawn either way, so that a seed fixes the deal
        start_seat = request.start_seat if request.HasField("start_seat") else drawn_seat
        state = deal_state(components, players, start_seat, setup.rules, rng)
        return BooksOfTimePosition(state, naming)

    def decode(
        self, state: game_pb2.GameState, *, lenient_log: bool = False
    ) -> BooksOfTimePosition:
        message = state.books_of_time
        components, naming = self._read_components(message)
        return BooksOfTimePosition(
            replay(decode(message, components), message.moves_so_far), naming
        )

    def load_components(self, components: pb.BooksOfTimeComponents) -> referee_pb2.NamedComponents:
        checked = ComponentSet(components)
        value_of(checked)  # checks its weights
        self._sets.add(checked)
        if self._sets.find(checked.name, "name").message.weights != components.weights:
            cause = f"{quote(checked.name)} is already loaded, with other weights"
            raise InvalidArgumentError("name", cause)
        return _describe_set(checked)

    def most_players(self, components: str = "") -> int:
        return min(super().most_players(), most_players(self._sets.find(components, "components")))

    def self_play(self, players: Sequence[int], components: str = "") -> BooksOfTimeSelfPlay:
        fitted_to = self._sets.find(components, "components")
        check_enough(fitted_to, max(players), "players")
        return BooksOfTimeSelfPlay(fitted_to, players)

    def _read_components(
        self, message: pb.BooksOfTimeState | pb.BooksOfTimeSetup
    ) -> tuple[ComponentSet, Naming]:
        is_inline = message.HasField("custom_components")
        if not is_inline:
            name, pinned = message.components_name, message.components_digest
            components = self._sets.choose(
                name,
                pinned,
                "components_name",
                lambda each: isinstance(message, pb.BooksOfTimeState) and decode(message, each),
            )
        elif message.components_name:
            raise InvalidArgumentError("components_name", "give it or custom_components, not both")
        else:
            with within("custom_components"):
                components = inline_set(message.custom_components)
                value_of(components)  # checks its weights
        self._sets.check_digest(components, message.components_digest, "components_digest")
        return components, Naming(is_inline, is_pinned=bool(message.components_digest))


def _describe_set(components: ComponentSet) -> referee_pb2.NamedComponents:
    return referee_pb2.NamedComponents(
        name=components.name, digest=components.digest, books_of_time=components.message
    )
