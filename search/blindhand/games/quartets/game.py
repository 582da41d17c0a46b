"""Quartets, with the QUARTETnary deck as its default."""

import random
from collections.abc import Sequence
from types import MappingProxyType

from google.protobuf.message import Message

from blindhand.core.spreadsheets import is_spreadsheet, read_rows
from blindhand.games.asking.ai.networks import TABLES_FITTED_TOGETHER
from blindhand.games.asking.ai.self_play import AskingSelfPlay
from blindhand.games.asking.rules import referee
from blindhand.games.asking.rules.house_rules import PLAYER_COUNTS
from blindhand.games.asking.rules.state import Setup
from blindhand.games.asking.wire.codec import check_players, read_state
from blindhand.games.asking.wire.host_rules import Sample, find_host_rules
from blindhand.games.asking.wire.listing import Listing
from blindhand.games.asking.wire.rule_list import list_rules
from blindhand.games.component_library import ComponentLibrary
from blindhand.games.game import Level
from blindhand.games.parts.components import ComponentGame
from blindhand.games.parts.fitting import FittedGame
from blindhand.games.parts.logs import FoundRules, LogGame
from blindhand.games.quartets.deck import Deck, standard_deck
from blindhand.games.quartets.deck_rows import deck_in
from blindhand.games.quartets.position import QuartetsPosition
from blindhand.games.quartets.setup import default_rules, read_setup
from blindhand.v1 import game_pb2, quartets_pb2, referee_pb2

_HOUSE_RULES = list_rules(
    quartets_pb2.QuartetsRules.DESCRIPTOR,
    lambda players: default_rules(4),
    face="card",
    set="set",
    group="set",
)


class Quartets(ComponentGame, FittedGame, LogGame):
    id = "quartetnary"
    field = "quartets"
    player_counts = PLAYER_COUNTS
    tables_fitted_together = TABLES_FITTED_TOGETHER
    move_cap = 5000
    playouts = MappingProxyType(dict(zip(Level, (1, 1, 1, 1, 900), strict=True)))
    components_type = quartets_pb2.QuartetsDeck

    def __init__(self) -> None:
        self._decks = ComponentLibrary("deck", standard_deck())

    def describe(self) -> referee_pb2.GameInfo:
        return referee_pb2.GameInfo(
            id=self.id,
            name="QUARTETnary",
            description="Quartets on the geological time scale: ask for cards, and collect the "
            "most sets of four. Also plays any deck of up to 64 cards in sets of 2 to 8.",
            min_players=PLAYER_COUNTS[0],
            max_players=PLAYER_COUNTS[-1],
            components=[_describe_deck(deck) for deck in self._decks],
            house_rules=_HOUSE_RULES,
        )

    def deal(self, request: referee_pb2.NewGameRequest, rng: random.Random) -> QuartetsPosition:
        setup = read_setup(request.quartets, self._decks)
        cards, players, starter = setup.cards, request.players, request.start_seat
        # A seed gives each seat the same cards, whoever starts; the rules deal from the starter.
        shuffled = bytes(rng.sample(range(cards), cards))
        sizes = setup.dealt_sizes(players, starter)
        cut, end = sum(sizes[:starter]), sum(sizes)
        deck = shuffled[cut:end] + shuffled[:cut] + shuffled[end:]
        return QuartetsPosition(referee.dealt(setup, deck, players, starter))

    def decode(self, state: game_pb2.GameState, *, lenient_log: bool = False) -> QuartetsPosition:
        return QuartetsPosition(
            *read_state(*self._sample(state, lenient_log), lenient_log=lenient_log)
        )

    def find_rules(
        self, states: Sequence[game_pb2.GameState], moves: Sequence[game_pb2.Move]
    ) -> FoundRules | None:
        return find_host_rules(list(map(self._sample, states)), moves, QuartetsPosition)

    def _sample(self, state: game_pb2.GameState, lenient_log: bool = False) -> Sample:
        def check_fit(setup: Setup) -> None:
            listing = Listing(state.quartets, setup, lenient_log=lenient_log)
            if not (lenient_log or listing.lacks_sizes):
                listing.counted(setup)

        check_players(state.quartets, PLAYER_COUNTS)
        return Sample(state.quartets, read_setup(state.quartets, self._decks, check_fit))

    def read_components(self, document: bytes, name: str = "") -> Message:
        if is_spreadsheet(document, "sets"):
            return deck_in(read_rows(document), name or "own")
        return super().read_components(document)

    def load_components(self, components: quartets_pb2.QuartetsDeck) -> referee_pb2.NamedComponents:
        deck = Deck(components)
        self._decks.add(deck)
        return _describe_deck(deck)

    def self_play(self, players: Sequence[int], components: str = "") -> AskingSelfPlay:
        name = components or self._decks.default.name
        setup = read_setup(quartets_pb2.QuartetsSetup(deck_name=name), self._decks)
        return AskingSelfPlay(dict.fromkeys(players, setup))


def _describe_deck(deck: Deck) -> referee_pb2.NamedComponents:
    return referee_pb2.NamedComponents(name=deck.name, digest=deck.digest, quartets=deck.message)
