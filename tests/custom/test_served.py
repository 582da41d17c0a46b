"""A real server and the real command, with games in files."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from blindhand.bench.server_process import ServerProcess
from blindhand.client import Client, InvalidArgumentError, ServiceError
from tests.custom.games import seen
from tests.docs.snippets import ROOT, snippets_in
from tests.server.helpers import CHOOSE_MOVE, eventually, fetch

FAULTY = """
import os, time
from liars_dice import LiarsDice

class Faulty(LiarsDice):
    id = "faulty"

    def play(self, state, move, rng):
        face = state["bids"][0][1]
        if face == 1:
            raise RuntimeError("out of order")
        if face == 2:
            time.sleep(1000)
        if face == 3:
            os._exit(3)
        super().play(state, move, rng)
"""


def facing(game, face):
    return seen(game, {"cup": [4, 4, 4], "sizes": [3, 3], "bids": [[4, face]], "loser": None}, 1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    for snippet in snippets_in(ROOT / "docs/guides/any-game.md"):
        if snippet.mark == "file":
            (folder / snippet.note).write_text(snippet.code)
    (folder / "faulty.py").write_text(FAULTY)
    return folder


@pytest.fixture(scope="module")
def served(folder):
    games = [f"--game={folder / name}" for name in ("liars_dice.py", "faulty.py")]
    with ServerProcess(*games, "--workers=1", "--max-step-ms=1500") as server:
        yield server


def test_the_guides_request_is_answered_over_http(served, folder):
    state = json.loads((folder / "turn.json").read_text())
    assert fetch(served.http + CHOOSE_MOVE, {"state": state}).json()["move"]["notation"] == "liar"


@pytest.mark.parametrize("transport", ["grpc", "http"])
def test_every_call_takes_a_custom_game(served, transport):
    with Client(getattr(served, transport)) as client:
        [info] = [game for game in client.list_games().games if game.id == "liars-dice"]
        assert (info.name, info.max_players, info.custom.options["dice"]) == ("Liars Dice", 4, 3)
        table = first = client.new_game(game="liars-dice", players=3, seed="1")
        moves, fields = [], {"limits": {"playouts": 40}, "seed": 1}
        while not table.over:
            view = client.view(state=table.state, seat=table.to_move).state
            moves.append(client.choose_move(state=view, **fields).move)
            assert moves[-1] in client.list_moves(state=view).moves
            assert (
                list(client.stream_hint(state=view, **fields))[-1].candidates[0].move == moves[-1]
            )
            table = client.apply_move(state=table.state, move=moves[-1])
        assert sorted(table.scores) == [-1, 0, 0]
        assert client.review(record={"start": first.state, "moves": moves}, **fields).moves
        with pytest.raises(InvalidArgumentError, match=r"state\.custom\.view\.bids: is missing"):
            client.hint(state=seen("liars-dice", {"cup": [1], "sizes": [1, 1], "loser": None}))


@pytest.mark.parametrize("face", [1, 2, 3], ids=["raises", "sleeps", "exits"])
def test_a_faulty_method_fails_one_call_and_is_named(served, face):
    reply = fetch(served.http + CHOOSE_MOVE, {"state": facing("faulty", face)})
    assert reply.status >= 500
    assert "faulty.play" in reply.json()["message"]
    with Client(served.grpc) as client:
        assert client.choose_move(state=facing("faulty", 6), level="hard").move.notation == "liar"


def test_the_traceback_goes_to_the_log_and_not_to_the_caller(served):
    with Client(served.grpc) as client, pytest.raises(ServiceError, match="out of order") as error:
        client.choose_move(state=facing("faulty", 1))
    assert "Traceback" not in str(error.value)
    eventually(lambda: "raise RuntimeError" in str(served.log()))


def test_check_exits_with_1_for_a_problem(folder):
    command = [Path(sys.executable).with_name("blindhand"), "check", "--json", "--seconds=0"]
    (folder / "open.py").write_text(
        "import liars_dice\nclass Leaky(liars_dice.LiarsDice):\n"
        "    def view(self, state, seat):\n        return super().view(state, seat) | state\n"
    )
    done = subprocess.run([*command, "--game=open.py"], cwd=folder, capture_output=True)
    [report] = json.loads(done.stdout)
    assert (done.returncode, report["problems"][0]["code"]) == (1, "secret")


def test_an_installed_package_adds_its_game_by_entry_point(folder):
    (info := folder / "dice-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: dice\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[blindhand.games]\ndice = liars_dice:LiarsDice\nbroken = not_there:Game\n"
    )
    code = "from blindhand.client import Client; print(Client().list_games().games[-1].id)"
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.stdout == "liars-dice\n"
    assert "not_there" in done.stderr
