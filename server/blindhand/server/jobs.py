"""What the server and a worker say to each other, each as MessagePack after its length."""

import struct

import msgspec

LENGTH = struct.Struct("=I")
JOB_NUMBER = struct.Struct("=Q")
"""Written to a worker's second channel, it asks that job to stop."""


class Job(msgspec.Struct, array_like=True):
    """A request as it came, and its Call. All processes share the clock of time.monotonic."""

    method: str
    body: bytes
    is_json: bool
    arrival: float
    seconds_read: float
    """How much of the time since its arrival went on reading it, and so was no wait."""

    deadline: float
    time_share: float
    is_hurried: bool
    is_stopped: bool
    cores: int
    niceness: int
    wants_limits: bool
    """Whether to answer only with the request's `limits`, by which it is then admitted."""

    number: int = 0


class Ready(msgspec.Struct, array_like=True, tag=0):
    pid: int


class Reply(msgspec.Struct, array_like=True, tag=1):
    """A job has one for each response of a stream, and a last one in any case."""

    is_last: bool
    body: bytes = b""
    search: tuple[int, int] | None = None
    """The playouts so far, and the stop reason."""

    is_guess: bool = False
    """Whether the server left the search too little time to try each of its candidates."""

    status: bytes = b""
    """A google.rpc.Status, if the request was refused."""

    fault: dict[str, object] = msgspec.field(default_factory=dict)
    """What to log of an error. With no `status`, the error is our own."""

    cpu_seconds: float = 0.0


def frame(message: Job | Ready | Reply) -> bytes:
    data = msgspec.msgpack.encode(message)
    return LENGTH.pack(len(data)) + data


read_job = msgspec.msgpack.Decoder(Job).decode
read_report = msgspec.msgpack.Decoder(Ready | Reply).decode
