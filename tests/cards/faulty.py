"""A game whose option brings in a mistake, which shows at its second move."""

from blindhand.cards import NOBODY, OWNER, CardGame, Number, Option, Zone, french_deck, move

SLIPS = ("none", "raises", "index", "seat", "overdraws", "divides", "loops", "recurses", "stalls")


class Faulty(CardGame):
    id, player_counts, cards = "faulty", (2,), french_deck(range(2, 4))

    slip = Option("none", "What goes wrong.", SLIPS)

    deck = Zone(seen_by=NOBODY)
    hand = Zone(each_seat=True, seen_by=OWNER)
    count = Number()

    def start(self) -> None:
        self.deck.deal(2, self.hand[0])

    def moves(self) -> None:
        if self.slip != "stalls" or not self.count:
            self.offer(self.go, range(2))

    @move
    def go(self, steps: int) -> None:
        self.count += 1
        if self.count == 2:
            self.go_wrong()
            self.end()

    def go_wrong(self) -> None:
        if self.slip == "raises":
            raise ValueError("a slip")  # raises
        if self.slip == "index":
            self.count = [1, 2][self.count]  # index
        if self.slip == "seat":
            self.count = len(self.hand[self.count])  # seat
        if self.slip == "overdraws":
            self.deck.deal(7, self.hand[0])  # overdraws
        if self.slip == "divides":
            self.count = 1 // (self.count - 2)  # divides
        while self.slip == "loops":  # loops
            self.count = 1  # its body
        if self.slip == "recurses":
            self.count = self.deeper(1)

    def deeper(self, depth: int) -> int:
        return 1 + self.deeper(depth + 1) if depth else 0  # recurses

    def score(self, seat: int) -> int:
        return self.count
