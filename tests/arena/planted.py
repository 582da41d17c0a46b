"""Small games whose true figures are known."""

from blindhand.cards import NOBODY, OWNER, Card, CardGame, Deck, Number, Option, Zone, move
from blindhand.custom import CustomGame


class Raffle(CardGame):
    """Each seat plays one of its two cards or passes, and scores a die. By default it is fair."""

    id, player_counts = "raffle", range(3, 4)
    cards = Deck({"id": f"c{number}"} for number in range(20))

    bonus = Option(0, "Playing c7 scores this much more.", choices=range(7))
    head_start = Option(0, "The first seat scores this much more.", choices=range(7))

    deck = Zone(seen_by=NOBODY)
    hand = Zone(each_seat=True, seen_by=OWNER)
    played = Zone(each_seat=True)
    points = Number(each_seat=True)

    def start(self):
        for seat in self.seats:
            self.deck.deal(2, self.hand[seat])
        self.points[self.turn] = self.head_start

    def moves(self):
        self.offer(self.play, self.hand[self.turn])
        self.offer(self.rest)

    @move("Play {card}")
    def play(self, card: Card):
        self.hand[self.turn].give(card, self.played[self.turn])
        if card == "c7":
            self.points[self.turn] += self.bonus
        self.rest()

    @move("Pass")
    def rest(self):
        self.points[self.turn] += self.roll()
        if self.turn == self.players - 1:
            self.end()
        else:
            self.pass_turn()

    def score(self, seat):
        return self.points[seat]


class Harvest(CardGame):
    """Each seat plays one of its two cards, and all score the number that were not rotten."""

    id, player_counts = "harvest", range(1, 4)
    cards = Deck([{"id": "rotten", "copies": 3}, *({"id": f"c{number}"} for number in range(7))])

    deck = Zone(seen_by=NOBODY)
    hand = Zone(each_seat=True, seen_by=OWNER)
    basket = Zone()

    def start(self):
        for seat in self.seats:
            self.deck.deal(2, self.hand[seat])

    def moves(self):
        self.offer(self.play, self.hand[self.turn])

    @move("Play {card}")
    def play(self, card: Card):
        self.hand[self.turn].give(card, self.basket)
        self.pass_turn()
        if len(self.basket) == self.players:
            self.end()

    def score(self, seat):
        return sum(1 for card in self.basket if card != "rotten")


class Feast(Harvest):
    """All win if nothing is rotten."""

    id = "feast"

    def wins(self, seat):
        return "rotten" not in self.basket


class Locks(CustomGame):
    """Two seats each guess a hidden coin, and win together if both are right."""

    id, player_counts = "locks", range(2, 3)

    def deal(self, players, rng):
        return {"coins": [rng.randrange(2) for _ in range(2)], "guesses": []}

    def to_move(self, state):
        return len(state["guesses"]) if len(state["guesses"]) < 2 else None

    def moves(self, state):
        return ["guess 0", "guess 1"]

    def play(self, state, move, rng):
        state["guesses"].append(int(move[-1]))

    def scores(self, state):
        return [0, 0]

    def winners(self, state):
        return [0, 1] if state["guesses"] == state["coins"] else []

    def view(self, state, seat):
        return {"guesses": state["guesses"]}

    def imagine(self, view, seat, rng):
        return {**self.deal(2, rng), "guesses": list(view["guesses"])}
