"""Python callables and bots at a gRPC address."""

import json
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from blindhand.arena import play, remote
from blindhand.core.errors import BlindhandError
from blindhand.games.quartets.belief import QuartetsBelief
from blindhand.v1 import bot_pb2
from tests.arena import bots
from tests.arena.helpers import BLINDHAND, SMALL_GAME, deals_in

BOTS = f"py:{bots.__file__}"


def one_deal(*sides, **settings):
    return play("quartetnary", *sides, **{"deals": 1, "workers": 1, **settings}).matches[0]


@pytest.mark.parametrize(
    ("bot", "fault", "detail"),
    [
        ("illegal", "illegal", "unknown card 'nothing'"),
        ("nonsense", "illegal", "not int"),
        ("raises", "crash", "(bots.py, line"),
    ],
)
def test_a_bot_that_fails_to_move_loses_the_game_and_is_counted(bot, fault, detail):
    match = one_deal(f"{BOTS}:{bot}", "random", deals=2)
    assert (match.win_share, match.forfeits, match.mean_score) == (0, 4, None)
    assert (match.hero_side.forfeits, match.field_side.forfeits) == ({fault: 4}, {})
    assert detail in match.hero_side.first_forfeit
    assert match.hero_side.first_forfeit.isprintable()


def test_a_forfeit_by_one_seat_of_the_field_gives_the_hero_the_game():
    match = one_deal("random", f"{BOTS}:illegal", players=4)
    assert (match.win_share, match.field_side.forfeits) == (1, {"illegal": 4})
    assert match.elo_low < match.elo
    assert match.elo_high is None


@pytest.mark.parametrize(
    ("bot", "fault"), [("dies", "crash"), ("hangs:timeout_ms=1500", "timeout")]
)
def test_a_bot_that_dies_or_hangs_loses_one_game_and_plays_the_next(bot, fault, tmp_path):
    match = one_deal(f"{BOTS}:{bot}", "random", out=tmp_path / "out.jsonl", **SMALL_GAME)
    assert match.hero_side.forfeits == {fault: 1}
    lost, played = deals_in(tmp_path / "out.jsonl")[0]["games"]
    assert (lost["winners"], sum(played["scores"])) == ([1], 5)


def test_our_own_bots_forfeit_too(monkeypatch):
    late = one_deal("textbook:time_ms=20,timeout_ms=1", "random")
    monkeypatch.setattr(QuartetsBelief, "counter_move", lambda *_: 1 / 0)
    broken = one_deal("counter", "random")
    assert (late.hero_side.forfeits, broken.hero_side.forfeits) == ({"timeout": 2}, {"crash": 2})


@pytest.mark.parametrize(
    ("bot", "complaint"),
    [
        ("py:no_such_module:bot", "No module named 'no_such_module'"),
        (f"{BOTS}:absent", "has no attribute 'absent'"),
        ("py:math:pi", "not a function"),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_an_error_and_no_forfeit(bot, complaint):
    with pytest.raises(BlindhandError, match=f"cannot load .*{complaint}"):
        one_deal(bot, "random")


def test_what_a_bot_prints_stays_out_of_the_json():
    words = ["arena", "quartetnary", "py:tests.arena.bots:first", "random", "--move-cap", "4"]
    done = subprocess.run(
        [*BLINDHAND, *words, "--deals", "1", "--workers", "1", "--json"], capture_output=True
    )
    assert json.loads(done.stdout)["games"] == 2
    assert b"thinking" in done.stderr


def test_a_plain_script_may_play_a_lambda_on_several_workers():
    script = """
from blindhand.arena import play
index = -1
last = lambda request: request.legal_moves[index]
summary = play("quartetnary", last, "random", deals=1, move_cap=9, workers=2)
print(summary.matches[0].games, summary.matches[0].forfeits)
"""
    done = subprocess.run([sys.executable, "-"], input=script, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("2 0\n", "")


def test_a_real_server_plays_the_same_games_as_the_bot_in_process(server, tmp_path):
    address = f"grpc://{server.grpc}"
    there = f"{address}:level=hard,playouts=20", f"{address}:baseline=counter"
    match = one_deal(*there, move_cap=30, out=tmp_path / "there.jsonl")
    one_deal("hard:playouts=20", "counter", move_cap=30, out=tmp_path / "here.jsonl")
    assert match.forfeits == 0
    assert deals_in(tmp_path / "there.jsonl") == deals_in(tmp_path / "here.jsonl")


@pytest.fixture
def serve_bot():
    """Serves one function as ChooseMove, as a third party would."""
    servers = []

    def serve(choose_move):
        handler = grpc.unary_unary_rpc_method_handler(
            choose_move,
            bot_pb2.ChooseMoveRequest.FromString,
            bot_pb2.ChooseMoveResponse.SerializeToString,
        )
        service = "blindhand.v1.BotService"
        handlers = [grpc.method_handlers_generic_handler(service, {"ChooseMove": handler})]
        servers.append(grpc.server(ThreadPoolExecutor(4), handlers))
        port = servers[-1].add_insecure_port("127.0.0.1:0")
        servers[-1].start()
        return f"grpc://127.0.0.1:{port}"

    yield serve
    for server in servers:
        server.stop(0).wait()


def test_a_remote_bot_is_sent_its_options_and_no_other_hand(serve_bot):
    requests = []

    def first(request, context):
        requests.append(request)
        return bot_pb2.ChooseMoveResponse(move={"notation": request.legal_moves[0].notation})

    assert one_deal(f"{serve_bot(first)}:time_ms=7", "random", move_cap=10).forfeits == 0
    assert {request.seat for request in requests} == {0, 1}
    for request in requests:
        state = request.state.quartets
        assert request.limits.time_ms == 7
        assert [bool(player.hand) for player in state.players] == [
            s == request.seat for s in (0, 1)
        ]
        assert not state.deck


def hang(request, context):
    ended = threading.Event()
    context.add_callback(ended.set)
    ended.wait(5)
    return bot_pb2.ChooseMoveResponse()


@pytest.mark.parametrize(
    ("choose_move", "timeout_ms", "fault"),
    [
        (lambda request, context: bot_pb2.ChooseMoveResponse(), 9000, "illegal"),
        (lambda request, context: context.abort(grpc.StatusCode.INTERNAL, "oops"), 9000, "crash"),
        (hang, 100, "timeout"),
    ],
)
def test_a_remote_bot_forfeits_for_each_kind_of_fault(serve_bot, choose_move, timeout_ms, fault):
    match = one_deal(f"{serve_bot(choose_move)}:timeout_ms={timeout_ms}", "random")
    assert (match.win_share, match.hero_side.forfeits) == (0, {fault: 2})


def test_an_address_with_no_server_is_an_error_and_no_forfeit(monkeypatch):
    monkeypatch.setattr(remote, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as ours:  # bound, so that the port is nobody else's, but not listening
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(BlindhandError, match="no gRPC server at"):
            one_deal(f"grpc://127.0.0.1:{ours.getsockname()[1]}", "random")
