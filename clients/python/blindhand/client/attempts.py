"""One call's request, and when to try it again.

A server keeps nothing between calls, so sending one twice can do no harm.
"""

import math
import random
import time
from collections.abc import Mapping
from typing import Any, SupportsFloat

from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError
from blindhand.core.messages import find_field, from_tree
from blindhand.core.status import ServiceError
from blindhand.engine.methods import METHODS

Request = Message | Mapping[str, Any] | None
"""A request message, or its fields as JSON would give them. Keywords replace its fields."""

_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 2.0
_FOR_EVER = 1e6  # seconds; longer timeouts overflow the transports, each in its own way


class Attempts:
    def __init__(
        self,
        name: str,
        request: Request,
        fields: dict[str, Any],
        timeout: float | None,
        retries: int,
    ) -> None:
        timeout = fields.pop("timeout", timeout)
        self.method = METHODS[name]
        self.request = _build(self.method.request_type, request, fields)
        self._deadline = _deadline(timeout)
        self._retries = retries
        self._backoff = _FIRST_PAUSE

    def seconds_left(self) -> float | None:
        return None if self._deadline is None else max(0.0, self._deadline - time.monotonic())

    def give_up_retrying(self) -> None:
        """For a stream that has begun: starting over would take back what it has sent."""
        self._retries = 0

    def pause_after(self, error: ServiceError) -> float:
        """How long to wait before the next attempt. Raises the error if there is to be none."""
        # The jitter keeps callers that failed together from coming back together.
        pause = max(error.retry_after or 0, self._backoff) * random.uniform(1, 1.5)
        is_passing = error.code == "UNAVAILABLE" or error.retry_after is not None
        left = self.seconds_left()
        if not is_passing or self._retries <= 0 or (left is not None and pause >= left):
            raise error
        self._retries -= 1
        self._backoff = min(2 * self._backoff, _LONGEST_PAUSE)
        return pause


def _deadline(timeout: float | None) -> float | None:
    if timeout is None:
        return None
    if not isinstance(timeout, SupportsFloat) or math.isnan(timeout):
        raise InvalidArgumentError("timeout", f"expected seconds or None, not {timeout!r:.40}")
    return time.monotonic() + float(timeout) if timeout < _FOR_EVER else None


def _build(request_type: type[Message], request: Request, fields: dict[str, Any]) -> Message:
    if request is None:
        return from_tree(fields, request_type)
    if type(request) is request_type and not fields:
        return request
    message = from_tree(request, request_type)
    overrides = from_tree(fields, request_type)
    for key in fields:  # so that None, False and [] reset a field
        message.ClearField(find_field(request_type.DESCRIPTOR, key).name)
    message.MergeFrom(overrides)
    return message
