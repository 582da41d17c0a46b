"""The sides of a duel: our expert, and OpenSpiel's C++ IS-MCTS in a process of its own."""

import multiprocessing
import time
from abc import ABC, abstractmethod
from multiprocessing.connection import Connection
from typing import Any

from blindhand.custom.game import AdaptedGame
from blindhand.custom.json_data import read_value
from blindhand.engine.call import Call
from blindhand.engine.moves import choose
from blindhand.engine.seat_context import SeatContext
from blindhand.games.game import Level, Position
from blindhand.v1 import bot_pb2

_FIRST_GUESS = 50  # playouts, before anything is known of their cost
_PEERS_TRIES = 20
_PEERS_PATIENCE = 20  # seconds


class Player(ABC):
    """With `by_cpu`, a time is turned into playouts at the speed of the last move, so that other
    work on the machine takes from neither side."""

    def __init__(self, playouts: int, time_ms: int, by_cpu: bool) -> None:
        self.moves = self.playouts = self.crashes = 0
        self.seconds = 0.0
        self._playouts, self._time_ms, self._by_cpu = playouts, time_ms, by_cpu
        self._speed = self._opening_speed = 0.0
        self._is_opening = True

    def new_game(self) -> None:
        self._speed, self._is_opening = self._opening_speed, True

    def move(self, position: Position, seed: int) -> int:
        playouts, time_ms = self._playouts, self._time_ms
        if self._by_cpu and time_ms:
            playouts, time_ms = max(2, round(self._speed * time_ms / 1000) or _FIRST_GUESS), 0
        move, done, seconds = self._search(position, seed, playouts, time_ms)
        self.moves, self.playouts = self.moves + 1, self.playouts + done
        self.seconds += seconds
        self._speed = done / seconds or self._speed
        if self._is_opening:
            self._opening_speed, self._is_opening = self._speed, False
        return move

    def close(self) -> None:  # noqa: B027
        """Ends any process."""

    @abstractmethod
    def _search(
        self, position: Position, seed: int, playouts: int, time_ms: int
    ) -> tuple[int, int, float]:
        """The move, the playouts if they are known, and the seconds of CPU."""


class Expert(Player):
    def __init__(self, game: AdaptedGame, settings: dict[str, Any], *budget: Any) -> None:
        super().__init__(*budget)
        self._game, self._settings = game, settings

    def _search(
        self, position: Position, seed: int, playouts: int, time_ms: int
    ) -> tuple[int, int, float]:
        seat = position.to_move or 0
        sent = position.view(seat).encode()
        began, call = time.thread_time(), Call()  # reading the request is on our clock
        view = self._game.decode(sent)
        belief = view.believe()
        belief.model = belief.model._replace(
            settings=belief.model.settings._replace(**self._settings)
        )
        limits = bot_pb2.Limits(playouts=playouts or None, time_ms=time_ms or None)
        context = SeatContext(
            self._game, view, seat, Level.EXPERT, belief, view.legal_moves(), seed
        )
        choice = choose(context, call.budget(limits, 0), call.stop)
        done = choice.search.playouts if choice.search else 0
        return choice.move, done, time.thread_time() - began


class Ismcts(Player):
    """It is given the true state, as in OpenSpiel's own loop, and resamples from that.

    A search that crashes is made again with another seed, off the clock.
    """

    def __init__(self, game: AdaptedGame, uct_c: float, *budget: Any) -> None:
        super().__init__(*budget)
        self._game, self._uct_c = game, uct_c
        self._start()

    def close(self) -> None:
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        name = self._game.id.removeprefix("openspiel-").replace("-", "_")
        self._process = context.Process(target=_serve, args=(theirs, name), daemon=True)
        self._process.start()
        theirs.close()

    def _search(
        self, position: Position, seed: int, playouts: int, time_ms: int
    ) -> tuple[int, int, float]:
        data = read_value(position.encode().custom.state, "state")
        for attempt in range(_PEERS_TRIES):
            self._pipe.send((data, (seed + attempt) % 2**31, self._uct_c, playouts, time_ms))
            if (answer := self._answer()) is not None:
                action, seconds = answer
                name = self._game.rules.load(data).variant.names[action]
                moves = {position.write_move(it).notation: it for it in position.legal_moves()}
                return moves[name], playouts, seconds
            self.crashes += 1
        raise PeerFailedError(f"its search crashed {_PEERS_TRIES} times in a row")

    def _answer(self) -> Any:
        try:
            if self._pipe.poll(_PEERS_PATIENCE):
                return self._pipe.recv()
        except EOFError:
            pass
        self.close()
        self._start()
        return None


class PeerFailedError(Exception):
    pass


def _serve(pipe: Connection, name: str) -> None:
    import os

    import pyspiel

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # it prints whole states as it fails
    while True:
        data, seed, uct_c, playouts, time_ms = pipe.recv()
        state = pyspiel.load_game(name, data["parameters"]).new_initial_state()
        for action in data["history"]:
            state.apply_action(action)
        bot = pyspiel.ISMCTSBot(
            seed,
            pyspiel.RandomRolloutEvaluator(1, seed),
            uct_c,
            playouts,
            final_policy_type=pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
            max_wall_clock_time=time_ms / 1000 or -1,
        )
        began = time.thread_time()
        try:
            pipe.send((bot.step(state), time.thread_time() - began))
        except (pyspiel.SpielError, RuntimeError):
            pipe.send(None)
