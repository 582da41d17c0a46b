"""A bot at a gRPC address."""

import grpc

from blindhand.arena.bots import ForfeitError, OutsideBot
from blindhand.arena.specs import GRPC, Spec
from blindhand.core.errors import FailedPreconditionError, quote
from blindhand.v1 import bot_pb2, bot_pb2_grpc

_SECONDS_TO_CONNECT = 5
_CHANNEL_OPTIONS = [
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
]


class RemoteBot(OutsideBot):
    """Uses a bare stub: a client's retries would hide the failures that the arena counts."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._target = spec.target
        self._channel = grpc.insecure_channel(spec.target.removeprefix(GRPC), _CHANNEL_OPTIONS)
        self._stub = bot_pb2_grpc.BotServiceStub(self._channel)
        self._is_connected = False

    def get_ready(self) -> None:
        """A server that dies loses the game in hand. One that stays down ends the run."""
        if self._is_connected:
            return
        connected = grpc.channel_ready_future(self._channel)
        try:
            connected.result(_SECONDS_TO_CONNECT)
        except grpc.FutureTimeoutError:
            connected.cancel()
            raise FailedPreconditionError(f"no gRPC server at {quote(self._target)}") from None
        self._is_connected = True

    def close(self) -> None:
        self._channel.close()

    def _ask(self, request: bot_pb2.ChooseMoveRequest) -> bot_pb2.ChooseMoveResponse:
        try:
            return self._stub.ChooseMove(request, timeout=self.timeout)
        except grpc.RpcError as error:
            if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
                raise self._late() from None
            self._is_connected = error.code() != grpc.StatusCode.UNAVAILABLE
            raise ForfeitError("crash", f"{error.code().name}: {error.details()}") from None
