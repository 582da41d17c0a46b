"""What standard tools expect of the two ports."""

import base64
import re
import shutil
import socket
import struct
import subprocess

import grpc
import pytest
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from blindhand.engine.methods import SERVICES
from blindhand.v1 import bot_pb2
from tests.server.helpers import CHOOSE_MOVE, PATIENCE, STATE, fetch, move_request


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_request_printed_at_start_can_be_pasted(server):
    pasted = server.greeting[server.greeting.index("curl") :]
    answer = subprocess.run(pasted, shell=True, capture_output=True, text=True, check=True)
    assert '"notation":"ask 1 ' in answer.stdout


def test_it_listens_on_loopback_unless_told_otherwise(server):
    assert server.grpc.startswith("127.0.0.1:")
    assert server.http.startswith("http://127.0.0.1:")


@pytest.mark.parametrize("service", ["", *SERVICES])
def test_health_is_served_for_each_service(server, service):
    with grpc.insecure_channel(server.grpc) as channel:
        answer = health_pb2_grpc.HealthStub(channel).Check(
            health_pb2.HealthCheckRequest(service=service)
        )
    assert answer.status == answer.SERVING


def test_reflection_describes_both_services(server):
    with grpc.insecure_channel(server.grpc) as channel:
        database = ProtoReflectionDescriptorDatabase(channel)
        assert set(SERVICES) <= set(database.get_services())
        bot = DescriptorPool(database).FindServiceByName("blindhand.v1.BotService")
        assert bot.methods_by_name["ChooseMove"].input_type.fields_by_name["state"]


def test_grpc_web_is_served_on_the_http_port(server):
    body = move_request(limits={"playouts": 1}).SerializeToString()
    framed = struct.pack(">BI", 0, len(body)) + body
    reply = fetch(server.http + CHOOSE_MOVE, framed, {"content-type": "application/grpc-web+proto"})
    _, length = struct.unpack_from(">BI", reply.body)
    assert bot_pb2.ChooseMoveResponse.FromString(reply.body[5 : 5 + length]).move.notation
    assert b"grpc-status: 0" in reply.body[5 + length :]


@pytest.mark.parametrize("call", ["ChooseMove", "StreamHint"])
def test_grpc_webs_text_mode_is_served_too(server, call):
    body = move_request(limits={"playouts": 1}).SerializeToString()
    if call == "StreamHint":
        body = bot_pb2.HintRequest(state=move_request().state, limits={"playouts": 1})
        body = body.SerializeToString()
    text = base64.b64encode(struct.pack(">BI", 0, len(body))) + base64.b64encode(body)
    url = f"{server.http}/blindhand.v1.BotService/{call}"
    reply = fetch(url, text, {"content-type": "application/grpc-web-text"})
    answer = b"".join(map(base64.b64decode, re.findall(rb"[^=]+=*", reply.body)))
    assert reply.headers["content-type"] == "application/grpc-web-text+proto"
    assert (b"ask 1 " in answer, b"grpc-status: 0" in answer) == (True, True)


def test_a_grpc_client_may_ping_as_often_as_it_likes(server):
    def frame(kind, flags, payload=b""):
        return len(payload).to_bytes(3) + bytes([kind, flags]) + bytes(4) + payload

    settings, ping, go_away, acknowledged = 4, 6, 7, 1
    host, _, port = server.grpc.rpartition(":")
    with socket.create_connection((host, int(port)), PATIENCE) as peer, peer.makefile("rb") as read:
        peer.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(settings, 0))
        for _ in range(10):
            peer.sendall(frame(ping, 0, bytes(8)))
            while (head := read.read(9))[3:5] != bytes([ping, acknowledged]):
                assert head[3] != go_away
                read.read(int.from_bytes(head[:3]))
            read.read(8)


def test_json_answers_spell_out_zero_and_false(server):
    url = f"{server.http}/blindhand.v1.RefereeService/NewGame"
    dealt = fetch(url, {"game": "quartetnary"}).json()
    assert (dealt["toMove"], dealt["over"]) == (0, False)


@pytest.mark.parametrize(
    ("path", "method", "headers", "status", "words"),
    [
        ("/blindhand.v1.BotService/ChoseMove", "POST", {}, 404, f"did you mean '{CHOOSE_MOVE}'"),
        ("/blindhand.v1.BotService/StreamHint", "POST", {}, 415, "connect+json"),
        (CHOOSE_MOVE, "GET", {}, 405, "POST"),
        (CHOOSE_MOVE, "POST", {"content-type": "application/grpc"}, 415, "gRPC has its own"),
        (CHOOSE_MOVE, "POST", {"content-type": "application/x-protobuf"}, 415, "application/proto"),
    ],
)
def test_a_call_made_the_wrong_way_is_explained(server, path, method, headers, status, words):
    reply = fetch(server.http + path, None, headers, method)
    assert reply.status == status
    assert words in reply.json()["message"]


def test_a_header_that_is_not_utf8_is_passed_over(server):
    request = {"state": STATE, "limits": {"playouts": 1}}
    assert fetch(server.http + CHOOSE_MOVE, request, {"user-agent": "caf\xe9"}).status == 200


def test_the_table_is_served_at_the_root_and_nothing_outside_its_folder(server):
    page = fetch(f"{server.http}/")
    assert (page.status, page.headers["cache-control"]) == (200, "no-cache")
    assert fetch(f"{server.http}/%2e%2e/__init__.py").status == 404


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_both_versions_of_reflection_are_served(server, version):
    asked = reflection_pb2.ServerReflectionRequest(file_containing_symbol="blindhand.v1.BotService")
    with grpc.insecure_channel(server.grpc) as channel:
        reflect = channel.stream_stream(
            f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"
        )
        [answer] = reflect(iter([asked.SerializeToString()]), timeout=PATIENCE)
    assert b"ChooseMove" in answer
