"""One hand of Hearts. Try `blindhand play hearts --game hearts`."""

from random import Random
from typing import Any

from blindhand.custom import CustomGame, deal_unseen

Data = dict[str, Any]

RANKS, SUITS = "23456789TJQKA", "CDHS"
DECK = [rank + suit for suit in SUITS for rank in RANKS]
ORDER = {card: place for place, card in enumerate(DECK)}
POINTS = {card: 13 if card == "QS" else int(card[1] == "H") for card in DECK}
PASSES = ["none", "left", "across", "right"]  # by how many seats the cards travel
SEATS = range(4)

# All of the state but "hands" and "passed". "voids" are the suits that each seat has run out of.
PUBLIC = ["passing", "is_passing", "turn", "trick", "played", "points", "voids", "broken"]


class Hearts(CustomGame):
    """Take no hearts and not the queen of spades, or else take them all."""

    id = "hearts"
    player_counts = range(4, 5)
    win_weight = 0  # one hand of a longer game is played for its points

    def deal(self, players: int, rng: Random, passing: str = "any") -> Data:
        if passing not in ("any", *PASSES):
            raise ValueError(f"passing must be any, {', '.join(PASSES)}")
        hands = [in_order(hand) for hand in deal_unseen(DECK, [13] * 4, rng)]
        passing = rng.choice(PASSES) if passing == "any" else passing
        return {
            "hands": hands,
            "passed": [[] for _ in SEATS],
            "passing": passing,
            "is_passing": passing != "none",
            "turn": holder_of("2C", hands) if passing == "none" else 0,
            "trick": [],
            "played": [],
            "points": [0] * 4,
            "voids": [""] * 4,
            "broken": False,
        }

    def to_move(self, state: Data) -> int | None:
        turn: int | None = state["turn"]
        return turn

    def moves(self, state: Data) -> list[str]:
        hand: list[str] = state["hands"][state["turn"]]
        if trick := state["trick"]:
            led = trick[0][1]
            if following := [card for card in hand if card[1] == led]:
                return following
            return hand if state["played"] else [card for card in hand if not POINTS[card]] or hand
        if not state["played"]:
            return hand if state["is_passing"] else ["2C"]
        return hand if state["broken"] else [card for card in hand if card[1] != "H"] or hand

    def play(self, state: Data, move: str, rng: Random) -> None:
        seat, trick = state["turn"], state["trick"]
        state["hands"][seat].remove(move)
        if state["is_passing"]:
            pass_card(state, seat, move)
            return
        trick.append(move)
        led = trick[0][1]
        if move[1] != led and led not in state["voids"][seat]:
            state["voids"][seat] += led
        if len(trick) < 4:
            state["turn"] = (seat + 1) % 4
            return
        best, points = trick[0], 0
        for card in trick:
            points += POINTS[card]
            if card[1] == led and ORDER[card] > ORDER[best]:
                best = card
        winner = (seat + 1 + trick.index(best)) % 4
        if points:
            state["points"][winner] += points
            state["broken"] = True
        state["played"] += trick
        state["trick"] = []
        state["turn"] = winner if state["hands"][winner] else None

    def scores(self, state: Data) -> list[int]:
        if 26 in state["points"]:  # someone shot the moon
            return [points - 26 for points in state["points"]]
        return [-points for points in state["points"]]

    def view(self, state: Data, seat: int | None) -> Data:
        view = {key: state[key] for key in PUBLIC}
        view["hand_sizes"] = [len(hand) for hand in state["hands"]]
        if seat is not None:
            view["hand"], view["passed"] = state["hands"][seat], state["passed"][seat]
        return view

    def imagine(self, view: Data, seat: int, rng: Random) -> Data:
        sizes, gone = view["hand_sizes"], view["played"] + view["trick"]
        known: list[list[str]] = [view["hand"][:] if each == seat else [] for each in SEATS]
        if not view["is_passing"]:  # we know where our passed cards went, and who leads the 2C
            receiver = (seat + PASSES.index(view["passing"])) % 4
            known[receiver] += [card for card in view["passed"] if card not in gone]
            if not gone and "2C" not in known[view["turn"]]:
                known[view["turn"]].append("2C")
        seen = {*gone, *view["passed"], *(card for hand in known for card in hand)}
        # Until all have passed, what a rival has put aside is dealt along with its hand.
        rooms = [13 if view["is_passing"] and each != seat else sizes[each] for each in SEATS]
        dealt = deal_unseen(
            [card for card in DECK if card not in seen],
            [room - len(hand) for room, hand in zip(rooms, known, strict=True)],
            rng,
            cannot_hold=[suited(voids) for voids in view["voids"]],
        )
        state = {key: view[key] for key in PUBLIC}
        state["hands"] = [in_order(known[each] + dealt[each][: sizes[each]]) for each in SEATS]
        state["passed"] = [dealt[each][sizes[each] :] for each in SEATS]
        state["passed"][seat] = view["passed"]
        return state

    def label(self, view: Data, move: str) -> str:
        return f"{'Pass' if view['is_passing'] else 'Play'} {pretty(move)}"

    def announce(self, state: Data, move: str) -> str:
        return "passes a card" if state["is_passing"] else f"plays {pretty(move)}"


def pass_card(state: Data, seat: int, card: str) -> None:
    """Each seat in turn puts three cards aside, and then they all change hands."""
    hands, passed = state["hands"], state["passed"]
    passed[seat].append(card)
    if len(passed[seat]) == 3 and seat < 3:
        state["turn"] += 1
    elif len(passed[seat]) == 3:
        for giver in SEATS:
            receiver = (giver + PASSES.index(state["passing"])) % 4
            hands[receiver] = in_order(hands[receiver] + passed[giver])
        state["turn"], state["is_passing"] = holder_of("2C", hands), False


def holder_of(card: str, hands: list[list[str]]) -> int:
    return next(seat for seat in SEATS if card in hands[seat])


def in_order(cards: list[str]) -> list[str]:
    return sorted(cards, key=ORDER.__getitem__)


def suited(suits: str) -> list[str]:
    return [rank + suit for suit in suits for rank in RANKS]


def pretty(card: str) -> str:
    return card[0].replace("T", "10") + "♣♦♥♠"[SUITS.index(card[1])]
