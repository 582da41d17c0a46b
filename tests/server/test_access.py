"""TLS, tokens and origins, on one locked-down server that is set up by its environment alone."""

import socket
import ssl
import threading
from types import SimpleNamespace

import grpc
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc

from blindhand.bench.server_process import ServerProcess
from blindhand.client import Client, InvalidArgumentError, ServiceError
from blindhand.server.access import danger_of_exposure, is_origin_allowed
from blindhand.v1 import bot_pb2
from tests.server.helpers import CHOOSE_MOVE, ENDLESS, PATIENCE, STATE, eventually, fetch

TOKENS = ("from-the-environment", "first-in-the-file", "second-in-the-file")
SITE = "https://games.example"
REQUEST = {"state": STATE, "limits": {"playouts": 1}}

both_transports = pytest.mark.parametrize("transport", ["grpc", "http"])


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("locked"), trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    certificate.cert_chain_pems[0].write_to_path(folder / "cert.pem")
    certificate.private_key_pem.write_to_path(folder / "key.pem")
    (folder / "tokens").write_bytes(
        "\ufeff{1}\r\n\r\n# a comment\r\n {2} \r\n".format(*TOKENS).encode()
    )
    (folder / "deck.yaml").write_text(
        "name: pets\nsets: [{id: cat}, {id: dog}, {id: hen}, {id: ox}]"
    )
    env = {
        "BLINDHAND_TLS_CERT": str(folder / "cert.pem"),
        "BLINDHAND_TLS_KEY": str(folder / "key.pem"),
        "BLINDHAND_TOKEN": TOKENS[0],
        "BLINDHAND_TOKEN_FILE": str(folder / "tokens"),
        "BLINDHAND_ALLOW_ORIGIN": f"http://localhost:5173,{SITE.upper()}/",
        "BLINDHAND_MAX_TIME_MS": "100",
        "BLINDHAND_LOAD": f"quartetnary={folder / 'deck.yaml'}",
        "BLINDHAND_TABLE": "false",
    }
    context = ssl.create_default_context(cafile=folder / "ca.pem")
    with ServerProcess(env=env) as server:
        yield SimpleNamespace(
            server=server,
            trusted=authority.cert_pem.bytes(),
            client=lambda transport, token=TOKENS[0]: Client(
                getattr(server, transport), token=token, ca_file=folder / "ca.pem", retries=0
            ),
            fetch=lambda path, *rest: fetch(server.http + path, *rest, context=context),
        )


@both_transports
@pytest.mark.parametrize("token", TOKENS)
def test_each_token_is_let_in_over_tls(locked, transport, token):
    with locked.client(transport, token) as client:
        assert client.choose_move(REQUEST).move.notation


@both_transports
@pytest.mark.parametrize("token", [None, "wrong", "# a comment", TOKENS[0][:-1]])
def test_no_call_is_served_without_a_known_token(locked, transport, token):
    with locked.client(transport, token) as client:
        for call in (client.list_games, client.choose_move, lambda: next(client.stream_hint())):
            with pytest.raises(ServiceError) as refusal:
                call()
            assert refusal.value.code == "UNAUTHENTICATED"


@both_transports
def test_a_client_refuses_a_certificate_that_it_does_not_trust(locked, transport):
    client = Client(getattr(locked.server, transport), token=TOKENS[0], retries=0)
    with client, pytest.raises(ServiceError, match="cannot reach"):
        client.list_games()


@both_transports
def test_a_tls_port_serves_nothing_in_the_clear(locked, transport):
    address = getattr(locked.server, transport).replace("s://", "://")
    with Client(address, token=TOKENS[0], retries=0) as client, pytest.raises(ServiceError):
        client.list_games()


def test_health_needs_no_token_but_metrics_do(locked):
    credentials = grpc.ssl_channel_credentials(locked.trusted)
    with grpc.secure_channel(locked.server.grpc.removeprefix("grpcs://"), credentials) as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    assert health.status == health.SERVING
    assert locked.fetch("/healthz").status == 200
    assert locked.fetch("/metrics").status == 401
    assert locked.fetch("/metrics", None, {"authorization": f"bearer {TOKENS[1]}"}).status == 200


def test_no_token_is_ever_printed(locked):
    for number, token in enumerate([*TOKENS, "a-wrong-one"]):
        headers = {"authorization": f"Bearer {token}", "x-request-id": f"token-{number}"}
        locked.fetch(CHOOSE_MOVE, REQUEST, headers)
    eventually(lambda: "token-3" in locked.server.log_text())
    printed = locked.server.greeting + locked.server.log_text()
    assert not [token for token in (*TOKENS, "a-wrong-one") if token in printed]


@pytest.mark.parametrize(
    ("origin", "is_listed"),
    [
        (SITE, True),
        ("http://localhost:5173", True),
        (f"{SITE}.other.example", False),
        ("null", False),
    ],
)
def test_only_listed_origins_may_call(locked, origin, is_listed):
    asking = {
        "access-control-request-method": "POST",
        "access-control-request-headers": "authorization",
    }
    preflight = locked.fetch(CHOOSE_MOVE, None, {"origin": origin, **asking}, "OPTIONS")
    call = locked.fetch(
        CHOOSE_MOVE, REQUEST, {"origin": origin, "authorization": f"Bearer {TOKENS[0]}"}
    )
    assert call.status == (200 if is_listed else 403)
    for reply in (preflight, call):
        assert reply.headers["access-control-allow-origin"] == (origin if is_listed else None)


def test_by_default_only_the_servers_own_pages_may_call(server):
    assert fetch(server.http + CHOOSE_MOVE, REQUEST, {"origin": server.http}).status == 200
    unasked = {
        "origin": SITE,
        "content-type": "text/plain",
    }  # a browser sends this with no preflight
    assert "--allow-origin" in fetch(server.http + CHOOSE_MOVE, REQUEST, unasked).json()["message"]


@pytest.mark.parametrize(
    ("host", "status"),
    [("rebound.example", 403), ("localhost.example:80", 403), ("localhost:1", 200), ("[::1]", 200)],
)
def test_a_foreign_name_for_loopback_is_not_the_servers_own(server, host, status):
    page = {"host": host, "origin": f"http://{host}", "sec-fetch-site": "same-origin"}
    reply = fetch(server.http + CHOOSE_MOVE, REQUEST, page)
    assert (reply.status, b"--allow-origin" in reply.body) == (status, status == 403)
    assert fetch(server.http + CHOOSE_MOVE, REQUEST, {"host": host}).status == 200
    assert is_origin_allowed(page, [page["origin"]], is_local=True)
    assert is_origin_allowed(page, [], is_local=False)


def test_a_call_without_a_token_is_refused_before_its_body_is_sent(locked):
    port = int(locked.server.http.rpartition(":")[2])
    context = ssl.create_default_context(cadata=locked.trusted.decode())
    plain = socket.create_connection(("127.0.0.1", port), PATIENCE)
    with context.wrap_socket(plain, server_hostname="127.0.0.1") as connection:
        head = f"POST {CHOOSE_MOVE} HTTP/1.1\r\nhost: a\r\ncontent-length: 2000000\r\n\r\n"
        connection.sendall(head.encode())
        assert connection.recv(12) == b"HTTP/1.1 401"

    credentials, is_over = grpc.ssl_channel_credentials(locked.trusted), threading.Event()
    with grpc.secure_channel(locked.server.grpc.removeprefix("grpcs://"), credentials) as channel:
        never_sent = iter(is_over.wait, True)
        call = channel.stream_unary(CHOOSE_MOVE).future(never_sent, timeout=PATIENCE)
        assert call.code() == grpc.StatusCode.UNAUTHENTICATED
        is_over.set()


def test_an_operators_cap_refuses_a_greater_limit_and_bounds_a_search_without_one(locked):
    with locked.client("grpc") as client:
        with pytest.raises(InvalidArgumentError, match="from 1 to 100, not 101"):
            client.choose_move(state=STATE, limits={"time_ms": 101})
        stats = client.choose_move(state=STATE, limits=ENDLESS).stats
    assert stats.stop_reason == bot_pb2.STOP_REASON_TIME


def test_a_loaded_deck_is_known_by_name(locked):
    with locked.client("grpc") as client:
        state = client.new_game(game="quartetnary", quartets={"deck_name": "Pets"}).state
    assert state.quartets.deck_size <= 2


def test_the_table_can_be_left_out(locked):
    assert locked.fetch("/").status == 404


@pytest.mark.parametrize(
    ("address", "has_token", "has_tls", "warning"),
    [
        ("127.0.0.1", False, False, None),
        ("::1", False, False, None),
        ("0.0.0.0", False, True, "without a token"),
        ("::", False, False, "without a token"),
        ("0.0.0.0", True, False, "without TLS"),
        ("0.0.0.0", True, True, None),
    ],
)
def test_exposure_without_a_token_or_tls_earns_a_warning(address, has_token, has_tls, warning):
    danger = danger_of_exposure(address, has_token=has_token, has_tls=has_tls)
    assert warning in danger if warning else not danger
