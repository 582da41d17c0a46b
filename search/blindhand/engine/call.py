"""The clock and the stop flag of one call, and the budget that they leave a search."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version

from blindhand.core.errors import InvalidArgumentError
from blindhand.search.limits import Limit, StopFlag
from blindhand.search.search import MAX_NODES, Budget
from blindhand.v1 import bot_pb2

ENGINE_VERSION = version("blindhand")

MAX_LIMITS = {"playouts": 100_000_000, "time_ms": 600_000, "nodes": 2 * MAX_NODES, "threads": 64}

# Time kept back from a deadline to encode and send the answer: this much, and this share.
_REPLY_SECONDS = 0.02
_REPLY_SHARE = 0.1


@dataclass
class Call:
    """What a transport knows about a call. Times are on the clock of time.monotonic."""

    arrival: float = field(default_factory=time.monotonic)
    deadline: float = math.inf
    stop: StopFlag = field(default_factory=StopFlag)
    time_share: float = 1.0
    """Below 1, a busy server grants only this much of a time limit."""

    is_hurried: bool = False
    """Whether the server took time from it: by queueing it, or by stopping it to shut down."""

    longest_ms: int = MAX_LIMITS["time_ms"]
    """How long a search with no time limit of its own may take."""

    cores: int | None = None
    """How many a server has granted it."""

    def budget(self, limits: bot_pb2.Limits, default_playouts: int) -> Budget:
        check_limits(limits)
        playouts = limits.playouts or (
            MAX_LIMITS["playouts"] if limits.time_ms else default_playouts
        )
        return Budget(
            playouts=playouts,
            deadline=self.answer_by(limits),
            nodes=limits.nodes or None,
            threads=limits.threads or 1,
            cores=self.cores,
            may_settle=not (limits.playouts or limits.time_ms),
        )

    def stop_reason(self, limit: Limit, limits: bot_pb2.Limits) -> bot_pb2.StopReason.ValueType:
        if limit == Limit.STOP_FLAG and self.is_hurried:
            return bot_pb2.STOP_REASON_LOAD
        if limit != Limit.TIME:
            return _STOP_REASONS[limit]
        if self._last_moment() < self._end_of_time_limit(limits):
            return bot_pb2.STOP_REASON_DEADLINE
        is_cut = limits.time_ms and (self.time_share < 1 or self.is_hurried)
        return bot_pb2.STOP_REASON_LOAD if is_cut else bot_pb2.STOP_REASON_TIME

    def answer_by(self, limits: bot_pb2.Limits) -> float:
        """When the search must end, for the time limit or for the deadline."""
        return min(self._end_of_time_limit(limits), self._last_moment())

    def elapsed_ms(self) -> float:
        return round(1000 * (time.monotonic() - self.arrival), 3)

    def _end_of_time_limit(self, limits: bot_pb2.Limits) -> float:
        return self.arrival + (limits.time_ms * self.time_share or self.longest_ms) / 1000

    def _last_moment(self) -> float:
        return self.arrival + (self.deadline - self.arrival) * (1 - _REPLY_SHARE) - _REPLY_SECONDS


_STOP_REASONS = {
    Limit.NONE: bot_pb2.STOP_REASON_UNSPECIFIED,
    Limit.PLAYOUTS: bot_pb2.STOP_REASON_PLAYOUTS,
    Limit.NODES: bot_pb2.STOP_REASON_NODES,
    Limit.SETTLED: bot_pb2.STOP_REASON_SETTLED,
    Limit.STOP_FLAG: bot_pb2.STOP_REASON_CANCELLED,
}


def check_limits(limits: bot_pb2.Limits, most: Mapping[str, int] = MAX_LIMITS) -> None:
    for limit, value in limits.ListFields():
        if not 1 <= value <= most[limit.name]:
            cause = f"must be from 1 to {most[limit.name]:,}, not {value:,}"
            raise InvalidArgumentError(f"limits.{limit.name}", cause)
