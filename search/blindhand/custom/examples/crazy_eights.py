"""One hand of Crazy Eights. Try `blindhand play crazy-eights --game crazy-eights`."""

from random import Random
from typing import Any

from blindhand.custom import CustomGame, deal_unseen

Data = dict[str, Any]

RANKS, SUITS = "A23456789TJQK", "CDHS"
DECK = [rank + suit for suit in SUITS for rank in RANKS]
PENALTIES = {rank: 50 if rank == "8" else min(10, 1 + RANKS.index(rank)) for rank in RANKS}
PUBLIC = ["discards", "suit", "turn", "passes"]


class CrazyEights(CustomGame):
    """Match the last card's rank or suit, or play an eight and name a suit. Be first to go out.

    A seat that cannot play draws until it can, or passes once the stock is empty. The hand ends
    when someone goes out or everyone passes, and cards that are left count against their holder.
    """

    id = "crazy-eights"
    player_counts = range(2, 6)

    def deal(self, players: int, rng: Random, hand_size: int = 5) -> Data:
        if not 1 <= hand_size <= 8:
            raise ValueError("hand_size must be from 1 to 8")
        stock = rng.sample(DECK, len(DECK))
        hands = [sorted(stock.pop() for _ in range(hand_size)) for _ in range(players)]
        starter = next(card for card in stock if card[0] != "8")
        stock.remove(starter)
        return {
            "hands": hands,
            "stock": stock,
            "discards": [starter],
            "suit": starter[1],
            "turn": 0,
            "passes": 0,
        }

    def to_move(self, state: Data) -> int | None:
        is_over = not all(state["hands"]) or state["passes"] == len(state["hands"])
        return None if is_over else state["turn"]

    def moves(self, state: Data) -> list[str]:
        rank, suit, moves = state["discards"][-1][0], state["suit"], []
        for card in state["hands"][state["turn"]]:
            if card[0] == "8":
                moves += [f"{card} {named}" for named in SUITS]
            elif card[0] == rank or card[1] == suit:
                moves.append(card)
        return moves or ["draw" if state["stock"] else "pass"]

    def play(self, state: Data, move: str, rng: Random) -> None:
        hand = state["hands"][state["turn"]]
        if move == "draw":
            hand.append(state["stock"].pop())
            return  # the same seat decides again
        if move == "pass":
            state["passes"] += 1
        else:
            hand.remove(move[:2])
            state["discards"].append(move[:2])
            state["suit"], state["passes"] = move[-1], 0
        state["turn"] = (state["turn"] + 1) % len(state["hands"])

    def scores(self, state: Data) -> list[int]:
        return [-sum(PENALTIES[card[0]] for card in hand) for hand in state["hands"]]

    def view(self, state: Data, seat: int | None) -> Data:
        view = {key: state[key] for key in PUBLIC}
        view["hand_sizes"] = [len(hand) for hand in state["hands"]]
        view["stock_size"] = len(state["stock"])
        if seat is not None:
            view["hand"] = sorted(state["hands"][seat])
        return view

    def imagine(self, view: Data, seat: int, rng: Random) -> Data:
        seen = {*view["hand"], *view["discards"]}
        sizes = [0 if each == seat else size for each, size in enumerate(view["hand_sizes"])]
        unseen = [card for card in DECK if card not in seen]
        *hands, stock = deal_unseen(unseen, [*sizes, view["stock_size"]], rng)
        hands[seat] = view["hand"]
        return {"hands": hands, "stock": stock} | {key: view[key] for key in PUBLIC}

    def label(self, view: Data, move: str) -> str:
        if move in ("draw", "pass"):
            return move.title()
        return f"Play {move[:2]}" + (f" and name {move[-1]}" if move[0] == "8" else "")

    def reasons(self, view: Data, move: str) -> list[str]:
        if move in ("draw", "pass"):
            return ["No card fits."]
        left = [card for card in view["hand"] if card != move[:2]]
        if not left:
            return ["It is your last card."]
        fitting = sum(card[1] == move[-1] for card in left)
        return [f"The suit becomes {move[-1]}, of which you keep {fitting}."]

    def announce(self, state: Data, move: str) -> str:
        deeds = {"draw": "draws a card", "pass": "passes"}
        named = f" and names {move[-1]}" if move[0] == "8" else ""
        return deeds.get(move, f"plays {move[:2]}{named}")
