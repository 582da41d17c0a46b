"""Go Fish in plain Python, as the rules read."""

import copy
from typing import Self

from blindhand.v1 import game_pb2

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")

Ask = tuple[int, str]


class GoFishTwin:
    def __init__(self, state: game_pb2.GameState) -> None:
        table = state.go_fish
        self.hands = [list(player.hand) for player in table.players]
        self.books = [len(player.laid) for player in table.players]
        self.deck = list(table.deck)
        self.to_move = table.to_move if table.HasField("to_move") else None

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.hands = [hand.copy() for hand in self.hands]
        twin.books = self.books.copy()
        twin.deck = self.deck.copy()
        return twin

    def legal_moves(self) -> list[Ask]:
        if self.to_move is None:
            return []
        ranks = [rank for rank in RANKS if rank in self.hands[self.to_move]]
        targets = [seat for seat, hand in enumerate(self.hands) if hand and seat != self.to_move]
        return [(target, rank) for target in targets for rank in ranks]

    def notation(self, move: Ask) -> str:
        return f"ask {move[0]} {move[1]}"

    def play(self, move: Ask) -> None:
        seat, (target, rank) = self.to_move, move
        assert seat is not None
        if received := self.hands[target].count(rank):
            self.hands[target] = [card for card in self.hands[target] if card != rank]
            self._take(seat, rank, received)
        elif not self.deck or self._draw(seat) != rank:
            seat = self._left_of(seat)
        self._give_turn(seat)

    def scores(self) -> list[int]:
        return self.books.copy()

    def winners(self) -> list[int]:
        if self.to_move is not None:
            return []
        return [seat for seat, books in enumerate(self.books) if books == max(self.books)]

    def _left_of(self, seat: int) -> int:
        return (seat + 1) % len(self.hands)

    def _take(self, seat: int, rank: str, count: int) -> None:
        self.hands[seat] += [rank] * count
        if self.hands[seat].count(rank) == 4:
            self.hands[seat] = [card for card in self.hands[seat] if card != rank]
            self.books[seat] += 1

    def _draw(self, seat: int) -> str:
        rank = self.deck.pop(0)
        self._take(seat, rank, 1)
        return rank

    def _give_turn(self, seat: int) -> None:
        """An empty hand draws one card. A seat that still cannot ask is passed over."""
        while self.deck or any(self.hands):
            if not self.hands[seat] and self.deck:
                self._draw(seat)
            self.to_move = seat
            if self.legal_moves():
                return
            seat = self._left_of(seat)
        self.to_move = None
