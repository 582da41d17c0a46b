"""A checked game of Go Fish, with all, some or none of its secrets."""

from dataclasses import dataclass, replace
from typing import Self

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.game import Level, Position
from blindhand.games.go_fish import rules
from blindhand.games.go_fish.belief import GoFishBelief
from blindhand.games.go_fish.events import (
    NO_CARDS,
    RANKS,
    Ask,
    Draw,
    Event,
    Hand,
    Lay,
    ask_move,
    list_ranks,
    plural,
    split_move,
    write_event,
)
from blindhand.games.go_fish.reading import Reader
from blindhand.games.state_fields import read_ask
from blindhand.v1 import game_pb2, go_fish_pb2


@dataclass(frozen=True)
class GoFishPosition(Position):
    """A secret that is not known is None."""

    hands: tuple[Hand | None, ...]
    deck: tuple[int, ...] | None
    sizes: tuple[int, ...]
    """Of each hand and then the deck."""

    laid: tuple[tuple[int, ...], ...]
    mover: int | None
    log: tuple[Event, ...]
    viewer: int | None = None
    """Whose view this is, if it is a seat's."""

    warnings: tuple[str, ...] = ()

    @property
    def players(self) -> int:
        return len(self.hands)

    @property
    def to_move(self) -> int | None:
        return self.mover

    def scores(self) -> list[int]:
        return [len(ranks) for ranks in self.laid]

    def encode(self) -> game_pb2.GameState:
        players = [
            go_fish_pb2.GoFishPlayer(
                hand=[RANKS.ids[rank] for rank in list_ranks(hand or ())],
                hand_size=size,
                laid=[RANKS.ids[rank] for rank in laid],
            )
            for hand, size, laid in zip(self.hands, self.sizes, self.laid, strict=False)
        ]
        state = go_fish_pb2.GoFishState(
            players=players,
            to_move=self.mover,
            deck_size=self.sizes[-1],
            deck=[RANKS.ids[rank] for rank in self.deck or ()],
            log=map(write_event, self.log),
        )
        return game_pb2.GameState(go_fish=state)

    def view(self, seat: int | None) -> Self:
        hands: list[Hand | None] = [None] * self.players
        if seat is not None:
            hands[seat] = self.hand(seat)
        return replace(self, hands=tuple(hands), deck=None, viewer=seat)

    def hand(self, seat: int, why_needed: str = "this seat must see it") -> Hand:
        if (hand := self.hands[seat]) is not None:
            return hand
        if not self.sizes[seat]:
            return NO_CARDS
        raise InvalidArgumentError(f"players[{seat}].hand", f"hidden, but {why_needed}")

    def reader(self) -> Reader:
        hands = {seat: hand for seat, hand in enumerate(self.hands) if hand is not None}
        return Reader(self.log, self.sizes, self.laid, self.mover, hands)

    def check_full(self) -> None:
        for seat in range(self.players):
            self.hand(seat, "the referee needs every hand")
        if self.deck is None and self.sizes[-1]:
            raise InvalidArgumentError("deck", "the referee needs the deck's cards, top first")
        self.reader().read(0)

    def legal_moves(self) -> list[int]:
        if self.mover is None:
            return []
        ranks = [rank for rank, count in enumerate(self.hand(self.mover)) if count]
        targets = [seat for seat in range(self.players) if self.sizes[seat] and seat != self.mover]
        return [ask_move(target, rank) for target in targets for rank in ranks]

    def after(self, move: int) -> Self:
        seat, deck = self.mover, self.deck or ()
        assert seat is not None
        target, rank = split_move(move)
        hands, mover, (received, fished, caught, book, refilled) = rules.play(
            [self.hand(each) for each in range(self.players)], deck, seat, target, rank
        )
        events: list[Event] = [Ask(seat, target, rank, received)]
        laid = list(self.laid)
        if fished:
            events.append(Draw(seat, caught))
        if book is not None:
            events.append(Lay(seat, book))
            laid[seat] = tuple(sorted((*laid[seat], book)))
        events += [Draw(each, False) for each in refilled]
        deck = deck[fished + len(refilled) :]
        sizes = (*map(sum, hands), len(deck))
        return type(self)(tuple(hands), deck, sizes, tuple(laid), mover, (*self.log, *events))

    def write_move(self, move: int) -> game_pb2.Move:
        target, rank = split_move(move)
        return game_pb2.Move(
            notation=f"ask {target} {RANKS.ids[rank]}",
            label=f"Ask seat {target} for {plural(rank)}",
            go_fish=go_fish_pb2.GoFishMove(target=target, rank=RANKS.ids[rank]),
        )

    def read_move(self, move: game_pb2.Move) -> int:
        target, rank = read_ask(move, "go_fish", "rank", RANKS, self.players)
        if objection := self._objection(target, rank):
            raise InvalidArgumentError("", objection)
        return ask_move(target, rank)

    def _objection(self, target: int, rank: int) -> str:
        if self.mover is None:
            return "the game is over"
        if target == self.mover:
            return f"seat {target} cannot ask itself"
        if not self.sizes[target]:
            return f"seat {target} has no cards"
        if not self.hand(self.mover)[rank]:
            return f"seat {self.mover} holds no {plural(rank)}, so cannot ask for them"
        return ""

    def believe(self, level: Level = Level.EXPERT, *, lenient_log: bool = False) -> GoFishBelief:
        if self.viewer is None:
            raise ValueError("only a seat's view has a belief")
        return GoFishBelief(self, level, lenient_log)
