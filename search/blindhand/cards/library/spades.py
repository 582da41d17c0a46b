from blindhand.cards import NOBODY, OWNER, Card, CardGame, Number, Option, Zone, french_deck, move


class Spades(CardGame):
    """With your partner, take at least the tricks that you bid. Spades are always trumps.

    Each player bids once, and partners' bids add up. Follow suit if you can, and lead no spade
    until one has been played. A contract wins or loses 10 for each trick bid, and each trick over
    is a bag worth 1. Ten bags cost 100. A bid of 0 is nil: it wins or loses 100 on its own.
    """

    id, player_counts = "spades", (4,)
    teams = ((0, 2), (1, 3))
    for_points, match_to = True, 500
    cards = french_deck()

    nil_worth = Option(100, "What a bid of nil wins or loses.", [0, 50, 100])
    lead_spades = Option(
        "broken",
        "Spades may be led once one has been played, at any time, or only as one's last suit.",
        ["broken", "always", "last"],
    )

    deck = Zone(seen_by=NOBODY)
    hand = Zone(each_seat=True, seen_by=OWNER)
    trick = Zone(each_seat=True)
    won = Zone(each_seat=True, label="cards won", look="stack")
    trump = Number(of=cards.suit, shown=False)
    led = Number(of=cards.suit, shown=False)
    broken = Number(of=bool, label="spades broken")
    bids_made = Number(shown=False)
    called = Number(each_seat=True, label="bid")
    taken = Number(each_seat=True, label="tricks")

    def start(self) -> None:
        for seat in self.seats:
            self.deck.deal(13, self.hand[seat])
        self.trump = "spades"

    def moves(self) -> None:
        hand = self.hand[self.turn]
        if self.bids_made < 4:
            self.offer(self.bid, range(14 - self.called[partner_of(self.turn)]))
        elif self.led:
            self.offer(self.play, hand.of(self.led) or hand)
        elif self.lead_spades == "always" or (self.lead_spades == "broken" and self.broken):
            self.offer(self.play, hand)
        else:
            self.offer(self.play, hand - self.trump or hand)

    @move
    def bid(self, tricks: int) -> None:
        self.called[self.turn] = tricks
        self.bids_made += 1
        self.pass_turn()

    @move(bare=True)
    def play(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.trick[self.turn])
        self.led = self.led or card.suit
        self.broken |= card.suit == self.trump
        self.pass_turn()
        if self.trick[self.turn]:
            self.take_trick()

    def take_trick(self) -> None:
        trick = self.trick.cards
        winner = self.trick.holder((trick.of(self.trump) or trick.of(self.led)).top)
        self.trick.give_all(self.won[winner])
        self.taken[winner] += 1
        self.turn, self.led = winner, None
        if not self.hand[winner]:
            self.end()

    def score(self, seat: int) -> int:
        if self.turn is not None:
            return 0
        partner = partner_of(seat)
        contract = self.called[seat] + self.called[partner]
        bags = self.taken[seat] + self.taken[partner] - contract
        points = 10 * contract + bags - 100 * (bags // 10) if bags >= 0 else -10 * contract
        for each in (seat, partner):
            if not self.called[each]:
                points += -self.nil_worth if self.taken[each] else self.nil_worth
        return points


def partner_of(seat: int) -> int:
    return (seat + 2) % 4
