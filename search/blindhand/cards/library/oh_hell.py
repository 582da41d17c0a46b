from blindhand.cards import NOBODY, OWNER, Card, CardGame, Number, Option, Seat, Zone, move
from blindhand.cards.decks import french_deck


class OhHell(CardGame):
    """Say how many tricks you will take, and take exactly that many.

    The card turned up after the deal names trumps. Each player bids, and the dealer, who bids last,
    may not make the bids add up to the number of tricks. Follow suit if you can. The highest trump
    takes the trick, or else the highest card of the suit led. Each trick scores a point, and an
    exact bid 10 more.
    """

    id, player_counts, usual_players = "oh-hell", range(3, 8), 4
    for_points, match_to = True, 100
    cards = french_deck()

    tricks = Option(10, "The cards in a hand, or as many as the deck has enough for.", range(1, 18))
    hook = Option(True, "The dealer may not make the bids add up to the number of tricks.")
    scoring = Option(
        "tricks",
        "What a missed bid scores: its tricks, nothing, or a penalty for each trick off.",
        ["tricks", "nothing", "penalty"],
    )

    deck = Zone(seen_by=NOBODY)
    turned = Zone(label="upcard")
    hand = Zone(each_seat=True, seen_by=OWNER)
    trick = Zone(each_seat=True)
    won = Zone(each_seat=True, label="cards won", look="stack")
    dealer = Number(of=Seat)
    trump = Number(of=cards.suit, label="trumps")
    led = Number(of=cards.suit, shown=False)
    bids_made = Number(shown=False)
    called = Number(each_seat=True, label="bid")
    taken = Number(each_seat=True, label="tricks")

    def start(self) -> None:
        self.dealer = (self.turn - 1) % self.players
        for seat in self.seats:
            self.deck.deal(min(self.tricks, 51 // self.players), self.hand[seat])
        self.deck.deal(1, self.turned)
        self.trump = self.turned.top.suit

    def moves(self) -> None:
        hand = self.hand[self.turn]
        if self.bids_made == self.players:
            self.offer(self.play, hand.of(self.led) or hand)
            return
        is_hooked = self.hook and self.turn == self.dealer
        barred = len(hand) - sum(self.called) if is_hooked else -1
        for tricks in range(len(hand) + 1):
            if tricks != barred:
                self.offer(self.bid, tricks)

    @move
    def bid(self, tricks: int) -> None:
        self.called[self.turn] = tricks
        self.bids_made += 1
        self.pass_turn()

    @move(bare=True)
    def play(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.trick[self.turn])
        self.led = self.led or card.suit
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
        taken, missed = self.taken[seat], abs(self.taken[seat] - self.called[seat])
        if not missed and self.turn is None:
            return taken + 10
        if self.scoring == "penalty":
            return -missed
        return taken if self.scoring == "tricks" else 0
