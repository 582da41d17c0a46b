"""A Python game that misbehaves on request, to show what that costs a server."""

import ctypes
import re
import time
from random import Random
from typing import Any

from blindhand.custom import CustomGame

Data = dict[str, Any]

SPEC = f"{__file__}:Unruly"
"""For --game."""


def state(vice: str) -> Data:
    """A GameState in which `play` has that vice."""
    return {"custom": {"game": Unruly.id, "view": {"vice": vice, "picks": []}, "seat": 0}}


class Unruly(CustomGame):
    """Each of two seats picks a number, and the higher wins."""

    id = "unruly"
    player_counts = range(2, 3)

    def deal(self, players: int, rng: Random) -> Data:
        return {"vice": "", "picks": []}

    def to_move(self, state: Data) -> int | None:
        return len(state["picks"]) if len(state["picks"]) < 2 else None

    def moves(self, state: Data) -> list[str]:
        return ["1", "2"]

    def play(self, state: Data, move: str, rng: Random) -> None:
        match state["vice"]:
            case "raise":
                raise KeyError(move)
            case "sleep":
                time.sleep(3600)
            case "hold the GIL":
                re.fullmatch("(a+)+b", "a" * 64)
            case "crash":
                ctypes.string_at(0)
            case "hoard":
                hoard = []
                for _ in range(400):  # bounded, in case nothing stops it
                    hoard.append(b"x" * 5_000_000)
                    time.sleep(0.001)
        state["picks"].append(int(move))

    def scores(self, state: Data) -> list[int]:
        return [*state["picks"], 0, 0][:2]

    def view(self, state: Data, seat: int | None) -> Data:
        return {"vice": state["vice"], "picks": list(state["picks"])}

    def imagine(self, view: Data, seat: int, rng: Random) -> Data:
        return self.view(view, seat)
