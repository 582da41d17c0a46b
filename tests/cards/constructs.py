"""A game whose deal works out a number with each construct that the reference lists."""

import math
from typing import Literal

from blindhand.cards import (
    NOBODY,
    Card,
    CardGame,
    Cards,
    Number,
    Option,
    Seat,
    Zone,
    french_deck,
    move,
)

WORTH = {"clubs": 1, "diamonds": 2, "hearts": 3, "spades": 5}
BONUS = {2: 20, 3: 30}
PRIMES = [2, 3, 5, 7, 11, 13]
CORNERS = ((0, 1), (2, 3))
PARTS = (
    *("arithmetic", "rounding", "logic", "loops", "lists", "reducers", "keys", "tuples", "sets"),
    *("single cards", "constants", "calls", "seats", "acts"),
)


def fold(numbers: list[int]) -> int:
    total = 0
    for number in numbers:
        total = (total * 31 + number) % 1_000_003
    return total


def triangle(n: int) -> int:
    return n + triangle(n - 1) if n else 0


class Base(CardGame):
    def doubled(self, n: int, times: int = 2) -> int:
        return n * times


class Constructs(Base):
    id, player_counts = "constructs", (2, 3)
    cards = french_deck(range(2, 7), copies=2, jokers=1).having(odd=lambda card: card.rank % 2)

    size = Option(6, "The cards in a hand.", range(4, 9))
    mood = Option("calm", "A word.", ["calm", "wild"])

    stock = Zone(seen_by=NOBODY)
    hand = Zone(each_seat=True)
    row = Zone(ordered=True)
    pile = Zone(each=cards.suit)
    result = Number(each=PARTS)
    suit = Number(of=cards.suit)
    best = Number(of=Card)
    leader = Number(of=Seat)
    flag = Number(of=bool, each_seat=True)

    def start(self) -> None:
        self.stock.give("Joker", self.row)
        for seat in self.seats:
            self.stock.deal(self.size, self.hand[seat])
        self.stock.deal(4, self.row)
        a, b, hand = self.roll(20) - 10, self.roll(), self.hand[0]
        self.result["arithmetic"] = self.arithmetic(a, b)
        self.result["rounding"] = self.rounding(a, b)
        self.result["logic"] = self.logic(a, b)
        self.result["loops"] = self.loops(b, hand)
        self.result["lists"] = self.lists(b, hand)
        self.result["reducers"] = self.reducers(a, hand)
        self.result["keys"] = self.keys(hand)
        self.result["tuples"] = self.tuples(a, b)
        self.result["sets"] = self.sets(b, hand, self.hand[1])
        self.result["single cards"] = self.single_cards(hand)
        self.result["constants"] = self.constants(b, hand[0])
        self.result["calls"] = fold([self.doubled(a), self.doubled(a, times=b), triangle(b)])
        self.result["seats"] = self.seats_and_numbers(b)
        self.result["acts"] = self.acts()

    def doubled(self, n: int, times: int = 2) -> int:
        return super().doubled(n, times) + self.spare

    @property
    def spare(self) -> int:
        return len(self.stock)

    def arithmetic(self, a: int, b: int) -> int:
        whole, rest = divmod(a, b)
        c = d = a - b
        c *= -b
        assert b > 0
        return fold(
            [a // b, a % b, a // -b, a % -b, a**2, -a, abs(a), whole, rest, c, d, b << 2 | 1]
        )

    def rounding(self, a: int, b: int) -> int:
        part = a / b
        whole = [int(part), round(a / 2), math.floor(part), math.ceil(part)]
        return fold(whole) + int(100 * math.sqrt(b)) + int(float(a) * 1.5)

    def logic(self, a: int, b: int) -> int:
        tests = [0 < a <= b, a != b, not a, bool(a), a in (1, 2), b not in PRIMES, a in range(3)]
        chosen = [a or b, a and b, a if a > b else b, max(a, b, 2), min(a, b)]
        return fold([int(it) for it in tests]) + fold(chosen) + (self.mood == "wild")

    def loops(self, b: int, hand: Cards) -> int:
        total = 0
        for place, card in enumerate(hand):
            if card.odd:
                continue
            if card.rank > 5:
                break
            total += place * card.rank
        else:
            total += 100
        while b:
            total, b = total * 2 + b, b - 1
        for card, prime in zip(hand, PRIMES):  # noqa: B905
            total += card.rank * prime
        return total + fold(list(range(9, 0, -2)))

    def lists(self, b: int, hand: Cards) -> int:
        counts, odd = [0] * 7, []
        for card in hand:
            counts[card.rank] += 1
            if card.odd:
                odd.append(card.rank)
        pairs = [one.rank * other.rank for one in hand for other in hand if one < other]
        grid = [[row * column for column in range(3)] for row in range(7)]
        return fold([fold(counts), fold(odd), fold(pairs), counts[-1], grid[b][2], int(b in odd)])

    def reducers(self, a: int, hand: Cards) -> int:
        ranks = [card.rank for card in hand]
        first = next((card.rank for card in hand if card.rank > a), -1)
        highest = max((rank for rank in ranks if rank < a), default=0)
        kinds = len({card.suit for card in hand}) + 10 * len(set(ranks))
        truths = any(rank == a for rank in ranks) + 2 * all(card.odd for card in hand)
        return fold([sum(ranks), min(ranks), max(ranks), first, highest, kinds, truths])

    def keys(self, hand: Cards) -> int:
        rising = sorted(hand, key=lambda card: card.rank)
        falling = sorted(hand, key=lambda card: (card.odd, card.rank), reverse=True)
        ends = [max(hand, key=lambda card: card.odd), min(hand, key=lambda card: -card.rank)]
        places = [WORTH[card.suit] for cards in (rising, falling, ends) for card in cards]
        return fold(places) + fold(sorted([card.rank for card in hand]))

    def tuples(self, a: int, b: int) -> int:
        low, high = min((a, b), (b, a))
        for x, y in CORNERS:
            low += x * y
        return fold([low, high, int((a, b) < (1, 3)), int((a, b) == (b, a))])

    def sets(self, b: int, hand: Cards, other: Cards) -> int:
        made = [
            hand.of("hearts"),
            hand.of(rank=b),
            hand.of(suit="clubs", odd=1),
            hand & other,
            hand | other,
            hand - "spades" - hand[0],
            hand - "2C",
            hand | hand[0],
            hand.of("spades") or other.of("clubs"),
            Cards(card for card in hand if card.odd),
            Cards(),
            self.hand.cards,
            self.cards - other,
        ]
        sizes = [len(cards) + 100 * sum(card.rank for card in cards) for cards in made]
        choices = [sum(card.rank for card in cards) for cards in hand.subsets(2)]
        tests = [hand.of("clubs") <= hand, hand <= other, hand == other, "2C" in hand, not hand]
        return fold(sizes) + fold(choices) + len(hand.subsets()) + fold([int(it) for it in tests])

    def single_cards(self, hand: Cards) -> int:
        top, joker = hand.of("diamonds").top, self.row[0]
        self.best, self.suit = top, hand[-1].suit
        tests = [top is None, top == "6D", hand[0] == hand[1], joker.suit is None, top in hand]
        return fold([int(it) for it in tests]) + self.row.top.rank + self.row[-2].rank

    def constants(self, b: int, card: Card) -> int:
        found = [WORTH[card.suit], BONUS.get(b, 0), PRIMES[b - 1], CORNERS[b % 2][1], len(PRIMES)]
        return fold(found) + sum(len(self.stock.of(suit)) * WORTH[suit] for suit in self.cards.suit)

    def seats_and_numbers(self, b: int) -> int:
        self.out[1], self.flag[b % self.players] = b > 3, True
        self.leader = self.hand.holder("3H")
        known = -1 if self.leader is None else self.leader
        return fold([fold(self.seats_in), self.left_of(0), sum(self.flag), known, self.players])

    def acts(self) -> int:
        for card in self.hand[1].of(odd=1):
            self.hand[1].give(card, self.pile[card.suit])
        self.hand[0].give(self.hand[0].of("hearts"), self.row, under=True)
        self.stock.deal(2, self.row, under=True)
        before = fold([card.rank for card in self.row])
        self.row.shuffle()
        self.row.deal(1, self.hand[1])
        self.hand[0].swap(self.hand[1])
        self.stock.show(self.stock.top, to=1)
        self.stock.show_all()
        self.pile.give_all(self.stock)
        self.stock.deal(1, self.pile["clubs"])
        self.pile.give_all(to=self.row, under=True)
        return fold([before, self.row[0].rank])

    def moves(self) -> None:
        hand = self.hand[self.turn]
        self.offer(self.ask, self.seats_in, hand, range(2))
        self.offer(self.lay, hand.subsets(2))
        self.offer(self.call_out, ["high", "low"], self.cards.suit)

    @move
    def ask(self, target: Seat, card: Card, count: int) -> None:
        self.result["calls"] = fold([target, card.rank, count])
        self.end()

    @move
    def lay(self, cards: Cards) -> None:
        self.hand[self.turn].give(cards, self.row)
        self.end()

    @move
    def call_out(self, level: Literal["high", "low"], suit: str) -> None:
        self.suit, self.flag[0] = suit, level == "high"
        self.end()

    def score(self, seat: int) -> float:
        return len(self.hand[seat]) / 4

    def wins(self, seat: int) -> bool:
        return self.flag[seat]
