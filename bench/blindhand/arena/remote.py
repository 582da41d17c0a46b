"""A bot at a gRPC or HTTP address."""

import time

from blindhand.arena.bots import ForfeitError, OutsideBot
from blindhand.arena.specs import Spec
from blindhand.client import Client
from blindhand.core.errors import BlindhandError, FailedPreconditionError, quote
from blindhand.v1 import bot_pb2

_SECONDS_TO_CONNECT = 5
_SECONDS_BETWEEN_TRIES = 0.1


class RemoteBot(OutsideBot):
    """Its client does not retry, which would hide the failures that the arena counts."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._target = spec.target
        token, ca_file = spec.access.get("token"), spec.access.get("ca_file")
        self._client = Client(spec.target, token=token, ca_file=ca_file, retries=0)
        self._is_connected = False

    def get_ready(self) -> None:
        """A server that dies loses the game in hand. One that stays down ends the run."""
        give_up = time.monotonic() + _SECONDS_TO_CONNECT
        while not self._is_connected:
            try:
                self._client.list_games(timeout=_SECONDS_TO_CONNECT)
            except BlindhandError as error:  # a server need not offer this call, only answer it
                if error.code in ("UNAVAILABLE", "DEADLINE_EXCEEDED"):
                    if time.monotonic() > give_up:
                        cause = f"no server at {quote(self._target)}: {error}"
                        raise FailedPreconditionError(cause) from None
                    time.sleep(_SECONDS_BETWEEN_TRIES)
                    continue
            self._is_connected = True

    def close(self) -> None:
        self._client.close()

    def _ask(self, request: bot_pb2.ChooseMoveRequest) -> bot_pb2.ChooseMoveResponse:
        try:
            return self._client.choose_move(request, timeout=self.timeout)
        except BlindhandError as error:
            if error.code == "DEADLINE_EXCEEDED":
                raise self._late() from None
            if error.code in ("UNAUTHENTICATED", "PERMISSION_DENIED"):
                advice = "give its token as in URL:token_env=NAME or URL:token_file=FILE"
                cause = f"{quote(self._target)} refuses the arena ({error}); {advice}"
                raise FailedPreconditionError(cause) from None
            if error.code == "UNIMPLEMENTED":
                cause = f"{quote(self._target)} does not offer BotService.ChooseMove"
                raise FailedPreconditionError(cause) from None
            self._is_connected = error.code != "UNAVAILABLE"
            raise ForfeitError("crash", f"{error.code}: {error}") from None
