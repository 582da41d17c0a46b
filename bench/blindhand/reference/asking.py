"""Quartets and Go Fish in plain Python, written from docs/reference/house-rules.md.

A card is the id that an ask names, so a Go Fish hand may list one several times.
"""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from google.protobuf.json_format import MessageToDict

from blindhand.games.quartets.deck import Deck, standard_deck
from blindhand.v1 import game_pb2, go_fish_pb2, quartets_pb2

Ask = tuple[int, str]  # the target and the card
Wire = quartets_pb2.QuartetsState | go_fish_pb2.GoFishState

_DEFAULTS = {
    "dealAll": False,
    "turnToAsked": False,
    "oneAskPerTurn": False,
    "refillSize": 1,
    "refillEndsTurn": False,
    "askEmptyHands": False,
    "askAnySet": False,
    "endsWhen": "ENDS_WHEN_ALL_LAID",
}


class AskingTwin:
    def __init__(self, table: Wire, sets: Mapping[str, Sequence[str]], **defaults: Any) -> None:
        """`sets` lists every card of the deck, by set."""
        self.sets = sets
        self.set_of = {card: name for name, cards in sets.items() for card in cards}
        self.usual_rules = {**_DEFAULTS, **defaults}
        self.rules = self.usual_rules | MessageToDict(table.rules)
        self.hands = [list(player.hand) for player in table.players]
        self.laid = [list(player.laid) for player in table.players]
        self.deck = list(table.deck)
        self.log: list[tuple[object, ...]] = []  # only what happens from here on
        self.to_move = table.to_move if table.HasField("to_move") else None

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.hands = [hand.copy() for hand in self.hands]
        twin.laid = [laid.copy() for laid in self.laid]
        twin.deck, twin.log = self.deck.copy(), self.log.copy()
        return twin

    def deal(self, deck: Sequence[str], starter: int) -> None:
        """Starts afresh from a shuffled deck, a whole hand at a time."""
        seats = self._seats_from(starter)
        self.hands, self.laid = [[] for _ in seats], [[] for _ in seats]
        self.deck, self.log = list(deck), []
        sizes = [self.rules["handSize"]] * len(seats)
        if self.rules["dealAll"]:
            sizes = [len(deck[turn :: len(seats)]) for turn in range(len(seats))]
        for seat in seats:
            self.hands[seat] = [self.deck.pop(0) for _ in range(sizes.pop(0))]
            last_card = self.hands[seat][-1:]
            while book := self._lay(seat, self.sets):
                if not sizes and last_card == [book] and self.spares_last_book():
                    break
                for _ in range(self.rules["bookSize"] * self.rules["replaceDealtBooks"]):
                    if len(self.deck) > sum(sizes):
                        last_card = [self._draw(seat)]
        self._go_on(starter, seats)

    def spares_last_book(self) -> bool:
        return False

    def legal_moves(self) -> list[Ask]:
        if self.to_move is None:
            return []
        hand = self.hands[self.to_move]
        shown = self._cards_left() if self.rules["askAnySet"] else hand
        sets = {self.set_of[card] for card in shown}
        cards = [card for card, name in self.set_of.items() if name in sets]
        if not self.rules["askHeldCards"]:
            cards = [card for card in cards if card not in hand]
        return [(target, card) for target in self._targets(self.to_move) for card in cards]

    def notation(self, move: Ask) -> str:
        return f"ask {move[0]} {move[1]}"

    def play(self, move: Ask) -> None:
        seat, (target, card) = self.to_move, move
        assert seat is not None
        received = self.hands[target].count(card)
        if self.rules["giveOne"]:
            received = min(received, 1)
        self.log.append(("ask", seat, target, card, received))
        for _ in range(received):
            self.hands[target].remove(card)
            self.hands[seat].append(card)
        goes_again = received > 0 and not self.rules["oneAskPerTurn"]
        if not received and self.deck:
            goes_again = self.rules["catchKeepsTurn"] and self.deck[0] == card
            card = self._draw(seat, caught=goes_again)
        self._lay(seat, [self.set_of[card]])
        following = target if self.rules["turnToAsked"] else self._left_of(seat)
        self._go_on(seat if goes_again else following, [target, seat])

    def scores(self) -> list[int]:
        return [len(laid) for laid in self.laid]

    def winners(self) -> list[int]:
        scores = self.scores() if self.to_move is None else []
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    def _left_of(self, seat: int) -> int:
        return (seat + 1) % len(self.hands)

    def _seats_from(self, first: int) -> list[int]:
        return [(first + step) % len(self.hands) for step in range(len(self.hands))]

    def _targets(self, asker: int) -> list[int]:
        any_hand = self.rules["askEmptyHands"]
        return [s for s, hand in enumerate(self.hands) if s != asker and (hand or any_hand)]

    def _cards_left(self) -> list[str]:
        return [card for cards in (*self.hands, self.deck) for card in cards]

    def _draw(self, seat: int, caught: bool = False) -> str:
        self.log.append(("draw", seat, caught))
        self.hands[seat].append(self.deck.pop(0))
        return self.hands[seat][-1]

    def _lay(self, seat: int, sets: Iterable[str]) -> str | None:
        """Lays the first of these sets of which the hand has a book, and names it."""
        hand, size = self.hands[seat], self.rules["bookSize"]
        for name in sets:
            if sum(map(hand.count, set(self.sets[name]))) >= size:
                for card in self.sets[name][:size]:
                    hand.remove(card)
                self.laid[seat].append(name)
                self.log.append(("lay", seat, name))
                return name
        return None

    def _can_refill(self) -> bool:
        return bool(self.deck and self.rules["refillSize"])

    def _refill(self, seat: int) -> None:
        while not self.hands[seat] and self._can_refill() and not self._is_over():
            self._draw_hand(seat)

    def _draw_hand(self, seat: int) -> None:
        for _ in range(min(self.rules["refillSize"], len(self.deck))):
            self._lay(seat, [self.set_of[self._draw(seat)]])

    def _is_over(self) -> bool:
        ending = self.rules["endsWhen"]
        if ("DECK" in ending and not self.deck) or ("HAND" in ending and not all(self.hands)):
            return True
        return not self._can_refill() and sum(map(bool, self.hands)) < 2

    def _go_on(self, seat: int, may_be_empty: Sequence[int]) -> None:
        for each in may_be_empty if self.rules["refillAtOnce"] else ():
            self._refill(each)
        while not self._is_over():
            if not self.hands[seat] and self._can_refill():
                if self.rules["refillEndsTurn"]:
                    self._draw_hand(seat)
                    seat = self._left_of(seat)
                else:
                    self._refill(seat)
            elif self.hands[seat] and self._targets(seat):
                self.to_move = None if self._is_standoff(seat) else seat
                return
            else:
                seat = self._left_of(seat)
        self.to_move = None

    def _is_standoff(self, seat: int) -> bool:
        """Two seats would take the last set from each other for ever, one card a turn."""
        if self.deck or not (self.rules["oneAskPerTurn"] and self.rules["giveOne"]):
            return False
        if len(self._cards_left()) > self.rules["bookSize"]:
            return False
        self.to_move = seat
        always_hits = all(card in self.hands[target] for target, card in self.legal_moves())
        return always_hits and len(self.hands[seat]) + 1 < self.rules["bookSize"]


class QuartetsTwin(AskingTwin):
    def __init__(self, state: game_pb2.GameState) -> None:
        table = state.quartets
        deck = Deck(table.custom_deck) if table.HasField("custom_deck") else standard_deck()
        super().__init__(
            table,
            {each.id: [card.id for card in each.cards] for each in deck.message.sets},
            handSize=7,
            catchKeepsTurn=False,
            refillAtOnce=True,
            replaceDealtBooks=False,
            askHeldCards=False,
            bookSize=len(deck.message.sets[0].cards),
            giveOne=True,
        )


class GoFishTwin(AskingTwin):
    def __init__(self, state: game_pb2.GameState) -> None:
        table = state.go_fish
        ranks = table.ranks or ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
        super().__init__(
            table,
            {rank: [rank] * 4 for rank in ranks},
            handSize=7 if len(table.players) == 2 else 5,
            catchKeepsTurn=True,
            refillAtOnce=False,
            replaceDealtBooks=True,
            askHeldCards=True,
            bookSize=4,
            giveOne=False,
        )

    def spares_last_book(self) -> bool:
        return self.rules == self.usual_rules
