"""The client for asyncio."""

import asyncio
import contextlib
import os
from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any, Self, TypeVar

from blindhand.client.attempts import Attempts, Request
from blindhand.client.transport import AsyncTransport, Remote
from blindhand.core.status import ServiceError
from blindhand.v1 import bot_pb2, referee_pb2

if TYPE_CHECKING:
    from blindhand.engine.engine import Engine

R = TypeVar("R")


class AsyncClient:
    """The same as Client, with methods to await. Cancelling a call's task stops its search."""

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

    async def choose_move(
        self, request: Request = None, /, **fields: Any
    ) -> bot_pb2.ChooseMoveResponse:
        return await self._call("ChooseMove", request, fields, bot_pb2.ChooseMoveResponse)

    async def hint(self, request: Request = None, /, **fields: Any) -> bot_pb2.HintResponse:
        return await self._call("Hint", request, fields, bot_pb2.HintResponse)

    async def review(self, request: Request = None, /, **fields: Any) -> bot_pb2.ReviewResponse:
        return await self._call("Review", request, fields, bot_pb2.ReviewResponse)

    async def list_games(
        self, request: Request = None, /, **fields: Any
    ) -> referee_pb2.ListGamesResponse:
        return await self._call("ListGames", request, fields, referee_pb2.ListGamesResponse)

    async def new_game(
        self, request: Request = None, /, **fields: Any
    ) -> referee_pb2.NewGameResponse:
        return await self._call("NewGame", request, fields, referee_pb2.NewGameResponse)

    async def list_moves(
        self, request: Request = None, /, **fields: Any
    ) -> referee_pb2.ListMovesResponse:
        return await self._call("ListMoves", request, fields, referee_pb2.ListMovesResponse)

    async def apply_move(
        self, request: Request = None, /, **fields: Any
    ) -> referee_pb2.ApplyMoveResponse:
        return await self._call("ApplyMove", request, fields, referee_pb2.ApplyMoveResponse)

    async def view(self, request: Request = None, /, **fields: Any) -> referee_pb2.ViewResponse:
        return await self._call("View", request, fields, referee_pb2.ViewResponse)

    def stream_hint(
        self, request: Request = None, /, **fields: Any
    ) -> AsyncGenerator[bot_pb2.HintResponse]:
        return self._stream("StreamHint", request, fields, bot_pb2.HintResponse)

    def stream_review(
        self, request: Request = None, /, **fields: Any
    ) -> AsyncGenerator[bot_pb2.ReviewResponse]:
        return self._stream("StreamReview", request, fields, bot_pb2.ReviewResponse)

    async def close(self) -> None:
        await self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _call(
        self, name: str, request: Request, fields: dict[str, Any], answer: type[R]
    ) -> R:
        attempts = Attempts(name, request, fields, self._timeout, self._retries)
        while True:
            try:
                left = attempts.seconds_left()
                response: R = await self._transport.call(attempts.method, attempts.request, left)
                return response
            except ServiceError as error:
                await asyncio.sleep(attempts.pause_after(error))

    async def _stream(
        self, name: str, request: Request, fields: dict[str, Any], answer: type[R]
    ) -> AsyncGenerator[R]:
        attempts = Attempts(name, request, fields, self._timeout, self._retries)
        while True:
            left = attempts.seconds_left()
            responses = self._transport.stream(attempts.method, attempts.request, left)
            try:
                async with contextlib.aclosing(responses):
                    async for response in responses:
                        attempts.give_up_retrying()
                        yield response
                return
            except ServiceError as error:
                await asyncio.sleep(attempts.pause_after(error))


def _connect(
    server: "str | Engine | None", token: str | None, ca_file: str | os.PathLike[str] | None
) -> AsyncTransport:
    """Imports only the transport that is needed: each takes a tenth of a second."""
    if not isinstance(server, str):
        from blindhand.client.in_process import AsyncInProcess

        return AsyncInProcess(server)
    if (remote := Remote.at(server, token, ca_file)).is_http:
        from blindhand.client.over_http import AsyncOverHttp

        return AsyncOverHttp(remote)
    from blindhand.client.over_grpc import AsyncOverGrpc

    return AsyncOverGrpc(remote)
