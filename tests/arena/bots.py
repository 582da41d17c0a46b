"""Python bots, good and bad."""

import ctypes
import json
import os
import signal
import time
from pathlib import Path


def first(request):
    print("thinking")
    return request.legal_moves[0]


def by_seed(request):
    return request.legal_moves[request.seed % len(request.legal_moves)].notation


def at_a_gate(request):
    """Plays as `by_seed`, but only while the file that GATE names is absent."""
    gate = Path(os.environ["GATE"])
    while gate.exists():
        gate.with_name(f"waiting-{os.getpid()}").touch()
        time.sleep(0.02)
    return by_seed(request)


def illegal(request):
    return f"ask {request.seat} nothing"


def nonsense(request):
    return 7


def raises(request):
    raise RuntimeError("\x1b[2J<script>alert(1)</script> [bold]$x$")


def _in_seat_0(misdeed):
    return lambda request: misdeed() if request.seat == 0 else by_seed(request)


dies = _in_seat_0(lambda: os.kill(os.getpid(), signal.SIGKILL))
hangs = _in_seat_0(lambda: time.sleep(600))


def holds_the_gil(request):
    Path(os.environ["GATE"]).with_name(f"waiting-{os.getpid()}").touch()
    ctypes.PyDLL(None).sleep(600)


_seats_in_this_process = set()


class Diarist:
    """Writes down, at each move, all that it and its process have been told."""

    def __init__(self, diary, playouts=None, **options):
        self.diary, self.options = Path(diary), {"playouts": playouts, **options}
        self.name, self.seats = os.urandom(8).hex(), set()

    def choose_move(self, request):
        self.seats.add(request.seat)
        _seats_in_this_process.add(request.seat)
        seats = sorted(self.seats | _seats_in_this_process)
        with self.diary.open("a") as file:
            print(json.dumps({"name": self.name, "seats": seats, **self.options}), file=file)
        return request.legal_moves[0]


def nth(request, place=0):
    return request.legal_moves[place % len(request.legal_moves)]


class Nth:
    def __init__(self, place):
        self.place = place

    def __call__(self, request):
        return nth(request, self.place)


class Mute:
    pass
