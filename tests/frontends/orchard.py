"""A designer's prototype, which says nothing of how it should look."""

from blindhand.cards import NOBODY, OWNER, Card, CardGame, Cards, Deck, Number, Seat, Zone, move


class Orchard(CardGame):
    """Sell pairs of a fruit, or give a card away. <b>Most</b> coins wins."""

    id, player_counts = "orchard", (2, 3)
    cards = Deck(
        {"name": name, "season": season, "price": price, "copies": 6}
        for name, season, price in [
            ("Apple (red)", "autumn", 1),
            ("<u>Plum</u>", "summer", 2),
            ("Quince*", "constructor", 3),
        ]
    )

    deck = Zone(seen_by=NOBODY)
    market = Zone()
    hand = Zone(each_seat=True, seen_by=OWNER)
    coins = Number(each_seat=True)

    def start(self) -> None:
        for seat in self.seats:
            self.deck.deal(4, self.hand[seat])

    def moves(self) -> None:
        hand = self.hand[self.turn]
        for card in hand:
            self.offer(self.sell, hand.of(card).subsets(2))
        self.offer(self.give, hand, [seat for seat in self.seats if seat != self.turn])

    @move
    def sell(self, cards: Cards) -> None:
        self.coins[self.turn] += cards.top.price
        self.hand[self.turn].give(cards, self.market)
        self.finish_turn()

    @move("Give {card} to {target}")
    def give(self, card: Card, target: Seat) -> None:
        self.hand[self.turn].give(card, self.hand[target])
        self.finish_turn()

    def finish_turn(self) -> None:
        self.deck.deal(1, self.hand[self.turn])
        self.pass_turn()
        if not self.deck:
            self.end()

    def score(self, seat: int) -> int:
        return self.coins[seat]
