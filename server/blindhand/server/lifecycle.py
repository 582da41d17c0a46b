"""Starting both transports, and draining them."""

import asyncio
import contextlib
import ctypes
import errno
import faulthandler
import gc
import ipaddress
import logging
import os
import platform
import resource
import signal
import socket
import ssl
import sys
from collections.abc import Callable
from typing import NamedTuple

import uvloop

from blindhand.cards.library.served import compile_library
from blindhand.core.names import suggest
from blindhand.engine.call import ENGINE_VERSION
from blindhand.engine.engine import Engine
from blindhand.server.access import danger_of_exposure
from blindhand.server.admission import Admission
from blindhand.server.leak_check import refuse_leaky_games
from blindhand.server.logs import Log
from blindhand.server.service import Service
from blindhand.server.settings import Settings, StartupError, usable_cores
from blindhand.server.supervisor import Supervisor

# After the grace: for stopped searches to answer, for what was sent to be read, and to hang up.
_LAST_ANSWERS_SECONDS, _LAST_READS_SECONDS, _HANG_UP_SECONDS = 0.45, 0.1, 0.05
_MOST_COMPILERS = 4  # each is a process of about 150 MB
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


class Addresses(NamedTuple):
    """Each is host:port."""

    grpc: str
    http: str


def serve(
    engine: Engine, settings: Settings, log_level: int, on_ready: Callable[[Addresses], None]
) -> None:
    """Serves until SIGTERM or SIGINT, then finishes the calls in flight."""
    _check_certificate(settings)
    _prepare_process()
    refuse_leaky_games(engine.catalog)
    compile_library(min(usable_cores(), _MOST_COMPILERS), _explain_the_wait)
    admission = Admission(settings.workers, settings.queue, settings.max_calls_per_caller)
    supervisor = Supervisor(engine, settings, sum(lane.workers for lane in admission.lanes))
    log = Log(log_level)
    logging.getLogger().addHandler(log)

    async def supervised() -> None:
        try:
            await _serve(Service(admission, supervisor, log), supervisor, log, on_ready)
        finally:
            supervisor.close()

    try:
        uvloop.run(supervised())
    finally:
        logging.getLogger().removeHandler(log)
        log.finish()


def _prepare_process() -> None:
    """The workers inherit all of this."""
    # A closed standard stream's number would go to a socket, and the log with it.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)
    # Each connection is an open file, and the usual soft limit is only 1,024.
    with contextlib.suppress(ValueError, OSError):  # macOS may refuse its own hard limit
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    faulthandler.enable(2)  # a crash in compiled code then says where
    os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"  # or it restarts its threads in a new template
    sys.setswitchinterval(0.001)  # a stop waits this long for the GIL
    suggest("", ())  # imports its library
    if platform.libc_ver()[0] == "glibc":  # left alone, it keeps the most that it has ever needed
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**20)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**22)
        libc.mallopt(_M_ARENA_MAX, 1)  # searches allocate nothing, so threads lose little by it


def _explain_the_wait() -> None:
    if os.isatty(2):  # anything else that reads it expects the log's JSON
        print("Compiling the card games, which is done only once...", file=sys.stderr)


async def _serve(
    service: Service, supervisor: Supervisor, log: Log, on_ready: Callable[[Addresses], None]
) -> None:
    # These are slow to import, and the workers' template warms up meanwhile.
    from blindhand.server.grpc_transport import GrpcTransport
    from blindhand.server.http_transport import HttpTransport

    await supervisor.open(log)
    settings = supervisor.settings
    stop, stop_now = _watch_signals()

    # gRPC does not say why it cannot bind, so try its port first with a socket that does.
    ip = _resolve(settings.host)
    with _listen(ip, settings.grpc_port, "--grpc-port"):
        listener = _listen(ip, settings.http_port, "--http-port")
    grpc = GrpcTransport(service, settings)
    http = HttpTransport(service, settings, ipaddress.ip_address(ip).is_loopback)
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
    stopped = asyncio.gather(grpc.stop(settings.drain_grace + 1), http.stop())
    stopped.add_done_callback(lambda _: stop_now.set())
    await _wait(stop_now, settings.drain_grace)
    service.hurry()
    await asyncio.wait([stopped], timeout=_LAST_ANSWERS_SECONDS)
    supervisor.close()
    await asyncio.wait([stopped], timeout=_LAST_READS_SECONDS)
    http.hang_up()
    await asyncio.wait([asyncio.gather(stopped, grpc.stop(0))], timeout=_HANG_UP_SECONDS)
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


def _resolve(host: str) -> str:
    try:
        found = socket.getaddrinfo(host.strip("[]"), 0, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise StartupError(f"cannot listen on {host}: {error}") from None
    return str(min(found, key=lambda each: each[0])[4][0])  # IPv4 first


def _listen(ip: str, port: int, flag: str) -> socket.socket:
    """Either wildcard means both address families, as it does to gRPC."""
    is_dual = ipaddress.ip_address(ip).is_unspecified and socket.has_dualstack_ipv6()
    host = "::" if is_dual else ip
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, backlog=2048, dualstack_ipv6=is_dual
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = f"port {port} is already in use; stop what holds it, or choose another {flag}"
            raise StartupError(cause) from None
        raise StartupError(f"cannot listen on {ip} port {port}: {error}") from None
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
