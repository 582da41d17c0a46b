"""A bad request is refused alike in process and over both transports, with its field and cause."""

import copy
import gzip
import json

import grpc
import pytest
from google.rpc import error_details_pb2
from grpc_status import rpc_status

from blindhand.client import Client, FailedPreconditionError, InvalidArgumentError, ServiceError
from blindhand.games.state_fields import MAX_LOG_EVENTS
from blindhand.server.bodies import check_parts
from blindhand.v1.bot_pb2 import ChooseMoveRequest
from tests.server.helpers import CHOOSE_MOVE, STATE, bot_stub, fetch, move_request

HAND = STATE["quartets"]["players"][0]["hand"]
OTHER = {"handSize": 8}
FINISHED = {
    "customDeck": {"sets": [{"id": "a"}, {"id": "b"}]},
    "players": [{"laid": ["a"]}, {"laid": ["b"]}],
    "deckSize": 0,
    "log": [],
}
ASK_FOR_A_HELD_CARD = {"ask": {"seat": 1, "target": 0, "card": "hadean/1", "hit": False}}


def state_with(**changes):
    return {"quartets": {**copy.deepcopy(STATE["quartets"]), **changes}}


@pytest.mark.parametrize(
    ("changes", "field", "cause"),
    [
        (
            {"players": [{"hand": ["hadaen/1", *HAND[1:]]}, OTHER]},
            ".players[0].hand[0]",
            "mean 'hadean/1'",
        ),
        ({"players": [{"hand": [*HAND[:6], HAND[0]]}, OTHER]}, ".players[0].hand[6]", "two places"),
        ({"deckSize": 44}, ".deck_size", "do not add up"),
        ({"log": [ASK_FOR_A_HELD_CARD, {"draw": {"seat": 1}}]}, ".log[0]", ""),
        (FINISHED, "", "the game is over"),
        ({"players": [{"handSize": 7}, OTHER]}, ".players[0].hand", "hidden"),
        ({"log": [{"draw": {"seat": 1}}] * (MAX_LOG_EVENTS + 1)}, ".log", "more than 20,000"),
        (
            {"customDeck": {"sets": [{"id": f"{n}"} for n in range(17)]}},
            ".custom_deck.sets",
            "2 to 16",
        ),
        (
            {"customDeck": {**FINISHED["customDeck"], "note": "x" * 10_001}},
            ".custom_deck.note",
            "longer",
        ),
    ],
)
def test_a_bad_state_is_refused_with_its_field_and_cause(client, changes, field, cause):
    with pytest.raises(InvalidArgumentError) as refusal:
        client.choose_move(state=state_with(**changes))
    assert refusal.value.field == f"state.quartets{field}"
    assert cause in refusal.value.cause


@pytest.mark.parametrize("limit", ["playouts", "time_ms", "threads", "nodes"])
@pytest.mark.parametrize("value", [0, 2**32 - 1])
def test_a_limit_out_of_range_is_refused(client, limit, value):
    with pytest.raises(InvalidArgumentError, match=f"limits.{limit}: must be from 1 to"):
        client.choose_move(state=STATE, limits={limit: value})


def test_a_move_for_a_seat_off_turn_is_a_failed_precondition(client):
    state = client.new_game(game="quartetnary").state
    with pytest.raises(FailedPreconditionError, match="seat 0 is to move"):
        client.choose_move(state=state, seat=1)


def test_a_stream_is_refused_like_any_call(client):
    with pytest.raises(InvalidArgumentError, match="do not add up"):
        next(client.stream_hint(state=state_with(deckSize=44)))


def test_an_unknown_field_in_the_binary_form_is_refused(client):
    request = move_request()
    request.state.quartets.rules.MergeFromString(b"\x98\x06\x01")
    with pytest.raises(
        InvalidArgumentError, match=r"state\.quartets\.rules: unknown field number 99"
    ):
        client.choose_move(request)


def test_a_standard_grpc_client_finds_the_field_in_the_details(server):
    with pytest.raises(grpc.RpcError) as refusal:
        bot_stub(server).ChooseMove(move_request(seat=5))
    detail = error_details_pb2.BadRequest()
    assert rpc_status.from_call(refusal.value).details[0].Unpack(detail)
    assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert detail.field_violations[0].field == "seat"


def test_bytes_that_are_no_message_are_an_invalid_argument(server):
    with grpc.insecure_channel(server.grpc) as channel, pytest.raises(grpc.RpcError) as refusal:
        channel.unary_unary(CHOOSE_MOVE)(b"\xff\xff\xff")
    assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"state": state_with(rules={"turnToAked": True})}, "did you mean 'turn_to_asked'"),
        ({"state": STATE, "level": "hrad"}, "did you mean 'hard'"),
        (b'{"state": ', "not valid JSON"),
        (b'{"seed": 1, "seed": 2}', "given twice"),
        (b"\xff", "UTF-8"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        (b"", "must hold one of"),
    ],
)
def test_bad_json_is_a_400_that_names_the_cause(server, body, cause):
    reply = fetch(server.http + CHOOSE_MOVE, body, method="POST")
    assert (reply.status, reply.json()["code"]) == (400, "invalid_argument")
    assert cause in reply.json()["message"]


@pytest.mark.parametrize("transport", ["grpc", "http"])
def test_a_message_past_the_size_limit_is_refused_and_not_retried(server, transport):
    with Client(getattr(server, transport)) as client:
        with pytest.raises(ServiceError, match="larger than") as refusal:
            client.new_game(game="quartetnary", seed="x" * 2**21)
        assert (refusal.value.code, refusal.value.retry_after) == ("RESOURCE_EXHAUSTED", None)
        assert client.new_game(game="quartetnary", seed="x" * 2**20).to_move == 0


def test_the_size_limit_counts_a_compressed_message_at_its_full_size(server):
    body = gzip.compress(b" " * 2**22)
    assert fetch(server.http + CHOOSE_MOVE, body, {"content-encoding": "gzip"}).status == 429


def test_a_swarm_of_empty_messages_is_refused_before_it_is_parsed(server):
    request = move_request()
    request.state.quartets.MergeFromString(b"\x0a\x00" * 200_000)
    with Client(server.grpc) as client, pytest.raises(InvalidArgumentError, match="174,762 parts"):
        client.choose_move(request)
    reply = fetch(server.http + CHOOSE_MOVE, {"state": state_with(players=[{}] * 200_000)})
    assert "174,762 parts" in reply.json()["message"]


@pytest.mark.parametrize("damage", [b"\xff" * 11, b"\x0a\x7f", b"\x0b", b"\x0a"])
def test_a_large_damaged_message_is_refused_while_its_parts_are_counted(damage):
    sound = move_request(baseline="x" * 1000).SerializeToString()
    check_parts(sound, ChooseMoveRequest, False, most=100)
    with pytest.raises(InvalidArgumentError, match="binary form"):
        check_parts(sound + damage, ChooseMoveRequest, False, most=100)


def test_gzip_is_read_whole_in_any_number_of_members_and_damage_is_named(server):
    def post(body):
        return fetch(server.http + CHOOSE_MOVE, body, {"content-encoding": "gzip"})

    text = json.dumps({"state": STATE, "limits": {"playouts": 3}}).encode()
    members = gzip.compress(text[:9]) + gzip.compress(b"") * 5000 + gzip.compress(text[9:])
    for body in (gzip.compress(text), members):
        assert post(body).json()["stats"]["playouts"] == 3
    for body in (gzip.compress(text)[:-9], text):
        assert (post(body).status, "gzip" in post(body).json()["message"]) == (400, True)
