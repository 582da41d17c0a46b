"""Whole games against a real server process, and seeds."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from blindhand.bench import traffic
from blindhand.client import Client
from blindhand.games.registry import GAMES
from tests.server.helpers import fetch

pytestmark = pytest.mark.parametrize("game", [game.id for game in GAMES])


def play_by_json(server, game):
    def call(service, method, **fields):
        reply = fetch(f"{server.http}/blindhand.v1.{service}Service/{method}", fields)
        assert reply.status == 200, reply.body
        return reply.json()

    standing, notations = call("Referee", "NewGame", game=game, seed="1"), []
    while not standing["over"]:
        view = call("Referee", "View", state=standing["state"], seat=standing["toMove"])["state"]
        seed = 1 + len(notations)
        move = call("Bot", "ChooseMove", state=view, baseline="policy", seed=seed)["move"]
        notations.append(move["notation"])
        standing = call(
            "Referee", "ApplyMove", state=standing["state"], move={"notation": move["notation"]}
        )
    assert standing["winners"]
    return notations


def test_a_whole_game_is_the_same_in_process_over_grpc_and_over_http(server, game):
    with Client() as local, Client(server.grpc) as remote:
        played = traffic.play(local, game, 2, seed=1)
        assert traffic.play(remote, game, 2, seed=1) == played
    assert play_by_json(server, game) == [move.notation for move in played.moves]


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
