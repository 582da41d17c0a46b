"""Starting both transports, and draining them."""

import asyncio
import contextlib
import errno
import faulthandler
import gc
import logging
import signal
import socket
import ssl
import sys
from collections.abc import Callable
from typing import NamedTuple

from blindhand.engine.call import ENGINE_VERSION
from blindhand.engine.engine import Engine
from blindhand.server.access import danger_of_exposure
from blindhand.server.grpc_transport import GrpcTransport
from blindhand.server.http_transport import HttpTransport
from blindhand.server.logs import Log
from blindhand.server.memory import return_large_blocks
from blindhand.server.service import Service
from blindhand.server.settings import Settings, StartupError

_LAST_ANSWERS_SECONDS = 5  # after the grace, for stopped searches to send what they have


class Addresses(NamedTuple):
    """Each is host:port."""

    grpc: str
    http: str


def serve(
    engine: Engine, settings: Settings, log_level: int, on_ready: Callable[[Addresses], None]
) -> None:
    """Serves until SIGTERM or SIGINT, then finishes the calls in flight."""
    _check_certificate(settings)
    sys.setswitchinterval(0.001)  # a worker that holds the GIL delays the event loop this long
    return_large_blocks()
    faulthandler.enable()  # a crash in compiled code then says where
    log = Log(log_level)
    logging.getLogger().addHandler(log)
    try:
        asyncio.run(_serve(Service(engine, settings, log), settings, log, on_ready))
    finally:
        log.finish()


async def _serve(
    service: Service, settings: Settings, log: Log, on_ready: Callable[[Addresses], None]
) -> None:
    stop, stop_now = _watch_signals()
    grpc, http = GrpcTransport(service, settings), HttpTransport(service, settings)

    # gRPC does not say why it cannot bind, so try its port first with a socket that does.
    with _listen(settings.host, settings.grpc_port, "--grpc-port") as trial:
        listener = _listen(settings.host, settings.http_port, "--http-port")
        ip = trial.getsockname()[0]
    host = f"[{ip}]" if ":" in ip else ip
    grpc_port = await grpc.start(f"{host}:{settings.grpc_port}")
    await http.start(listener)
    addresses = Addresses(f"{host}:{grpc_port}", f"{host}:{listener.getsockname()[1]}")

    gc.freeze()  # a full collection would otherwise walk every module, in the middle of a call
    facts = {"version": ENGINE_VERSION, "workers": settings.workers, **addresses._asdict()}
    log.write(logging.INFO, "started", **facts)
    has_token, has_tls = bool(settings.tokens), bool(settings.tls_cert)
    if danger := danger_of_exposure(ip, has_token=has_token, has_tls=has_tls):
        log.write(logging.WARNING, "exposed", message=danger)
    on_ready(addresses)

    await stop.wait()
    log.write(logging.INFO, "draining")
    service.is_draining = True
    await grpc.report_draining()
    await _wait(stop_now, settings.drain_delay)
    patience = settings.drain_grace + _LAST_ANSWERS_SECONDS
    stopped = asyncio.gather(grpc.stop(patience), http.stop(patience))
    stopped.add_done_callback(lambda _: stop_now.set())
    await _wait(stop_now, settings.drain_grace)
    service.hurry()
    await stopped
    await asyncio.to_thread(service.admission.close)
    log.write(logging.INFO, "stopped")


def _watch_signals() -> tuple[asyncio.Event, asyncio.Event]:
    """One event for the first signal, and one for a second, which cuts the drain short."""
    first, second = asyncio.Event(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(
            number, lambda: (second if first.is_set() else first).set()
        )
    return first, second


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)


def _listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, _, _, _, address = min(found, key=lambda each: each[0])  # IPv4 first
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            cause = f"port {port} is already in use; stop what holds it, or choose another {flag}"
            raise StartupError(cause) from None
        raise StartupError(f"cannot listen on {host} port {port}: {error}") from None
    # Connections inherit this. Without it, a body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _check_certificate(settings: Settings) -> None:
    if bool(settings.tls_cert) != bool(settings.tls_key):
        raise StartupError("TLS needs both --tls-cert and --tls-key")
    if settings.tls_cert:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
        except OSError as error:
            cause = "--tls-cert and --tls-key must be a certificate and its unencrypted key, as PEM"
            raise StartupError(f"{cause}: {error}") from None
