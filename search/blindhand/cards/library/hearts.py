from blindhand.cards import NOBODY, OWNER, Card, CardGame, Number, Option, Zone, french_deck, move

DIRECTIONS = ("none", "left", "across", "right")  # by how many seats the cards travel


class Hearts(CardGame):
    """Take no hearts and not the queen of spades, or else take them all.

    Each player passes three cards, and then the two of clubs leads. Follow suit if you can. The
    highest card of the suit led takes the trick, and leads to the next. Each heart costs a point,
    and the queen of spades 13. Whoever takes all 26 shoots the moon, and the others pay instead.
    """

    id, player_counts = "hearts", (4,)
    for_points, match_to, tally = True, 100, "penalties"
    cards = french_deck()

    passing = Option("any", "Where three cards are passed; any is by chance.", ["any", *DIRECTIONS])
    clean_first_trick = Option(True, "No points may be played to the first trick.")
    must_break_hearts = Option(True, "Hearts may not be led until they are broken.")
    queen_breaks_hearts = Option(True, "The queen of spades breaks hearts, as a heart does.")
    jack_of_diamonds = Option(False, "The jack of diamonds takes 10 points off.")

    deck = Zone(seen_by=NOBODY)
    hand = Zone(each_seat=True, seen_by=OWNER)
    passed = Zone(each_seat=True, seen_by=OWNER, label="cards passed")
    trick = Zone(each_seat=True)
    won = Zone(each_seat=True, label="cards won", look="stack")
    direction = Number(of=DIRECTIONS, label="passing")
    is_passing = Number(of=bool, shown=False)
    led = Number(of=cards.suit, shown=False)
    broken = Number(of=bool, label="hearts broken")
    points = Number(each_seat=True)

    def start(self) -> None:
        for seat in self.seats:
            self.deck.deal(13, self.hand[seat])
        self.direction = DIRECTIONS[self.roll(4) - 1] if self.passing == "any" else self.passing
        self.is_passing = self.direction != "none"
        if not self.is_passing:
            self.open_play()

    def open_play(self) -> None:
        self.turn = self.hand.holder("2C")

    def moves(self) -> None:
        hand = self.hand[self.turn]
        if self.is_passing:
            self.offer(self.pass_, hand)
        elif self.led:
            is_clean = self.clean_first_trick and len(hand) == 13
            discards = hand - "hearts" - "QS" if is_clean else hand
            self.offer(self.play, hand.of(self.led) or discards or hand)
        elif len(hand) == 13:
            self.offer(self.play, "2C")
        elif self.must_break_hearts and not self.broken:
            self.offer(self.play, hand - "hearts" or hand)
        else:
            self.offer(self.play, hand)

    @move(secret=True, bare=True)
    def pass_(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.passed[self.turn])
        if len(self.passed[self.turn]) == 3:
            self.pass_turn()
        if len(self.passed[self.turn]) == 3:
            steps = next(steps for steps in range(4) if DIRECTIONS[steps] == self.direction)
            for seat in self.seats:
                self.passed[seat].give_all(self.hand[(seat + steps) % 4])
            self.is_passing = False
            self.open_play()

    @move(bare=True)
    def play(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.trick[self.turn])
        self.led = self.led or card.suit
        if card.suit == "hearts" or (card == "QS" and self.queen_breaks_hearts):
            self.broken = True
        self.pass_turn()
        if self.trick[self.turn]:
            self.take_trick()

    def take_trick(self) -> None:
        trick = self.trick.cards
        winner = self.trick.holder(trick.of(self.led).top)
        self.trick.give_all(self.won[winner])
        self.points[winner] += len(trick.of("hearts")) + 13 * ("QS" in trick)
        self.turn, self.led = winner, None
        if not self.hand[winner]:
            self.end()

    def score(self, seat: int) -> int:
        points = 26 - self.points[seat] if 26 in self.points else self.points[seat]
        return 10 * (self.jack_of_diamonds and "JD" in self.won[seat]) - points
