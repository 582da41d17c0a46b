"""`blindhand serve`."""

import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from blindhand.cli import options
from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.engine.call import MAX_LIMITS
from blindhand.table import FOLDER as TABLE_FOLDER

if TYPE_CHECKING:
    from blindhand.server.lifecycle import Addresses
    from blindhand.server.settings import Settings

_GRPC_PORT, _HTTP_PORT = 50051, 8080

EXAMPLE = """\
{"state": {"quartets": {"toMove": 0, "deckSize": 45,
    "players": [{"hand": ["hadean/1", "hadean/3", "permian/2", "permian/4",
                          "jurassic/1", "neogene/2", "archean/4"]}, {"handSize": 8}],
    "log": [{"ask": {"seat": 1, "target": 0, "card": "hadean/2", "hit": false}},
            {"draw": {"seat": 1}}]}}}"""


def _flag(name: str, meaning: str, **bounds: Any) -> Any:
    variable = f"BLINDHAND_{name.upper().replace('-', '_')}"
    return typer.Option(f"--{name}", envvar=variable, help=meaning, **bounds)


def _port(name: str, default: int) -> Any:
    def read(given: str | int) -> int:
        # Kubernetes sets such a variable for each Service, and one may be named blindhand-grpc.
        return default if str(given).startswith("tcp://") else _read_port(given)

    return _flag(name, "0 takes any free port.", parser=read, metavar="PORT")


def _read_port(given: str | int) -> int:
    text = str(given).strip()
    if not (text.isdecimal() and len(text) <= 5 and int(text) <= 65535):
        raise typer.BadParameter(f"expected a number from 0 to 65535, not {quote(text)}")
    return int(text)


def _cap(limit: str) -> Any:
    meaning = f"The most that limits.{limit} may ask for."
    return _flag(f"max-{limit.replace('_', '-')}", meaning, min=1, max=MAX_LIMITS[limit])


def serve(
    host: Annotated[str, _flag("host", "0.0.0.0 opens it to other machines.")] = "127.0.0.1",
    grpc_port: Annotated[int, _port("grpc-port", _GRPC_PORT)] = _GRPC_PORT,
    http_port: Annotated[int, _port("http-port", _HTTP_PORT)] = _HTTP_PORT,
    workers: Annotated[
        int | None, _flag("workers", "Searches at once. Default: one a core.", min=1, max=1024)
    ] = None,
    queue: Annotated[
        int | None, _flag("queue", "Searches that may wait. Default: 32 a worker.", min=0)
    ] = None,
    load: options.Load = None,
    games: options.Games = None,
    token_file: Annotated[
        Path | None, _flag("token-file", "Bearer tokens, one a line. Or set BLINDHAND_TOKEN.")
    ] = None,
    tls_cert: Annotated[Path | None, _flag("tls-cert", "A certificate chain, as PEM.")] = None,
    tls_key: Annotated[Path | None, _flag("tls-key", "Its private key, as PEM.")] = None,
    allow_origin: Annotated[
        list[str] | None,
        _flag("allow-origin", "A site whose pages may call, or * for all. May be repeated."),
    ] = None,
    max_message_bytes: Annotated[
        int, _flag("max-message-bytes", "The largest request.", min=2**16, max=2**30)
    ] = 2 * 2**20,
    max_playouts: Annotated[int, _cap("playouts")] = MAX_LIMITS["playouts"],
    max_time_ms: Annotated[int, _cap("time_ms")] = MAX_LIMITS["time_ms"],
    max_threads: Annotated[int, _cap("threads")] = MAX_LIMITS["threads"],
    max_nodes: Annotated[int, _cap("nodes")] = MAX_LIMITS["nodes"],
    max_step_ms: Annotated[
        int,
        _flag("max-step-ms", "The longest for a referee call, or a Python game's method.", min=100),
    ] = 5000,
    worker_memory_mb: Annotated[
        int, _flag("worker-memory-mb", "A worker that holds more is replaced.", min=150)
    ] = 1000,
    max_calls_per_caller: Annotated[
        int | None,
        _flag("max-calls-per-caller", "Running or waiting, in each lane. Default: any.", min=1),
    ] = None,
    caller_header: Annotated[
        str | None,
        _flag("caller-header", "Where a proxy names the caller. Default: go by token or address."),
    ] = None,
    drain_delay: Annotated[
        float,
        _flag("drain-delay", "Seconds to serve on after SIGTERM, failing health checks.", min=0),
    ] = 0,
    drain_grace: Annotated[
        float, _flag("drain-grace", "Seconds more until searches must answer at once.", min=0)
    ] = 5,
    table: Annotated[
        bool,
        typer.Option(envvar="BLINDHAND_TABLE", help="Serve the browser table at the HTTP root."),
    ] = True,
    log_level: Annotated[
        Literal["info", "warning", "error"], _flag("log-level", "info logs every call.")
    ] = "info",
) -> None:
    """Serve bots and the referee over gRPC and HTTP."""
    from blindhand.server import lifecycle
    from blindhand.server.settings import Settings, usable_cores

    workers = workers or usable_cores()
    settings = Settings(
        host=host,
        grpc_port=grpc_port,
        http_port=http_port,
        workers=workers,
        queue=32 * workers if queue is None else queue,
        max_message_bytes=max_message_bytes,
        max_limits={
            "playouts": max_playouts,
            "time_ms": max_time_ms,
            "threads": max_threads,
            "nodes": max_nodes,
        },
        max_step_ms=max_step_ms,
        worker_memory_mb=worker_memory_mb,
        max_calls_per_caller=max_calls_per_caller,
        caller_header=caller_header,
        drain_delay=drain_delay,
        drain_grace=drain_grace,
        tokens=options.read_tokens(token_file),
        origins=[
            _origin(each) for listed in allow_origin or () for each in listed.split(",") if each
        ],
        tls_cert=tls_cert,
        tls_key=tls_key,
        static_folder=TABLE_FOLDER if table else None,
    )
    level = logging.getLevelNamesMapping()[log_level.upper()]
    engine = options.open_engine(load, games)
    lifecycle.serve(engine, settings, level, lambda addresses: _greet(addresses, settings))


def _origin(text: str) -> str:
    """An origin as browsers write it."""
    origin = text.strip().lower().rstrip("/")
    if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/\s*]+", origin):
        cause = f"expected an origin such as https://games.example, not {quote(text)}"
        raise InvalidArgumentError("--allow-origin", cause)
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _greet(addresses: "Addresses", settings: "Settings") -> None:
    url = f"{'https' if settings.tls_cert else 'http'}://{addresses.http}"
    local_url = url.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
    token = ' -H "authorization: Bearer $BLINDHAND_TOKEN"' if settings.tokens else ""
    table = f"Play in a browser at {local_url}/\n" if settings.static_folder else ""
    print(
        f"gRPC  {'grpcs://' if settings.tls_cert else ''}{addresses.grpc}\n"
        f"HTTP  {url}\n\n{table}"
        "Ask for a move:\n\n"
        f"curl {local_url}/blindhand.v1.BotService/ChooseMove \\\n"
        f"  -H 'content-type: application/json'{token} -d '\n{EXAMPLE}'\n",
        flush=True,
    )
