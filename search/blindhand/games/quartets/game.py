"""Quartets, with the QUARTETnary deck as its default."""

import random
from itertools import islice
from types import MappingProxyType

from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.codec import check_players, read_state
from blindhand.games.asking.state import State
from blindhand.games.component_library import ComponentLibrary
from blindhand.games.game import Game, Level
from blindhand.games.quartets import referee
from blindhand.games.quartets.deck import Deck, standard_deck
from blindhand.games.quartets.position import QuartetsPosition
from blindhand.games.quartets.setup import read_setup
from blindhand.games.training import Trainer
from blindhand.v1 import game_pb2, quartets_pb2, referee_pb2

PLAYER_COUNTS = range(2, 9)


class Quartets(Game):
    id = "quartetnary"
    field = "quartets"
    player_counts = PLAYER_COUNTS
    move_cap = 5000
    playouts = MappingProxyType(dict(zip(Level, (16, 16, 32, 100, 4000), strict=True)))
    components_type = quartets_pb2.QuartetsDeck

    def __init__(self) -> None:
        self._decks = ComponentLibrary("deck", standard_deck())

    def describe(self) -> referee_pb2.GameInfo:
        return referee_pb2.GameInfo(
            id=self.id,
            name="QUARTETnary",
            description="Quartets on the geological time scale: ask for cards, and collect the "
            "most sets of four. Also plays any deck of 2 to 16 sets.",
            min_players=PLAYER_COUNTS[0],
            max_players=PLAYER_COUNTS[-1],
            components=[_describe_deck(deck) for deck in self._decks],
        )

    def deal(self, request: referee_pb2.NewGameRequest, rng: random.Random) -> QuartetsPosition:
        setup = read_setup(request.quartets, self._decks)
        cards = setup.cards
        sizes = setup.dealt_sizes(request.players, request.start_seat)
        if sum(sizes) > cards:
            cause = f"{cards} cards do not deal {request.players} hands of {sizes[0]}"
            raise InvalidArgumentError("rules.hand_size", f"{cause}; choose a smaller size")
        shuffled = iter(rng.sample(range(cards), cards))
        dealt = State(
            setup=setup,
            hands=tuple(bytes(sorted(islice(shuffled, size))) for size in sizes),
            hand_sizes=tuple(sizes),
            laid=(b"",) * request.players,
            deck=bytes(shuffled),
            deck_size=cards - sum(sizes),
            to_move=request.start_seat,
            log=b"",
        )
        return QuartetsPosition(referee.opened(dealt))

    def decode(self, state: game_pb2.GameState, *, lenient_log: bool = False) -> QuartetsPosition:
        setup = read_setup(state.quartets, self._decks)
        check_players(state.quartets, PLAYER_COUNTS)
        return QuartetsPosition(*read_state(state.quartets, setup, lenient_log=lenient_log))

    def load_components(self, components: Message) -> referee_pb2.NamedComponents:
        assert isinstance(components, quartets_pb2.QuartetsDeck)
        deck = Deck(components)
        self._decks.add(deck)
        return _describe_deck(deck)

    def trainer(self, players: int, seed: int, effort: float, components: str = "") -> Trainer:
        from blindhand.games.quartets.trainer import QuartetsTrainer  # numpy is slow to import

        return QuartetsTrainer(players, seed, effort)


def _describe_deck(deck: Deck) -> referee_pb2.NamedComponents:
    return referee_pb2.NamedComponents(name=deck.name, digest=deck.digest, quartets=deck.message)
