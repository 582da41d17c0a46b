"""Python games that tempt a server to guess, to leak or to overfill."""

import os

from blindhand.custom import CustomGame
from tests.custom.games import Duel


class Trap(CustomGame):
    """Seat 0 opens one of eight doors, and only the fifth wins."""

    id = "trap"
    player_counts = (2,)
    is_open = True

    def deal(self, players, rng, rooms=0, letters=0):
        return {"door": None, "rooms": [[]] * rooms, "letters": "x" * letters}

    def to_move(self, state):
        return 0 if state["door"] is None else None

    def moves(self, state):
        return list("12345678")

    def play(self, state, move, rng):
        state["door"] = move

    def scores(self, state):
        return [1, 0] if state["door"] == "5" else [0, 1]

    def view(self, state, seat):
        return state

    def imagine(self, view, seat, rng):
        return view


class Leaky(Duel):
    id = "leaky"

    def view(self, state, seat):
        return {**state, **super().view(state, seat)}


class LeaksToSpectators(Duel):
    id = "spectated"

    def view(self, state, seat):
        return state if seat is None else super().view(state, seat)


class LeaksLate(Duel):
    id = "late"

    def view(self, state, seat):
        return super().view(state, seat) | {"next": state["deck"][0] if state["played"] else None}


class CrashesAtTheDeal(Duel):
    id = "crashes"

    def deal(self, players, rng):
        os._exit(1)


class Noisy(Duel):
    id = "noisy"

    def play(self, state, move, rng):
        print("playing", move)
        super().play(state, move, rng)
