"""Python bots, good and bad."""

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
