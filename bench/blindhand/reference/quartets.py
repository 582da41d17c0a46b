"""Quartets in plain Python, written from the rulings in docs/reference/quartetnary.md."""

import copy
from typing import Self

from blindhand.games.quartets.deck import Deck, standard_deck
from blindhand.v1 import game_pb2

Ask = tuple[int, str]  # the target and the card


class QuartetsTwin:
    def __init__(self, state: game_pb2.GameState) -> None:
        table = state.quartets
        deck = Deck(table.custom_deck) if table.HasField("custom_deck") else standard_deck()
        self.sets = {each.id: {card.id for card in each.cards} for each in deck.message.sets}
        self.set_of = {card: name for name, cards in self.sets.items() for card in cards}
        self.turn_to_asked = table.rules.turn_to_asked
        self.hands = [set(player.hand) for player in table.players]
        self.laid = [list(player.laid) for player in table.players]
        self.deck = list(table.deck)
        self.log: list[tuple[object, ...]] = []  # only what happens from here on
        self.to_move: int | None = table.to_move

        # Nothing happens here unless the cards have only just been dealt.
        for seat in self._seats_from(table.to_move):
            for name in self.sets:
                self._lay_if_full(seat, name)
        for seat in self._seats_from(table.to_move):
            self._draw_if_empty(seat)
        self._give_turn(table.to_move)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.hands = [set(hand) for hand in self.hands]
        twin.laid = [list(laid) for laid in self.laid]
        twin.deck = list(self.deck)
        twin.log = list(self.log)
        return twin

    def legal_moves(self) -> list[Ask]:
        if self.to_move is None:
            return []
        hand = self.hands[self.to_move]
        cards = sorted(set().union(*(self.sets[self.set_of[card]] for card in hand)) - hand)
        targets = [seat for seat, other in enumerate(self.hands) if other and seat != self.to_move]
        return [(target, card) for target in targets for card in cards]

    def notation(self, move: Ask) -> str:
        return f"ask {move[0]} {move[1]}"

    def play(self, move: Ask) -> None:
        asker, (target, card) = self.to_move, move
        assert asker is not None
        hit = card in self.hands[target]
        self.log.append(("ask", asker, target, card, hit))
        if hit:
            self.hands[target].remove(card)
            self._take(asker, card)
            self._draw_if_empty(target)
            self._draw_if_empty(asker)
            self._give_turn(asker)
        else:
            self._draw(asker)
            self._draw_if_empty(asker)
            self._give_turn(target if self.turn_to_asked else asker + 1)

    def scores(self) -> list[int]:
        return [len(laid) for laid in self.laid]

    def winners(self) -> list[int]:
        scores = self.scores()
        is_over = sum(scores) == len(self.sets)
        return [seat for seat, score in enumerate(scores) if is_over and score == max(scores)]

    def _seats_from(self, first: int) -> list[int]:
        return [(first + step) % len(self.hands) for step in range(len(self.hands))]

    def _give_turn(self, seat: int) -> None:
        self.to_move = next((each for each in self._seats_from(seat) if self.hands[each]), None)

    def _take(self, seat: int, card: str) -> None:
        self.hands[seat].add(card)
        self._lay_if_full(seat, self.set_of[card])

    def _lay_if_full(self, seat: int, name: str) -> None:
        if self.sets[name] <= self.hands[seat]:
            self.hands[seat] -= self.sets[name]
            self.laid[seat].append(name)
            self.log.append(("lay", seat, name))

    def _draw(self, seat: int) -> None:
        if self.deck:
            self.log.append(("draw", seat))
            self._take(seat, self.deck.pop(0))

    def _draw_if_empty(self, seat: int) -> None:
        if not self.hands[seat]:
            self._draw(seat)
