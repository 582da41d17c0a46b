"""The Python client among certificates, proxies and event loops. All of them are on loopback."""

import asyncio
import contextlib
import http.server
import socketserver
import ssl
import threading

import pytest
import trustme

from blindhand.bench.server_process import ServerProcess
from blindhand.client import AsyncClient, Client, InvalidArgumentError, ServiceError

# Only a proxy of the test's own is ever given this name.
BEHIND_A_PROXY = "http://blindhand.invalid:8080"


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture(scope="module")
def tls_server(authority, tmp_path_factory):
    pem = tmp_path_factory.mktemp("tls") / "server.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    with ServerProcess("--workers", 1, "--tls-cert", pem, "--tls-key", pem) as server:
        yield server


@pytest.mark.parametrize("transport", ["grpc", "http"])
def test_the_systems_certificates_are_trusted(tls_server, authority, transport, monkeypatch):
    address = getattr(tls_server, transport)
    with Client(address, retries=0) as client, pytest.raises(ServiceError) as failure:
        client.list_games()
    assert "HTTP port" not in str(failure.value)
    with authority.cert_pem.tempfile() as roots:
        monkeypatch.setenv("SSL_CERT_FILE", roots)
        with Client(address, retries=0) as client:
            assert client.list_games().games


@pytest.mark.parametrize("scheme", ["grpcs", "https"])
@pytest.mark.parametrize("text", ["", "no certificate", None])
def test_a_ca_file_with_no_certificate_is_refused(tmp_path, scheme, text):
    if text is not None:
        (tmp_path / "ca.pem").write_text(text)
    with pytest.raises(InvalidArgumentError, match="ca_file: "):
        Client(f"{scheme}://127.0.0.1:1", ca_file=tmp_path / "ca.pem")


def test_certificates_are_judged_alike_whatever_pythons_defaults_are(authority, monkeypatch):
    made, usual = [], ssl.create_default_context

    def as_in_python_3_13(**options):
        made.append(usual(**options))
        made[-1].verify_flags |= ssl.VERIFY_X509_STRICT
        return made[-1]

    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    with authority.cert_pem.tempfile() as ca_file:
        Client("https://127.0.0.1:1", ca_file=ca_file).close()
    assert {each.verify_flags & ssl.VERIFY_X509_STRICT for each in made} == {0}


@contextlib.contextmanager
def serving(handler):
    with socketserver.TCPServer(("127.0.0.1", 0), handler) as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{mock.server_address[1]}"
        finally:
            mock.shutdown()


def answering(status, paths, **headers):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            paths.append(self.path)
            self.send_response(status)
            for name, value in {"content-length": "0", **headers}.items():
                self.send_header(name, value)
            self.end_headers()

    return serving(Handler)


@pytest.fixture
def proxy_variables(monkeypatch):
    def set_only(**variables):
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return set_only


def test_a_proxy_is_used_whatever_the_other_variables_hold(proxy_variables):
    paths = []
    with answering(403, paths) as proxy:
        proxy_variables(HTTP_PROXY=proxy, ALL_PROXY="gopher://", NO_PROXY="fd00::/8")
        with Client(BEHIND_A_PROXY) as client, pytest.raises(ServiceError, match="status 403"):
            client.list_games()
    assert paths == [f"{BEHIND_A_PROXY}/blindhand.v1.RefereeService/ListGames"]


@pytest.mark.parametrize("reply", [b"\x05\xff", b"", b"nonsense"])
def test_a_socks_proxy_is_spoken_to_and_its_refusal_is_one_of_our_errors(proxy_variables, reply):
    versions = []

    class Refusing(socketserver.BaseRequestHandler):
        def handle(self):
            versions.append(self.request.recv(16)[0])
            self.request.sendall(reply)

    with serving(Refusing) as proxy:
        proxy_variables(ALL_PROXY=f"socks5://{proxy}")
        with Client(BEHIND_A_PROXY, retries=0) as client, pytest.raises(ServiceError):
            client.list_games()
    assert versions == [5]


def test_a_proxy_of_an_unknown_kind_is_named_without_its_password(proxy_variables):
    proxy_variables(ALL_PROXY="gopher://me:secret@127.0.0.1:1")
    with pytest.raises(InvalidArgumentError, match=r"^ALL_PROXY: [^@]*$"):
        Client(BEHIND_A_PROXY)


def test_a_redirect_is_named_and_not_followed(tls_server):
    with answering(308, [], location=tls_server.http) as address:
        client = Client(f"http://{address}")
        with client, pytest.raises(InvalidArgumentError, match=f"redirects to '{tls_server.http}"):
            client.list_games()


@pytest.mark.parametrize("transport", ["grpc", "http"])
def test_an_async_client_outlives_its_event_loop(server, transport):
    client = AsyncClient(getattr(server, transport), retries=0)
    assert asyncio.run(client.list_games()) == asyncio.run(client.list_games())
    asyncio.run(client.close())
