"""With no option set, nothing is guessed, lost or shown to the wrong seat."""

import asyncio
import json
import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from typer.testing import CliRunner

from blindhand.bench.server_process import ServerProcess
from blindhand.cli.main import app
from blindhand.client import AsyncClient, BlindhandError, Client, Engine, ServiceError
from blindhand.core.messages import from_tree, to_tree
from blindhand.custom import read_data
from blindhand.v1 import game_pb2
from tests.custom.games import DUEL_VIEW, Duel, Pig
from tests.server import hazards
from tests.server.helpers import PATIENCE, fetch

REFEREE = "/blindhand.v1.RefereeService"
ROOT = {"PYTHONPATH": str(Path(__file__).parents[2])}


def spec(name):
    return f"{hazards.__name__}:{name}"


@pytest.fixture(scope="module")
def trap_server():
    with ServerProcess("--workers", 1, "--game", spec("Trap"), env=ROOT) as process:
        yield process


@pytest.mark.parametrize("call", ["choose_move", "hint", "stream_hint"])
def test_at_ten_times_capacity_an_answer_is_searched_or_refused(trap_server, call):
    state = {"custom": {"game": "trap", "view": {"door": None}, "seat": 0}}

    async def ask(client, delay):
        await asyncio.sleep(delay)
        asked = getattr(client, call)(state=state, limits={"time_ms": 100})
        try:
            answer = [each async for each in asked][-1] if call == "stream_hint" else await asked
        except ServiceError as error:
            return error.code if error.retry_after else repr(error)
        move = answer.move if call == "choose_move" else answer.candidates[0].move
        return move.notation if answer.stats.playouts >= 8 else "a guess"

    async def flood():
        async with AsyncClient(trap_server.grpc, retries=0, timeout=PATIENCE) as client:
            await ask(client, 0)
            at_once = await asyncio.gather(*(ask(client, 0) for _ in range(30)))
            return at_once + await asyncio.gather(*(ask(client, n / 100) for n in range(60)))

    assert Counter(asyncio.run(flood())).keys() == {"5", "RESOURCE_EXHAUSTED"}


def test_an_idle_server_does_not_blame_its_load_for_the_time_that_reading_takes(trap_server):
    view = {"door": None, "rooms": [[]] * 80_000}
    asked = {"state": {"custom": {"game": "trap", "view": view, "seat": 0}}}
    with Client(trap_server.http, retries=10) as client:
        assert client.choose_move(asked, limits={"time_ms": 30}).move.notation


@pytest.mark.parametrize("seed", ["", " "])
def test_an_empty_seed_is_no_seed(seed):
    first, second = (Client().new_game(game="quartetnary", seed=seed) for _ in range(2))
    assert first.state != second.state


def test_a_state_without_its_chance_seed_gets_fresh_dice_and_one_with_it_the_same():
    client = Client(Engine(Pig))
    state = client.new_game(game="pig").state

    def rolls():
        after = (client.apply_move(state=state, move={"notation": "roll"}).state for _ in range(40))
        return {read_data(each)["risked"] for each in after}

    assert len(rolls()) == 1
    state.custom.chance_seed = ""
    assert len(rolls()) > 1


def refusal(client, move, **request):
    with pytest.raises(BlindhandError) as failure:
        client.apply_move(move={"notation": move}, **request)
    return str(failure.value)


@pytest.mark.parametrize("move", ["nonsense", "QX", "10"])
def test_a_bad_move_shows_a_viewer_no_other_hand(move):
    client = Client(Engine("hearts"))
    game = client.new_game(game="hearts", seed="1")
    told = refusal(client, state=game.state, move=move, viewer=(game.to_move + 1) % 4)
    assert not re.search(r"\b\w{1,2}[CDHS]\b", told)
    own = refusal(client, state=game.state, move=move, viewer=game.to_move)
    assert own == refusal(client, state=game.state, move=move)
    assert "is not legal here" in own


@pytest.mark.parametrize("game", ["quartetnary", "go-fish", "books-of-time"])
def test_a_viewer_is_not_told_why_another_seat_may_not_make_a_move(game):
    client = Client()
    deals = [client.new_game(game=game, seed=str(seed), start_seat=0).state for seed in range(4)]
    moves = [{each.notation for each in client.list_moves(state=it).moves} for it in deals]
    illegal = set.union(*moves) - moves[0]
    told = {refusal(client, state=deals[0], move=move, viewer=1) for move in [*illegal, "x"]}
    assert len(told) == 1


def test_a_bad_state_shows_a_viewer_no_card():
    client = Client()
    state = client.new_game(game="quartetnary", seed="1").state
    hand = state.quartets.players[0].hand
    hand[1] = hand[0]
    assert hand[0] in refusal(client, state=state, move="x")
    assert hand[0] not in refusal(client, state=state, move="x", viewer=1)


@pytest.mark.parametrize(
    ("method", "error"), [*product(["moves", "play"], [OSError, KeyError]), ("scores", OSError)]
)
def test_a_games_exception_shows_a_viewer_no_card(method, error):
    def fail(self, state, *rest):
        raise error(state["hands"])

    state = Client(Engine(Duel)).new_game(game="duel", seed="1").state
    move = read_data(state)["hands"][0][0]
    client = Client(Engine(type("Failing", (Duel,), {method: fail})))
    assert re.search(r"c\d", refusal(client, state=state, move=move))
    for viewer in (0, 1):
        assert not re.search(r"c\d", refusal(client, state=state, move=move, viewer=viewer))
    if method == "scores":
        with pytest.raises(BlindhandError, match=r"duel\.scores failed"):
            client.new_game(game="duel", viewer=1)


@pytest.mark.parametrize("name", ["Leaky", "LeaksToSpectators", "LeaksLate"])
def test_a_game_whose_view_leaks_is_not_served(start_server, name):
    with pytest.raises(RuntimeError, match=r"error: \w+\.view shows .* a secret"):
        start_server("--game", spec(name), env=ROOT)


def test_a_game_that_crashes_in_the_check_does_not_stop_the_server(start_server):
    server = start_server("--game", spec("CrashesAtTheDeal"), env=ROOT)
    assert fetch(f"{server.http}/healthz").status == 200


@pytest.mark.parametrize("transport", ["grpc", "http"])
@pytest.mark.parametrize(
    ("options", "fits"),
    [({"letters": 2_000_000}, True), ({"letters": 3_000_000}, False), ({"rooms": 180_000}, False)],
)
def test_a_server_takes_back_every_state_that_it_gives(trap_server, transport, options, fits):
    asked = {"game": "trap", "custom": {"options": options}}
    if transport == "http":
        dealt = fetch(f"{trap_server.http}{REFEREE}/NewGame", asked)
        if fits:
            back = {"state": dealt.json()["state"], "move": {"notation": "5"}}
            assert fetch(f"{trap_server.http}{REFEREE}/ApplyMove", back).json()["over"]
        else:
            assert dealt.status == 429
            assert "--max-message-bytes" in dealt.json()["message"]
        return
    with Client(trap_server.grpc) as client:
        if fits:
            assert client.apply_move(
                state=client.new_game(asked).state, move={"notation": "5"}
            ).over
        else:
            with pytest.raises(ServiceError, match="--max-message-bytes"):
                client.new_game(asked)


@pytest.mark.parametrize("command", ["move", "hint"])
def test_what_a_game_prints_goes_to_standard_error(command):
    state = json.dumps({"custom": {"game": "noisy", "view": DUEL_VIEW, "seat": 0}})
    flags = ["--game", spec("Noisy"), "--playouts", "6", "--json"]
    result = CliRunner().invoke(app, [command, "-", *flags], input=state)
    assert json.loads(result.stdout)["stats"]["playouts"] == 6
    assert "playing c" in result.stderr


@pytest.mark.parametrize("number", [1e18, -1.2345678901234567e19, 2.0**60, 1e300])
def test_a_large_float_in_a_state_is_read_back(number):
    state = from_tree({"custom": {"game": "any", "state": [number]}}, game_pb2.GameState)
    assert from_tree(json.loads(json.dumps(to_tree(state))), game_pb2.GameState) == state


def test_a_large_float_is_read_as_javascript_writes_it_but_no_digit_is_dropped():
    def read(whole):
        return read_data(from_tree({"custom": {"state": whole}}, game_pb2.GameState))

    assert read(12345678901234567000) == 1.2345678901234567e19
    with pytest.raises(BlindhandError, match="loses digits"):
        read(10**18 + 1)
