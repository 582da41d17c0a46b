from blindhand.cards import (
    NOBODY,
    OWNER,
    TOP_ONLY,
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

DECK = french_deck(range(1, 14)).having(points=lambda card: min(card.rank, 10))
SETS = [
    cards for rank in DECK.rank for size in (3, 4) for cards in DECK.of(rank=rank).subsets(size)
]
RUNS = [  # a longer run is two of these
    Cards(card for card in DECK.of(suit) if low <= card.rank < low + size)
    for suit in DECK.suit
    for size in (3, 4, 5)
    for low in range(1, 15 - size)
]
MELDS = SETS + RUNS
MELDS_TOPPED_BY = {card: [meld for meld in MELDS if meld.top == card] for card in DECK}
PHASES = ("opening", "drawing", "discarding", "wall", "knocking", "laying off", "answering")


class GinRummy(CardGame):
    """Gather sets and runs, and knock when the rest of your hand, its deadwood, counts 10 or less.

    Draw from the stock or take the top discard, and then discard. After a knock both players meld,
    and the other may lay cards off on the knocker's melds, unless the knocker has gin: no deadwood.
    The lower deadwood wins the difference, with 25 more for gin or for undercutting the knocker.
    With two cards left in the stock, the hand is a draw.
    """

    id, player_counts = "gin-rummy", (2,)
    for_points, match_to, tally = True, 100, "gains"
    cards = DECK

    knock_card = Option(10, "The most deadwood with which one may knock.", range(11))
    oklahoma = Option(False, "The first upcard sets the most deadwood; an ace asks for gin.")
    gin_bonus = Option(25, "What gin scores besides.", range(51))
    undercut_bonus = Option(25, "What undercutting the knocker scores besides.", range(51))

    stock = Zone(seen_by=NOBODY)
    pile = Zone(seen_by=TOP_ONLY, ordered=True, label="discard pile")
    hand = Zone(each_seat=True, seen_by=OWNER)
    melded = Zone(each_seat=True, ordered=True, label="melds")
    laid_off = Zone(label="cards laid off")
    phase = Number(of=PHASES, shown=False)
    limit = Number(label="knock at")
    knocker = Number(of=Seat)
    meld_size = Number(each=("first", "second", "third"), shown=False)
    passes = Number(shown=False)
    taken = Number(of=Card, shown=False)  # the upcard as this turn began
    returns = Number(shown=False)  # of the upcard straight to the pile, in a row
    takes = Number(shown=False)

    def start(self) -> None:
        for seat in self.seats:
            self.stock.deal(10, self.hand[seat])
        self.stock.deal(1, self.pile)
        self.phase, self.limit = "opening", self.knock_card
        if self.oklahoma:
            self.limit = 0 if self.pile.top.rank == 1 else self.pile.top.points

    def moves(self) -> None:
        hand = self.hand[self.turn]
        if self.phase in ("opening", "drawing"):
            if self.phase == "drawing" or self.passes < 2:
                self.offer(self.take_upcard)
            if self.phase == "drawing" or self.passes == 2:
                self.offer(self.draw_stock)
            else:
                self.offer(self.pass_)
        elif self.phase == "discarding":
            self.offer(self.discard, hand)
            if deadwood(hand, self.limit, spare=True) <= self.limit:
                self.offer(self.knock)
        elif self.phase == "wall":
            self.offer(self.pass_)
            if deadwood(hand | self.pile.top, self.limit, spare=True) <= self.limit:
                self.offer(self.knock)
        elif self.phase == "laying off":
            self.offer(self.lay_off, hand & self.extensions())
            self.offer(self.pass_)
        else:
            self.offer_melds(hand, self.limit if self.phase == "knocking" else 100)

    def offer_melds(self, hand: Cards, limit: int) -> None:
        if len(hand) == 11:
            for card in hand:
                if deadwood(hand - card, limit) <= limit:
                    self.offer(self.discard, card)
            return
        for meld in MELDS:
            if meld <= hand and deadwood(hand - meld, limit) <= limit:
                self.offer(self.meld, meld)
        if points_of(hand) <= limit:
            self.offer(self.pass_)

    def extensions(self) -> Cards:
        """A run takes two cards at most at each end, since three would be a meld of their own."""
        cards, first, melded = Cards(), 0, self.melded[self.knocker]
        for size in self.meld_size:
            if size and melded[first].rank == melded[first + 1].rank:
                cards |= DECK.of(rank=melded[first].rank)
            elif size:
                suit, low = melded[first].suit, melded[first].rank
                for rank, step in ((low - 1, -1), (low + size, 1)):
                    is_laid = len(self.laid_off.of(suit=suit, rank=rank))
                    cards |= DECK.of(suit=suit, rank=rank + step * is_laid)
            first += size
        return cards

    @move("Take the upcard", at=pile)
    def take_upcard(self) -> None:
        self.takes += self.phase == "drawing"
        if self.takes == 50:  # neither player is making progress
            self.end()
            return
        self.taken, self.phase = self.pile.top, "discarding"
        self.pile.deal(1, self.hand[self.turn])

    @move("Draw from the stock", at=stock)
    def draw_stock(self) -> None:
        self.taken, self.phase = None, "discarding"
        self.stock.deal(1, self.hand[self.turn])

    @move(bare=True)
    def discard(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.pile)
        if self.phase == "discarding":
            self.returns = self.returns + 1 if card == self.taken else 0
            self.phase = "wall" if len(self.stock) == 2 else "drawing"
            self.pass_turn()
            if self.returns == 2:
                self.end()

    @move
    def knock(self) -> None:
        if self.phase == "wall":
            self.pile.deal(1, self.hand[self.turn])
        self.hand[self.turn].show_all()
        self.knocker, self.phase = self.turn, "knocking"

    @move
    def meld(self, cards: Cards) -> None:
        self.hand[self.turn].give(cards, self.melded[self.turn])
        if self.turn == self.knocker:
            place = next(each for each in ("first", "second", "third") if not self.meld_size[each])
            self.meld_size[place] = len(cards)

    @move(bare=True)
    def lay_off(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.laid_off)

    @move
    def pass_(self) -> None:
        if self.phase == "opening":
            self.passes += 1
            self.pass_turn()
        elif self.phase == "knocking":
            self.phase = "laying off" if self.hand[self.turn] else "answering"
            self.pass_turn()
        elif self.phase == "laying off":
            self.phase = "answering"
        else:
            self.hand[self.turn].show_all()
            self.end()

    def score(self, seat: int) -> int:
        if self.turn is not None or self.knocker is None:
            return 0
        knockers = points_of(self.hand[self.knocker])
        points = points_of(self.hand[1 - self.knocker]) - knockers
        points += self.gin_bonus if not knockers else -self.undercut_bonus if points < 0 else 0
        return points if seat == self.knocker else -points


def points_of(cards: Cards) -> int:
    return sum(card.points for card in cards)


def deadwood(hand: Cards, limit: int, spare: bool = False) -> int:
    """Gives the least that melding can leave, if that is within `limit`. A spare card is free."""
    if not hand or limit < 0:
        return 0
    card = hand.top
    least = card.points + deadwood(hand - card, limit - card.points, spare)
    if spare:
        least = min(least, deadwood(hand - card, limit))
    for meld in MELDS_TOPPED_BY[card]:
        if meld <= hand:
            least = min(least, deadwood(hand - meld, limit, spare))
    return least
