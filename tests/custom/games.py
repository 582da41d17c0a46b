"""Small games whose right moves are known, and helpers to play them."""

from blindhand.client import Client, Engine
from blindhand.custom import CustomGame, deal_unseen
from blindhand.engine.loading import load


class Duel(CustomGame):
    """Each seat has three of nine cards and plays one a round. The higher takes a point."""

    id = "duel"
    player_counts = (2,)

    def deal(self, players, rng):
        *hands, deck = deal_unseen([f"c{n}" for n in range(9)], [3, 3, 3], rng)
        return {"hands": [sorted(hand) for hand in hands], "deck": deck, "played": []}

    def to_move(self, state):
        return len(state["played"]) % 2 if len(state["played"]) < 6 else None

    def moves(self, state):
        return state["hands"][len(state["played"]) % 2]

    def play(self, state, move, rng):
        state["hands"][len(state["played"]) % 2].remove(move)
        state["played"].append(move)

    def scores(self, state):
        rounds = list(zip(state["played"][::2], state["played"][1::2], strict=False))
        return [sum(a > b for a, b in rounds), sum(a < b for a, b in rounds)]

    def view(self, state, seat):
        return {"hand": [] if seat is None else state["hands"][seat], "played": state["played"]}

    def imagine(self, view, seat, rng):
        unseen = [f"c{n}" for n in range(9) if f"c{n}" not in view["hand"] + view["played"]]
        other, deck = deal_unseen(unseen, [len(unseen) - 3, 3], rng)
        hands = [sorted(other), view["hand"]] if seat else [view["hand"], sorted(other)]
        return {"hands": hands, "deck": deck, "played": view["played"]}


DUEL_VIEW = {"hand": ["c1", "c4", "c8"], "played": []}


class Open(CustomGame):
    """The base of games in which the state is the moves so far."""

    player_counts = (2,)

    def deal(self, players, rng):
        return {"moves": []}

    def play(self, state, move, rng):
        state["moves"].append(move)

    def view(self, state, seat):
        return state

    def imagine(self, view, seat, rng):
        return view


class Pig(CustomGame):
    """Roll as often as you dare, and lose the turn's points on a 1."""

    id = "pig"
    is_open = True
    player_counts = (2, 4)

    def deal(self, players, rng, goal=20, start_seat=0):
        return {"banked": [0] * players, "risked": 0, "turn": start_seat, "goal": goal}

    def to_move(self, state):
        return None if max(state["banked"]) >= state["goal"] else state["turn"]

    def moves(self, state):
        return ("roll", "hold") if state["risked"] else ("roll",)

    def play(self, state, move, rng):
        if move == "roll" and (die := rng.randint(1, 6)) > 1:
            state["risked"] += die
            return
        state["banked"][state["turn"]] += state["risked"] * (move == "hold")
        state["risked"], state["turn"] = 0, (state["turn"] + 1) % len(state["banked"])

    def scores(self, state):
        return [points / 2 for points in state["banked"]]

    view, imagine = Open.view, Open.imagine


def variant(base, **members):
    return type(base.__name__, (base,), members)


def adapted(game):
    return load(game)[0]


def client_of(game):
    return Client(Engine(game))


def seen(game, view, seat=0):
    return {"custom": {"game": game, "view": view, "seat": seat}}
