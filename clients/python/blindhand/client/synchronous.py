"""The client for ordinary code."""

import contextlib
import os
import time
from collections.abc import Generator
from typing import TYPE_CHECKING, Any, Self, TypeVar

from blindhand.client.attempts import Attempts, Request
from blindhand.client.transport import Remote, Transport
from blindhand.core.status import ServiceError
from blindhand.v1 import bot_pb2, referee_pb2

if TYPE_CHECKING:
    from blindhand.engine.engine import Engine

R = TypeVar("R")


class Client:
    """Both services, in this process or on a server. Any thread may call it.

    `server` is "host:port" for gRPC ("grpcs://host:port" with TLS), an http or https URL, an
    Engine, or nothing for a new Engine. `ca_file` holds the certificates to trust in place of the
    system's. A call to a server that is busy or out of reach is tried again up to `retries` times.

    Each method takes its request as a message, a dict or keywords, and a `timeout` in seconds,
    retries included, in place of the client's. A search answers in time with the best it has.
    """

    def __init__(
        self,
        server: "str | Engine | None" = None,
        *,
        token: str | None = None,
        ca_file: str | os.PathLike[str] | None = None,
        timeout: float | None = None,
        retries: int = 4,
    ) -> None:
        self._timeout = timeout
        self._retries = retries
        self._transport = _connect(server, token, ca_file)

    def choose_move(self, request: Request = None, /, **fields: Any) -> bot_pb2.ChooseMoveResponse:
        """The bot's move for `state`."""
        return self._call("ChooseMove", request, fields, bot_pb2.ChooseMoveResponse)

    def hint(self, request: Request = None, /, **fields: Any) -> bot_pb2.HintResponse:
        """The moves in `state`, best first, with chances and reasons."""
        return self._call("Hint", request, fields, bot_pb2.HintResponse)

    def review(self, request: Request = None, /, **fields: Any) -> bot_pb2.ReviewResponse:
        """Grades a `move` in `state`, or one seat's moves in a `record`."""
        return self._call("Review", request, fields, bot_pb2.ReviewResponse)

    def list_games(
        self, request: Request = None, /, **fields: Any
    ) -> referee_pb2.ListGamesResponse:
        """The games on offer, with their decks and component sets."""
        return self._call("ListGames", request, fields, referee_pb2.ListGamesResponse)

    def new_game(self, request: Request = None, /, **fields: Any) -> referee_pb2.NewGameResponse:
        """Deals `game`. The state that it answers with is secret."""
        return self._call("NewGame", request, fields, referee_pb2.NewGameResponse)

    def list_moves(
        self, request: Request = None, /, **fields: Any
    ) -> referee_pb2.ListMovesResponse:
        """The legal moves in `state`."""
        return self._call("ListMoves", request, fields, referee_pb2.ListMovesResponse)

    def apply_move(
        self, request: Request = None, /, **fields: Any
    ) -> referee_pb2.ApplyMoveResponse:
        """Plays `move` on a full `state`."""
        return self._call("ApplyMove", request, fields, referee_pb2.ApplyMoveResponse)

    def view(self, request: Request = None, /, **fields: Any) -> referee_pb2.ViewResponse:
        """What `seat`, or else a spectator, may see of `state`."""
        return self._call("View", request, fields, referee_pb2.ViewResponse)

    def stream_hint(
        self, request: Request = None, /, **fields: Any
    ) -> Generator[bot_pb2.HintResponse]:
        """A first hint at once, then better ones. Closing the generator cancels the search."""
        return self._stream("StreamHint", request, fields, bot_pb2.HintResponse)

    def stream_review(
        self, request: Request = None, /, **fields: Any
    ) -> Generator[bot_pb2.ReviewResponse]:
        """A review as it proceeds. The last answer is the whole of it."""
        return self._stream("StreamReview", request, fields, bot_pb2.ReviewResponse)

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _call(self, name: str, request: Request, fields: dict[str, Any], answer: type[R]) -> R:
        attempts = Attempts(name, request, fields, self._timeout, self._retries)
        while True:
            try:
                left = attempts.seconds_left()
                response: R = self._transport.call(attempts.method, attempts.request, left)
                return response
            except ServiceError as error:
                time.sleep(attempts.pause_after(error))

    def _stream(
        self, name: str, request: Request, fields: dict[str, Any], answer: type[R]
    ) -> Generator[R]:
        attempts = Attempts(name, request, fields, self._timeout, self._retries)
        while True:
            left = attempts.seconds_left()
            responses = self._transport.stream(attempts.method, attempts.request, left)
            try:
                with contextlib.closing(responses):
                    for response in responses:
                        attempts.give_up_retrying()
                        yield response
                return
            except ServiceError as error:
                time.sleep(attempts.pause_after(error))


def _connect(
    server: "str | Engine | None", token: str | None, ca_file: str | os.PathLike[str] | None
) -> Transport:
    """Imports only the transport that is needed: each takes a tenth of a second."""
    if not isinstance(server, str):
        from blindhand.client.in_process import InProcess

        return InProcess(server)
    if (remote := Remote.at(server, token, ca_file)).is_http:
        from blindhand.client.over_http import OverHttp

        return OverHttp(remote)
    from blindhand.client.over_grpc import OverGrpc

    return OverGrpc(remote)
