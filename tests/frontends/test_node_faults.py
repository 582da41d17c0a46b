"""The TypeScript client and the boardgame.io bot, when the server is busy or gone."""

import json
import socket
import subprocess

from tests.frontends.test_node import PACKAGE, run
from tests.server.helpers import (
    ENDLESS,
    PATIENCE,
    STATE,
    bot_stub,
    eventually,
    metric,
    move_request,
    wait_for_load,
)

PRELUDE = f"""
import {{ Code, connect, fromJson, GameStateSchema }} from "@blindhand/client";
const state = fromJson(GameStateSchema, {json.dumps(STATE)});
const url = process.argv[1];
"""


def node(script, url):
    """It stays until its standard input is closed, so that its exit is not what hangs up."""
    command = [
        "node",
        "--input-type=module",
        "-e",
        f"{PRELUDE}{script};process.stdin.resume()",
        url,
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=PACKAGE, **pipes)


def test_breaking_out_of_a_stream_stops_its_search_and_leaves_no_timer(start_server):
    server = start_server()
    script = f"""
        const {{ bot }} = connect(url, {{ timeoutMs: 590_000 }});
        for await (const hint of bot.streamHint({{ state, limits: {json.dumps(ENDLESS)} }})) break;
        console.log("left")"""
    with node(script, server.http) as caller:
        assert caller.stdout.readline() == "left\n"
        wait_for_load(server, busy=0)
        caller.stdin.close()
        assert caller.wait(PATIENCE) == 0


def test_a_refused_call_or_stream_is_tried_again(start_server):
    server = start_server("--workers", 1, "--queue", 0)
    hog = bot_stub(server).ChooseMove.future(move_request(limits=ENDLESS))
    wait_for_load(server, busy=1)
    script = """
        const asked = { state, limits: { timeMs: 2001, playouts: 100_001 } };
        await connect(url, { retries: 0 }).bot.hint(asked).catch((e) => console.log(Code[e.code]));
        const { bot } = connect(url, { retries: 50, timeoutMs: Infinity });
        const first = async () => { for await (const hint of bot.streamHint(asked)) return hint; };
        const [move, hint] = await Promise.all([bot.chooseMove(asked), first()]);
        console.log(move.move.notation.slice(0, 3), hint.candidates.length > 0)"""
    with node(script, server.http) as caller:
        assert caller.stdout.readline() == "ResourceExhausted\n"
        for method in ("ChooseMove", "StreamHint"):
            labels = {"method": method, "code": "RESOURCE_EXHAUSTED"}
            eventually(lambda: metric(server, "blindhand_requests_total", **labels))  # noqa: B023
        hog.cancel()
        assert caller.stdout.readline() == "ask true\n"


def test_nodes_own_limit_is_named_and_not_retried():
    script = """
        let calls = 0;
        const fetch = async () => {
            calls++;
            throw new TypeError("fetch failed", { cause: { code: "UND_ERR_HEADERS_TIMEOUT" } });
        };
        await connect(url, { fetch }).bot.hint({}).catch((e) => console.log(calls, e.message))"""
    with node(script, "http://127.0.0.1") as caller:
        assert caller.stdout.readline().startswith("1 [deadline_exceeded] Node's fetch waits only")


def test_a_boardgame_io_bot_without_a_server_warns_and_plays_a_legal_move():
    script = """
        const { BlindhandBot } = require("@blindhand/client/boardgame.io");
        const { connect } = require("@blindhand/client");
        class Bot extends BlindhandBot {
            client = connect(process.argv[1], { retries: 1 });
            toState() { return {}; }
            toNotation(move) { return move; }
        }
        new Bot({ enumerate: () => [{ move: "only" }] })
            .play({ G: {}, ctx: {} }, "0")
            .then(({ action }) => console.log(action.payload.type));"""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = run("node", "-e", script, f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert done.stdout == "only\n"
    assert "plays a legal one at random: ConnectError: [unavailable] cannot reach" in done.stderr
