from blindhand.cards import NOBODY, OWNER, Card, CardGame, Cards, Number, Option, Seat, Zone, move
from blindhand.cards.decks import italian_deck

PRIMES = {7: 21, 6: 18, 1: 16, 5: 15, 4: 14, 3: 13, 2: 12}  # a court card counts 10


class Scopa(CardGame):
    """Capture cards from the table with a card of their rank, or of their sum.

    A card that can capture must, and takes a single card of its rank before any sum. Otherwise it
    joins the table. Hands of three are dealt until the deck is gone, and the last to capture takes
    what is left. There is a point for each sweep of the table, and one each for the most cards, the
    most coins, the seven of coins and the best prime. Four players are two partnerships.
    """

    id, player_counts = "scopa", (2, 3, 4)
    teams = ((0, 2), (1, 3))
    for_points, match_to = True, 11
    cards = italian_deck().having(prime=lambda card: PRIMES.get(card.rank, 10))

    fifteen = Option(False, "A card captures those with which it adds up to 15.")
    king_of_coins = Option(False, "The king of coins scores a point, as the seven does.")

    deck = Zone(seen_by=NOBODY)
    table = Zone()
    hand = Zone(each_seat=True, seen_by=OWNER)
    won = Zone(each_seat=True, label="cards won", look="stack")
    last_taker = Number(of=Seat, shown=False)
    sweeps = Number(each_seat=True)

    def start(self) -> None:
        self.deck.deal(4, self.table)
        self.deal()

    def deal(self) -> None:
        for seat in self.seats:
            self.deck.deal(3, self.hand[seat])

    def moves(self) -> None:
        for card in self.hand[self.turn]:
            wanted = 15 - card.rank if self.fifteen else card.rank
            matches = self.table.of(rank=wanted)
            if matches and not self.fifteen:
                self.offer(self.take, card, matches.subsets(1))
            elif not self.offer_sums(card, Cards(), Cards(self.table), wanted):
                self.offer(self.lay, card)

    def offer_sums(self, card: Card, chosen: Cards, others: Cards, wanted: int) -> int:
        """Offers each way to add some of `others` so as to make up `wanted`, and counts them."""
        if not wanted:
            self.offer(self.take, card, chosen)
            return 1
        ways = 0
        for each in others:
            others -= each
            if each.rank <= wanted:
                ways += self.offer_sums(card, chosen | each, others, wanted - each.rank)
        return ways

    @move("Lay down the {card}")
    def lay(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.table)
        self.finish_turn()

    @move("Capture the {cards} with the {card}")
    def take(self, card: Card, cards: Cards) -> None:
        self.hand[self.turn].give(card, self.won[self.turn])
        self.table.give(cards, self.won[self.turn])
        self.last_taker = self.turn
        is_last_play = not self.deck and not self.hand[self.left_of(self.turn)]
        self.sweeps[self.turn] += not self.table and not is_last_play
        self.finish_turn()

    def finish_turn(self) -> None:
        self.pass_turn()
        if self.hand[self.turn]:
            return
        if self.deck:
            self.deal()
            return
        if self.last_taker is not None:
            self.table.give_all(self.won[self.last_taker])
        self.end()

    def score(self, seat: int) -> int:
        sides = 2 if self.players == 4 else self.players
        ours = self.captured(seat % sides, sides)
        points = sum(self.sweeps[each] for each in range(seat % sides, self.players, sides))
        points += ("7D" in ours) + (self.king_of_coins and "10D" in ours)
        if self.turn is not None:
            return points
        theirs = [self.captured(side, sides) for side in range(sides) if side != seat % sides]
        points += all(len(ours) > len(cards) for cards in theirs)
        points += all(len(ours.of("coins")) > len(cards.of("coins")) for cards in theirs)
        return points + all(self.prime(ours) > self.prime(cards) for cards in theirs)

    def captured(self, side: int, sides: int) -> Cards:
        cards = Cards()
        for seat in range(side, self.players, sides):
            cards |= self.won[seat]
        return cards

    def prime(self, cards: Cards) -> int:
        """A prime is the best card of each suit, and counts for nothing unless it has all four."""
        best = [max((card.prime for card in cards.of(suit)), default=0) for suit in self.cards.suit]
        return sum(best) if all(best) else 0
