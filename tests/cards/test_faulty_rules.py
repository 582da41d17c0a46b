"""Rules that raise, index out of range or never end cost one call."""

from pathlib import Path

import pytest

from blindhand.bench.server_process import ServerProcess
from blindhand.client import BlindhandError, Client, Engine
from tests.cards import faulty

FILE = Path(faulty.__file__)
LINES = {text.rpartition("# ")[2]: at for at, text in enumerate(FILE.read_text().splitlines(), 1)}
CAUSES = {
    "raises": "faulty.go raised ValueError: a slip",
    "index": "faulty.go raised IndexError",
    "seat": r"there is no hand\[2\]",
    "overdraws": "the zone has too few cards",
    "divides": "faulty.go raised ZeroDivisionError",
    "loops": "faulty.go did not return",
    "recurses": "faulty.go (did not return|raised RecursionError)",
    "stalls": "faulty.moves offered no move",
}


@pytest.fixture(scope="module", params=["in process", "served", "served uncompiled"])
def bot(request):
    if request.param == "in process":
        yield Client(Engine(FILE))
        return
    env = {"BLINDHAND_UNCOMPILED": str(int("uncompiled" in request.param))}
    with ServerProcess("--game", FILE, "--workers", 1, env=env) as server:
        with Client(server.grpc, retries=0) as client:
            yield client
        assert "worker_lost" not in server.log_text()


def deal(bot, slip):
    return bot.new_game(game="faulty", custom={"options": {"slip": slip}}).state


@pytest.mark.parametrize("slip", CAUSES)
def test_a_fault_costs_one_call_and_names_the_authors_line(bot, slip):
    state = deal(bot, slip)

    def referee():
        second = bot.apply_move(state=state, move={"notation": "go 0"}).state
        bot.apply_move(state=second, move={"notation": "go 0"})

    calls = [referee, lambda: bot.choose_move(state=state)]
    calls += [lambda: bot.choose_move(state=state, baseline="textbook")]
    for call in calls[1:2] if slip == "loops" else calls:  # uncompiled, it is given 4 s
        with pytest.raises(BlindhandError, match=CAUSES[slip]) as failure:
            call()
        assert failure.value.code == "INTERNAL"
        lines = {LINES.get(slip), LINES["its body"] if slip == "loops" else None}
        assert slip == "stalls" or any(f"faulty.py, line {n}" in str(failure.value) for n in lines)
    assert bot.choose_move(state=deal(bot, "none"), limits={"playouts": 4}).move.notation
