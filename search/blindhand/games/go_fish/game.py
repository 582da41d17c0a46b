"""Go Fish, as the engine sees it."""

import random
from collections.abc import Sequence
from types import MappingProxyType

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.asking.codec import check_players, read_state
from blindhand.games.asking.log import Event, draw_event, lay_event, packed
from blindhand.games.asking.state import State
from blindhand.games.game import Game, Level
from blindhand.games.go_fish import weights
from blindhand.games.go_fish.position import GoFishPosition
from blindhand.games.go_fish.ranks import BOOK, CARDS, PLAYER_COUNTS, dealt_size, setup_for
from blindhand.games.training import Trainer
from blindhand.v1 import game_pb2, referee_pb2


class GoFish(Game):
    id = "go-fish"
    field = "go_fish"
    player_counts = PLAYER_COUNTS
    move_cap = 2000
    playouts = MappingProxyType(
        {Level.BEGINNER: 1, Level.EASY: 1, Level.MEDIUM: 1, Level.HARD: 1, Level.EXPERT: 4000}
    )

    def describe(self) -> referee_pb2.GameInfo:
        return referee_pb2.GameInfo(
            id=self.id,
            name="Go Fish",
            description="Ask for ranks that you hold, and fish when you miss. Most books wins.",
            min_players=PLAYER_COUNTS[0],
            max_players=PLAYER_COUNTS[-1],
        )

    def deal(self, request: referee_pb2.NewGameRequest, rng: random.Random) -> GoFishPosition:
        cards = [card // BOOK for card in range(CARDS)]
        rng.shuffle(cards)
        return deal(cards, request.players, request.start_seat)

    def decode(self, state: game_pb2.GameState, *, lenient_log: bool = False) -> GoFishPosition:
        setup = setup_for(check_players(state.go_fish, PLAYER_COUNTS))
        return GoFishPosition(*read_state(state.go_fish, setup, lenient_log=lenient_log))

    def trainer(self, players: int, seed: int, effort: float, components: str = "") -> Trainer:
        if components:
            raise InvalidArgumentError("components", f"{self.id} has only the one deck")
        return weights.trainer(players, seed, effort)


def deal(cards: Sequence[int], players: int, start_seat: int = 0) -> GoFishPosition:
    """Deals 52 ranks, top first, a whole hand at a time.

    A book is laid and replaced, unless the very last card of the deal is what completes it.
    """
    deck, size = list(cards), dealt_size(players)
    hands: list[list[int]] = [[] for _ in range(players)]
    laid: list[list[int]] = [[] for _ in range(players)]
    log: list[Event] = []
    for turn in range(players):
        seat = (start_seat + turn) % players
        hand = hands[seat] = [deck.pop(0) for _ in range(size)]
        while (book := _first_book(hand)) is not None:
            is_last_card = turn == players - 1 and hand[-1] == book
            hand[:] = [rank for rank in hand if rank != book]
            laid[seat].append(book)
            log.append(lay_event(seat, book, BOOK))
            if not is_last_card:
                hand += [deck.pop(0) for _ in range(BOOK)]
                log += [draw_event(seat)] * BOOK
    state = State(
        setup=setup_for(players),
        hands=tuple(bytes(sorted(hand)) for hand in hands),
        hand_sizes=tuple(map(len, hands)),
        laid=tuple(bytes(sorted(ranks)) for ranks in laid),
        deck=bytes(deck),
        deck_size=len(deck),
        to_move=start_seat,
        log=packed(log),
    )
    return GoFishPosition(state)


def _first_book(hand: list[int]) -> int | None:
    return next((rank for rank in hand if hand.count(rank) == BOOK), None)
