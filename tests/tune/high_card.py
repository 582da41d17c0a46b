from blindhand.cards import NOBODY, OWNER, Card, CardGame, Deck, Number, Option, Zone, move


class HighCard(CardGame):
    """Each seat plays one of its cards, and the highest wins."""

    id, player_counts = "high-card", range(2, 4)
    cards = Deck({"id": f"c{rank}", "rank": rank} for rank in range(1, 13))

    hand_size = Option(3, "Each seat is dealt this many cards.", choices=range(2, 5))

    deck = Zone(seen_by=NOBODY)
    hand = Zone(each_seat=True, seen_by=OWNER)
    played = Zone(each_seat=True)
    plays = Number()

    def start(self):
        for seat in self.seats:
            self.deck.deal(self.hand_size, self.hand[seat])

    def moves(self):
        self.offer(self.play, self.hand[self.turn])

    @move("Play {card}")
    def play(self, card: Card):
        self.hand[self.turn].give(card, self.played[self.turn])
        self.plays += 1
        self.pass_turn()
        if self.plays == self.players:
            self.end()

    def score(self, seat):
        return sum(card.rank for card in self.played[seat])
