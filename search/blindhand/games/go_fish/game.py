"""Go Fish, as the engine sees it."""

import random
from collections.abc import Sequence
from types import MappingProxyType

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.ai.networks import TABLES_FITTED_TOGETHER
from blindhand.games.asking.ai.self_play import AskingSelfPlay
from blindhand.games.asking.rules import referee
from blindhand.games.asking.rules.house_rules import PLAYER_COUNTS
from blindhand.games.asking.rules.state import Setup
from blindhand.games.asking.wire.codec import check_players, read_state
from blindhand.games.asking.wire.host_rules import Sample, find_host_rules
from blindhand.games.asking.wire.rule_list import list_rules
from blindhand.games.game import Level
from blindhand.games.go_fish.position import GoFishPosition
from blindhand.games.go_fish.setup import default_rules, default_setup, read_setup
from blindhand.games.parts.fitting import FittedGame
from blindhand.games.parts.logs import FoundRules, LogGame
from blindhand.v1 import game_pb2, go_fish_pb2, referee_pb2

_HOUSE_RULES = list_rules(
    go_fish_pb2.GoFishRules.DESCRIPTOR, default_rules, face="rank", set="book", group="rank"
)


class GoFish(FittedGame, LogGame):
    id = "go-fish"
    field = "go_fish"
    player_counts = PLAYER_COUNTS
    tables_fitted_together = TABLES_FITTED_TOGETHER
    move_cap = 2000
    playouts = MappingProxyType(
        {Level.BEGINNER: 1, Level.EASY: 1, Level.MEDIUM: 1, Level.HARD: 1, Level.EXPERT: 1100}
    )

    def describe(self) -> referee_pb2.GameInfo:
        return referee_pb2.GameInfo(
            id=self.id,
            name="Go Fish",
            description="Ask for ranks that you hold, and fish when you miss. Most books wins.",
            min_players=PLAYER_COUNTS[0],
            max_players=PLAYER_COUNTS[-1],
            house_rules=_HOUSE_RULES,
        )

    def deal(self, request: referee_pb2.NewGameRequest, rng: random.Random) -> GoFishPosition:
        setup = read_setup(request.go_fish, request.players)
        ranks = [card // setup.copies for card in range(setup.cards)]
        rng.shuffle(ranks)
        return deal(ranks, request.players, request.start_seat, setup)

    def decode(self, state: game_pb2.GameState, *, lenient_log: bool = False) -> GoFishPosition:
        return GoFishPosition(*read_state(*self._sample(state), lenient_log=lenient_log))

    def find_rules(
        self, states: Sequence[game_pb2.GameState], moves: Sequence[game_pb2.Move]
    ) -> FoundRules | None:
        return find_host_rules(list(map(self._sample, states)), moves, GoFishPosition)

    def _sample(self, state: game_pb2.GameState) -> Sample:
        players = check_players(state.go_fish, PLAYER_COUNTS)
        return Sample(state.go_fish, read_setup(state.go_fish, players))

    def self_play(self, players: Sequence[int], components: str = "") -> AskingSelfPlay:
        if components:
            raise InvalidArgumentError("components", f"{self.id} has only the one deck")
        return AskingSelfPlay({count: default_setup(count) for count in players})


def deal(
    ranks: Sequence[int], players: int, start_seat: int = 0, setup: Setup | None = None
) -> GoFishPosition:
    """Deals a shuffled deck, top first.

    By the default rules, as in OpenSpiel, a book made by the deal's last card is not replaced.
    """
    setup = setup or default_setup(players)
    is_default = setup.rules == default_rules(players)
    return GoFishPosition(referee.dealt(setup, bytes(ranks), players, start_seat, is_default))
