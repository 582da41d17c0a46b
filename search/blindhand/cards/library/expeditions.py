from blindhand.cards import NOBODY, OWNER, Card, CardGame, Cards, Deck, Number, Option, Zone, move

COLOURS = ("blue", "green", "red", "white", "yellow")


class Expeditions(CardGame):
    """Lay rising expeditions, each of which must repay its cost.

    Play a card to your expedition of its colour, or discard it. Then draw from the deck, or take a
    discard other than the one that you have just made. An expedition's ranks must rise, so wagers
    come first. It scores its ranks less 20, times one more than its wagers, and 20 more if it has
    eight cards. The game ends with the deck.
    """

    id, player_counts = "expeditions", (2,)
    cards = Deck(
        {"id": f"{colour[0].upper()}{rank}", "name": f"{colour} {rank or 'wager'}"}
        | {"colour": colour, "rank": rank, "copies": 1 if rank else 3}
        for colour in COLOURS
        for rank in (0, *range(2, 11))
    )

    cost = Option(20, "What an expedition must repay.", range(41))
    long_bonus = Option(20, "What an expedition of eight cards or more scores besides.", range(41))

    deck = Zone(seen_by=NOBODY)
    pile = Zone(each=COLOURS, ordered=True, label="discards")
    hand = Zone(each_seat=True, seen_by=OWNER)
    laid = Zone(each_seat=True, label="expeditions", by="colour")
    is_drawing = Number(of=bool, shown=False)
    just_discarded = Number(of=COLOURS, shown=False)
    points = Number(each_seat=True)

    def start(self) -> None:
        for seat in self.seats:
            self.deck.deal(8, self.hand[seat])

    def moves(self) -> None:
        if self.is_drawing:
            self.offer(self.draw_deck)
            for colour in COLOURS:
                if self.pile[colour] and colour != self.just_discarded:
                    self.offer(self.draw, colour)
        else:
            hand = self.hand[self.turn]
            self.offer(self.play, Cards(card for card in hand if self.fits(card)))
            self.offer(self.discard, hand)

    def fits(self, card: Card) -> bool:
        highest = self.laid[self.turn].of(card.colour).top
        return highest is None or card.rank >= highest.rank

    @move("Play the {card}")
    def play(self, card: Card) -> None:
        laid = self.laid[self.turn]
        self.points[self.turn] -= self.worth(laid.of(card.colour))
        self.hand[self.turn].give(card, laid)
        self.points[self.turn] += self.worth(laid.of(card.colour))
        self.is_drawing = True

    @move("Discard the {card}")
    def discard(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.pile[card.colour])
        self.is_drawing, self.just_discarded = True, card.colour

    @move("Draw from the deck", at=deck)
    def draw_deck(self) -> None:
        self.deck.deal(1, self.hand[self.turn])
        self.finish_turn()

    @move("Take the {colour} discard", at=pile)
    def draw(self, colour: str) -> None:
        self.pile[colour].deal(1, self.hand[self.turn])
        self.finish_turn()

    def finish_turn(self) -> None:
        self.is_drawing, self.just_discarded = False, None
        self.pass_turn()
        if not self.deck:
            self.end()

    def worth(self, expedition: Cards) -> int:
        if not expedition:
            return 0
        profit = sum(card.rank for card in expedition) - self.cost
        return profit * (1 + len(expedition.of(rank=0))) + self.long_bonus * (len(expedition) >= 8)

    def score(self, seat: int) -> int:
        return self.points[seat]
