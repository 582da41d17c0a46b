"""Two teams. Each seat names a card, and gains for its team if that is the one that it holds."""

from blindhand.custom import CustomGame


class Guessing(CustomGame):
    id = "guessing"
    player_counts = range(4, 5)
    teams = ((0, 2), (1, 3))
    playouts = 20

    def deal(self, players, rng, cards=4):
        return {"cards": cards, "held": [rng.randrange(cards) for _ in range(players)], "named": []}

    def to_move(self, state):
        return len(state["named"]) if len(state["named"]) < 4 else None

    def moves(self, state):
        return [str(card) for card in range(state["cards"])]

    def play(self, state, move, rng):
        state["named"].append(int(move))

    def scores(self, state):
        hits = [named == held for named, held in zip(state["named"], state["held"], strict=False)]
        return [0.75 * sum(hits[seat % 2 :: 2]) for seat in range(4)]

    def view(self, state, seat):
        shown = [seat, *range(len(state["named"]))]
        return {**state, "held": [c if s in shown else None for s, c in enumerate(state["held"])]}

    def imagine(self, view, seat, rng):
        held = [rng.randrange(view["cards"]) if card is None else card for card in view["held"]]
        return {**view, "held": held, "named": list(view["named"])}
