"""The arguments that several commands share, and what they lead to."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer
from google.protobuf.message import Message

from blindhand.client import Client
from blindhand.core.documents import read_document, read_request
from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.messages import from_tree
from blindhand.v1 import game_pb2

if TYPE_CHECKING:
    from blindhand.engine.engine import Engine

M = TypeVar("M", bound=Message)

MAX_FILE_BYTES = 16 * 2**20  # once parsed, it can take 30 times as much

File = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="A state or a whole request, as JSON, YAML or protobuf; - is stdin."
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Server = Annotated[
    str | None,
    typer.Option(
        "--server",
        envvar="BLINDHAND_SERVER",
        metavar="ADDRESS",
        help="Ask a server: host:port for gRPC, or a grpcs, http or https URL. "
        "Reads BLINDHAND_TOKEN or BLINDHAND_TOKEN_FILE, and BLINDHAND_CA_FILE.",
    ),
]
Load = Annotated[
    list[str] | None,
    typer.Option(
        "--load",
        envvar="BLINDHAND_LOAD",
        metavar="GAME=FILE",
        help="Make a deck or component set known by its name. May be repeated.",
    ),
]
Games = Annotated[
    list[str] | None,
    typer.Option(
        "--game",
        envvar="BLINDHAND_GAME",
        metavar="FILE.py",
        help="Add a game written in Python: FILE.py, MODULE:CLASS, or the example "
        "crazy-eights. May be repeated.",
    ),
]
Level = Annotated[
    str | None, typer.Option("--level", help="beginner, easy, medium, hard or expert (default).")
]
Seat = Annotated[int | None, typer.Option("--seat", help="Default: the seat to move.")]
Seed = Annotated[int | None, typer.Option("--seed", help="Makes the answer repeatable.")]
Playouts = Annotated[int | None, typer.Option("--playouts", help="Stop after this many playouts.")]
TimeMs = Annotated[int | None, typer.Option("--time-ms", help="Stop after this many milliseconds.")]
Threads = Annotated[int | None, typer.Option("--threads", help="Search on this many threads.")]
Replace = Annotated[
    bool, typer.Option("--replace", help="Replace a report, plot or other result that exists.")
]
LenientLog = Annotated[
    bool,
    typer.Option("--lenient-log", help="Mend a log that cannot have happened, and warn."),
]


def read_file(name: str) -> bytes:
    """The contents of a file, or of standard input for "-"."""
    with contextlib.nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    with naming_file(name):
        if len(data) > MAX_FILE_BYTES:
            raise InvalidArgumentError("", f"larger than {MAX_FILE_BYTES // 2**20} MiB")
    return data


@contextlib.contextmanager
def naming_file(name: str) -> Iterator[None]:
    """Puts a file's name in front of a mistake found in it."""
    try:
        yield
    except InvalidArgumentError as error:
        file = "standard input" if name == "-" else name
        named = InvalidArgumentError(file, str(error))
        named.others = [InvalidArgumentError(file, str(other)) for other in error.others]
        raise named from None


def request_from(
    name: str, request_type: type[M], parts: Sequence[str] = ("state",), **flags: object
) -> M:
    """Reads a file that holds a request, or one of its `parts`. Flags that are set outrank it."""
    data = read_file(name)
    with naming_file(name):
        try:
            request = read_request(data, request_type, *parts)
        except InvalidArgumentError:
            if "record" in parts or not _is_record(data):
                raise
            cause = "this is a game record, not a state; `blindhand review` reads it"
            raise InvalidArgumentError("", cause) from None
    request.MergeFrom(from_tree(flags, request_type))
    return request


def _is_record(data: bytes) -> bool:
    try:
        record = read_document(data, game_pb2.GameRecord)
    except InvalidArgumentError:
        return False
    return record.HasField("start") or bool(record.decisions)


def limits(playouts: int | None, time_ms: int | None, threads: int | None) -> dict[str, int | None]:
    """The `limits` flag of `request_from`."""
    return {"playouts": playouts, "time_ms": time_ms, "threads": threads}


def open_engine(load: Sequence[str] | None = None, games: Sequence[str] | None = None) -> "Engine":
    from blindhand.engine.engine import Engine

    engine = Engine(games or ())
    for entry in load or ():
        game, _, name = entry.partition("=")
        if not name:
            raise InvalidArgumentError("--load", f"expected GAME=FILE, not {quote(entry)}")
        game, data = engine.catalog.find(game, "--load").id, read_file(name)
        with naming_file(name):
            engine.load_components(game, data, Path(name).stem)
    return engine


def open_client(
    server: str | None, load: Sequence[str] | None = None, games: Sequence[str] | None = None
) -> Client:
    """A client of `--server`, or else of an engine in this process."""
    if not server:
        from blindhand.custom.watchdog import exit_when_stuck

        exit_when_stuck()
        return Client(open_engine(load, games))
    if load or games:
        flag = "--load" if load else "--game"
        raise InvalidArgumentError(flag, "a server loads its own: give this to `serve`")
    tokens = read_tokens(os.environ.get("BLINDHAND_TOKEN_FILE"))
    ca_file = os.environ.get("BLINDHAND_CA_FILE")
    return Client(server, token=tokens[0] if tokens else None, ca_file=ca_file)


def read_tokens(file: str | Path | None) -> list[str]:
    """Those in BLINDHAND_TOKEN and in a file, one a line, less # comments. No error shows one."""
    sources = {"BLINDHAND_TOKEN": os.environ.get("BLINDHAND_TOKEN")}
    if file:
        sources[str(file)] = Path(file).read_text("utf-8-sig", errors="replace")
    tokens = []
    for source, text in sources.items():
        if text is None:
            continue
        lines = [line.strip() for line in text.splitlines()]
        found = [line for line in lines if line and not line.startswith("#")]
        if not found:  # most likely a secret that failed to arrive, so do not run without it
            raise InvalidArgumentError(source, "holds no token")
        if not all(token.isascii() and token.isprintable() for token in found):
            raise InvalidArgumentError(source, "a token must be printable ASCII")
        tokens += found
    return tokens
