from blindhand.cards import NOBODY, OWNER, Card, CardGame, Cards, Number, Option, Seat, Zone, move
from blindhand.cards.decks import JACK, french_deck

SAME_COLOUR = {"clubs": "spades", "spades": "clubs", "diamonds": "hearts", "hearts": "diamonds"}


class Euchre(CardGame):
    """Name trumps, and take three of the five tricks with your partner.

    Anyone may order up the suit of the turned card, which the dealer then takes. If all pass,
    anyone may name another suit. The jack of trumps is highest, then the other jack of its colour.
    The makers score 1, or 2 for all five tricks, or 4 for all five alone. Failing loses them 2.
    """

    id, player_counts = "euchre", (4,)
    teams = ((0, 2), (1, 3))
    for_points, match_to, tally = True, 10, "gains"
    cards = french_deck(range(9, 15))

    stick_the_dealer = Option(True, "If all pass twice, the dealer must name trumps.")

    deck = Zone(seen_by=NOBODY, label="kitty")
    turned = Zone(label="upcard")
    hand = Zone(each_seat=True, seen_by=OWNER)
    buried = Zone(each_seat=True, seen_by=OWNER, label="discard")
    trick = Zone(each_seat=True)
    won = Zone(each_seat=True, label="cards won", look="stack")
    phase = Number(of=("bidding", "discarding", "choosing", "playing"), shown=False)
    dealer = Number(of=Seat)
    maker = Number(of=Seat)
    trump = Number(of=cards.suit, label="trumps")
    led = Number(of=cards.suit, shown=False)
    passes = Number(shown=False)
    taken = Number(each_seat=True, label="tricks")

    def start(self) -> None:
        self.dealer, self.phase = (self.turn - 1) % 4, "bidding"
        for seat in self.seats:
            self.deck.deal(5, self.hand[seat])
        self.deck.deal(1, self.turned)

    def moves(self) -> None:
        hand = self.hand[self.turn]
        if self.phase == "playing":
            self.offer(self.play, hand & self.suited(self.led) or hand)
        elif self.phase == "discarding":
            self.offer(self.discard, hand)
        elif self.phase == "choosing":
            self.offer(self.alone)
            self.offer(self.partner)
        else:
            for suit in self.cards.suit:
                if (suit == self.turned.top.suit) == (self.passes < 4):
                    self.offer(self.call, suit)
            if self.passes < 7 or not self.stick_the_dealer:
                self.offer(self.pass_)

    def suited(self, suit: str) -> Cards:
        """The left bower belongs to trumps, and not to the suit printed on it."""
        bower = self.cards.of(suit=SAME_COLOUR[self.trump], rank=JACK)
        return self.cards.of(suit) | bower if suit == self.trump else self.cards.of(suit) - bower

    @move
    def pass_(self) -> None:
        self.passes += 1
        self.pass_turn()
        if self.passes == 8:
            self.end()

    @move("Make {suit} trumps")
    def call(self, suit: str) -> None:
        self.maker, self.trump, self.phase = self.turn, suit, "choosing"
        if self.passes < 4:
            self.turn, self.phase = self.dealer, "discarding"

    @move(secret=True, bare=True)
    def discard(self, card: Card) -> None:
        self.hand[self.dealer].give(card, self.buried[self.dealer])
        self.turned.give_all(self.hand[self.dealer])
        self.turn, self.phase = self.maker, "choosing"

    @move("Go alone")
    def alone(self) -> None:
        self.out[(self.maker + 2) % 4] = True
        self.partner()

    @move("Play with a partner")
    def partner(self) -> None:
        self.turn, self.phase = self.left_of(self.dealer), "playing"

    @move(bare=True)
    def play(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.trick[self.turn])
        self.led = self.led or (self.trump if card in self.suited(self.trump) else card.suit)
        self.pass_turn()
        if self.trick[self.turn]:
            self.take_trick()

    def take_trick(self) -> None:
        trumps = self.trick.cards & self.suited(self.trump)
        bowers = trumps.of(rank=JACK)
        best = bowers.of(self.trump) or bowers or trumps or self.trick.cards.of(self.led)
        winner = self.trick.holder(best.top)
        self.trick.give_all(self.won[winner])
        self.taken[winner] += 1
        self.turn, self.led = winner, None
        if not self.hand[winner]:
            self.end()

    def score(self, seat: int) -> int:
        if self.turn is not None or self.maker is None:
            return 0
        partner = (self.maker + 2) % 4
        tricks = self.taken[self.maker] + self.taken[partner]
        points = (4 if self.out[partner] else 2) if tricks == 5 else 1 if tricks >= 3 else -2
        return points if seat in (self.maker, partner) else -points
