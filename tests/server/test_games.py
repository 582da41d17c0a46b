"""Whole games against a real server process, and seeds."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from google.protobuf.json_format import MessageToDict

from blindhand.client import Client
from blindhand.engine.methods import METHODS
from blindhand.games.registry import GAMES
from blindhand.v1.bot_pb2 import STOP_REASON_NODES
from tests.server.helpers import fetch

pytestmark = pytest.mark.parametrize("game", [game.id for game in GAMES])


def play(call, game):
    """`call` takes a method's name and its request as a dict, and answers with a dict."""
    standing, notations = call("NewGame", {"game": game, "seed": "1"}), []
    while not standing["over"]:
        state = standing["state"]
        view = call("View", {"state": state, "seat": standing["toMove"]})["state"]
        asked = {"state": view, "level": "LEVEL_MEDIUM", "seed": len(notations)}
        notations.append(call("ChooseMove", asked)["move"]["notation"])
        standing = call("ApplyMove", {"state": state, "move": {"notation": notations[-1]}})
    return notations, standing["scores"], standing["winners"]


def test_a_whole_game_is_the_same_over_grpc_and_over_plain_json(server, game):
    def by_grpc(name, request):
        response = getattr(client, METHODS[name].python_name)(request)
        if not hasattr(response, "state"):
            return MessageToDict(response)
        state = deepcopy(response.state)  # as it is: to convert it would double this test's time
        response.ClearField("state")
        return {**MessageToDict(response), "state": state}

    def by_json(name, request):
        reply = fetch(server.http + METHODS[name].path, request)
        assert reply.status == 200, reply.body
        return reply.json()

    with Client(server.grpc) as client:
        assert play(by_grpc, game) == play(by_json, game)


def test_a_seed_gives_one_answer_in_any_process_in_any_order_and_under_load(server, game):
    def answer(client, request):
        response = client.choose_move(request)
        response.stats.ClearField("elapsed_ms")
        return response

    with Client() as local, Client(server.grpc) as grpc, Client(server.http) as http:
        state = local.new_game(game=game, players=3, seed="2").state
        requests = [
            {"state": state, "seed": seed, "limits": {"playouts": 40, "threads": 1 + seed % 3}}
            for seed in range(8)
        ]
        for request in requests[::2]:  # in a clear position, the expert has one move for any seed
            request["baseline"] = "textbook"
        alone = [answer(local, request) for request in requests]
        with ThreadPoolExecutor(16) as crowd:
            together = list(crowd.map(answer, [grpc] * 8 + [http] * 8, requests[::-1] + requests))
    assert together == alone[::-1] + alone
    assert len({each.move.notation for each in alone}) > 1, "the seed must matter here"


def test_one_millisecond_still_yields_a_legal_move(client, game):
    state = client.new_game(game=game, players=4, seed="3").state
    legal = client.list_moves(state=state).moves
    assert client.choose_move(state=state, limits={"time_ms": 1}).move in legal


def test_a_node_limit_holds_however_many_playouts_are_allowed(server, game):
    with Client(server.grpc) as client:
        state = client.new_game(game=game, players=3, seed="5").state
        limits = {"playouts": 100_000_000, "nodes": 200}
        stats = client.choose_move(state=state, baseline="textbook", limits=limits).stats
    assert stats.stop_reason == STOP_REASON_NODES
    assert stats.nodes <= 200


def test_hints_and_reviews_arrive_whole(client, game):
    state = client.new_game(game=game, seed="4").state
    asked = {"state": state, "seed": 1, "limits": {"playouts": 30}}
    move = client.choose_move(asked).move
    *_, hint = client.stream_hint(asked)
    assert hint.final
    assert hint.candidates[0].move == client.hint(asked).candidates[0].move == move
    *_, review = client.stream_review(asked, move=move)
    assert review.final
    assert review.moves == client.review(asked, move=move).moves
