from blindhand.cards import NOBODY, OWNER, Card, CardGame, Deck, Number, Option, Seat, Zone, move

COPIES = {"guard": 5, "priest": 2, "baron": 2, "handmaid": 2, "prince": 2}
EFFECTS = {
    "guard": "Name a rival's card. If right, they are out.", "priest": "Look at a hand.",
    "baron": "Compare hands. The lower is out.", "handmaid": "Be safe for a round.",
    "prince": "Have anyone discard and draw.", "king": "Swap hands.",
    "countess": "Must be played beside a prince or king.", "princess": "Discard her, and lose.",
}  # fmt: skip


class Courtiers(CardGame):
    """Be the last one in, or hold the highest card when the deck runs out.

    Draw a card, and play one of your two, which does what it says.
    """

    id, player_counts, match_to, captions = "courtiers", range(2, 5), 4, EFFECTS
    cards = Deck(
        {"id": name, "name": name.title(), "rank": rank, "copies": COPIES.get(name, 1)}
        for rank, name in enumerate(EFFECTS, 1)
    )

    discards_break_ties = Option(True, "Of equal hands, the one with the higher discards wins.")

    deck = Zone(seen_by=NOBODY)
    aside = Zone(seen_by=NOBODY, label="reserve")
    face_up = Zone(label="open cards")
    hand = Zone(each_seat=True, seen_by=OWNER)
    discards = Zone(each_seat=True, ordered=True)
    safe = Number(of=bool, each_seat=True)

    def start(self) -> None:
        self.deck.deal(1, self.aside)
        self.deck.deal(3 if self.players == 2 else 0, self.face_up)
        for seat in self.seats:
            self.deck.deal(1, self.hand[seat])
        self.deck.deal(1, self.hand[self.turn])

    def moves(self) -> None:
        hand = self.hand[self.turn]
        if "countess" in hand and ("prince" in hand or "king" in hand):
            self.offer(self.play, "countess")
            return
        targets = [seat for seat in self.seats_in if seat != self.turn and not self.safe[seat]]
        for card in hand:
            if card == "prince":
                self.offer(self.prince, targets)
                self.offer(self.prince, self.turn)
            elif card in ("handmaid", "countess", "princess") or not targets:
                self.offer(self.play, card)
            elif card == "guard":
                self.offer(self.guard, targets, self.cards - "guard")
            elif card == "priest":
                self.offer(self.priest, targets)
            elif card == "baron":
                self.offer(self.baron, targets)
            else:
                self.offer(self.king, targets)

    @move("Play the {card}", bare=True)
    def play(self, card: Card) -> None:
        self.hand[self.turn].give(card, self.discards[self.turn])
        self.safe[self.turn] = card == "handmaid"
        self.finish_turn(self.turn if card == "princess" else None)

    @move("Play a Guard on {target}, naming the {guess}")
    def guard(self, target: Seat, guess: Card) -> None:
        self.hand[self.turn].give("guard", self.discards[self.turn])
        self.finish_turn(target if guess in self.hand[target] else None)

    @move("Play a Priest on {target}")
    def priest(self, target: Seat) -> None:
        self.hand[self.turn].give("priest", self.discards[self.turn])
        self.hand[target].show_all(to=self.turn)
        self.finish_turn(None)

    @move("Play a Baron on {target}")
    def baron(self, target: Seat) -> None:
        self.hand[self.turn].give("baron", self.discards[self.turn])
        self.hand[target].show_all(to=self.turn)
        self.hand[self.turn].show_all(to=target)
        lead = self.hand[self.turn].top.rank - self.hand[target].top.rank
        self.finish_turn(target if lead > 0 else self.turn if lead < 0 else None)

    @move("Play a Prince on {target}")
    def prince(self, target: Seat) -> None:
        self.hand[self.turn].give("prince", self.discards[self.turn])
        self.hand[target].give_all(self.discards[target])
        if "princess" not in self.discards[target]:
            (self.deck or self.aside).deal(1, self.hand[target])
        self.finish_turn(None if self.hand[target] else target)

    @move("Play the King on {target}")
    def king(self, target: Seat) -> None:
        self.hand[self.turn].give("king", self.discards[self.turn])
        self.hand[self.turn].swap(self.hand[target])
        self.finish_turn(None)

    def finish_turn(self, loser: Seat | None) -> None:
        if loser is not None:
            self.hand[loser].give_all(self.discards[loser])
            self.out[loser] = True
        if self.deck and len(self.seats_in) > 1:
            self.pass_turn()
            self.safe[self.turn] = False
            self.deck.deal(1, self.hand[self.turn])
            return
        for seat in self.seats:
            self.hand[seat].show_all()
        self.end()

    def standing(self, seat: int) -> tuple[int, int]:
        discarded = sum(card.rank for card in self.discards[seat]) * self.discards_break_ties
        return sum(card.rank for card in self.hand[seat]), discarded

    def score(self, seat: int) -> int:
        return self.turn is None and self.standing(seat) == max(
            self.standing(each) for each in self.seats
        )
