"""Python functions and classes, and bots at an address."""

import functools
import json
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
import trustme

from blindhand.arena import Entrant, play, remote
from blindhand.core.errors import BlindhandError
from blindhand.games.quartets.belief import QuartetsBelief
from blindhand.v1 import bot_pb2
from tests.arena import bots
from tests.arena.helpers import BLINDHAND, SMALL_GAME, deals_in, run

BOTS = f"py:{bots.__file__}"


def one_deal(*sides, **settings):
    return play("quartetnary", *sides, **{"deals": 1, "seed": 0, "workers": 1, **settings}).matches[
        0
    ]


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
        (f"{BOTS}:nth:plase=1", "no option 'plase'; did you mean 'place'"),
        (f"{BOTS}:first:playout=1", "did you mean 'playouts'"),
        (f"{BOTS}:Nth", "missing 1 required positional argument: 'place'"),
        (f"{BOTS}:Mute", "needs choose_move or __call__"),
    ],
)
def test_a_bot_that_cannot_be_loaded_is_an_error_and_no_forfeit(bot, complaint):
    with pytest.raises(BlindhandError, match=f"cannot load .*{complaint}"):
        one_deal(bot, "random")


def test_a_class_has_an_instance_for_each_seat_and_game_and_is_given_its_options(tmp_path):
    diary = tmp_path / "diary"
    options = f"diary={diary},playouts=7,rate=1e-3,Wide=False,layers=[64,32],model=a/b:c"
    one_deal("random", f"{BOTS}:Diarist:{options}", players=3, deals=2, move_cap=30)
    entries = [json.loads(line) for line in diary.read_text().splitlines()]
    assert len({entry.pop("name") for entry in entries}) == 2 * 3 * 2  # deals, games and seats
    assert {tuple(entry.pop("seats")) for entry in entries} == {(0,), (1,), (2,)}
    given = {"playouts": 7, "rate": 0.001, "Wide": False, "layers": [64, 32], "model": "a/b:c"}
    assert all(entry == given for entry in entries)


def test_each_way_to_give_an_option_plays_the_same_games(tmp_path):
    def games(bot):
        out = tmp_path / f"{len(list(tmp_path.iterdir()))}.jsonl"
        assert one_deal(bot, "random", move_cap=8, out=out).forfeits == 0
        return deals_in(out)

    last = games(f"{BOTS}:nth:place=-1,time_ms=5")
    assert games(Entrant(bots.Nth, "last", {"place": -1})) == last
    assert games(functools.partial(bots.Nth, place=-1)) == last
    assert games(bots.nth) != last


@pytest.mark.parametrize(
    "sides", [("{0}:raises", "{0}:illegal"), ("random", "{0}:raises", "counter", "--mixed")]
)
def test_a_run_of_nothing_but_forfeits_ends_early_as_a_failure(sides, tmp_path):
    out, sides = tmp_path / "out.jsonl", [side.format(BOTS) for side in sides]
    result = run("arena", "go-fish", *sides, "--seed", 0, "--workers", 1, "--out", out, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "games were forfeited, so nothing is measured" in result.stderr
    assert "RuntimeError" in result.stderr
    assert len(deals_in(out)) < 30
    assert run("results", out).exit_code == 1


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
    there = f"grpc://{server.grpc}:level=hard,playouts=20", f"{server.http}:baseline=counter"
    match = one_deal(*there, move_cap=30, out=tmp_path / "there.jsonl")
    one_deal("hard:playouts=20", "counter", move_cap=30, out=tmp_path / "here.jsonl")
    assert match.forfeits == 0
    assert deals_in(tmp_path / "there.jsonl") == deals_in(tmp_path / "here.jsonl")


def test_servers_with_tls_and_tokens_play_and_no_token_is_stored(
    start_server, tmp_path, monkeypatch
):
    authority, out = trustme.CA(), tmp_path / "out.jsonl"
    authority.cert_pem.write_to_path(ca := tmp_path / "ca.pem")
    pem = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    pem.write_to_path(key := tmp_path / "server.pem")
    (tokens := tmp_path / "tokens").write_text("# ours\r\nsesame\r\n", "utf-8-sig")
    monkeypatch.setenv("RIVALS_TOKEN", "sesame")
    server = start_server("--tls-cert", key, "--tls-key", key, "--token-file", tokens)
    grpcs = f"grpcs://{server.grpc.split('/')[-1]}:baseline=counter,ca_file={ca}"
    https = f"{server.http}:baseline=random,ca_file={ca}"
    sides = f"{grpcs},token_env=RIVALS_TOKEN", f"{https},token_file={tokens}"
    assert one_deal(*sides, move_cap=10, out=out).forfeits == 0
    stored = one_deal(Entrant(grpcs, options={"token": "sesame"}), sides[1], move_cap=10, out=out)
    assert "sesame" not in out.read_text() + repr(stored)
    for refused in (grpcs, f"{https},token=wrong"):
        with pytest.raises(BlindhandError, match=r"refuses the arena .*token_env=NAME"):
            one_deal(refused, "random")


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


def test_a_loopback_bot_is_never_called_through_a_proxy(server, monkeypatch):
    with socket.socket() as proxy:  # bound, but not listening
        proxy.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        sides = f"grpc://{server.grpc}:baseline=random", f"{server.http}:baseline=random"
        assert one_deal(*sides, move_cap=4).forfeits == 0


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
        with pytest.raises(BlindhandError, match="no server at"):
            one_deal(f"grpc://127.0.0.1:{ours.getsockname()[1]}", "random")
