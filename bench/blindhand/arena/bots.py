"""The arena's players. Each is handed its seat's view, and nothing else."""

import random
from abc import ABC, abstractmethod
from typing import NamedTuple

from blindhand.arena.results import Fault
from blindhand.arena.specs import Spec
from blindhand.cards.game import AdaptedCardGame
from blindhand.cards.position import View
from blindhand.cards.ruleset import Ruleset
from blindhand.core.errors import InvalidArgumentError
from blindhand.core.status import GameError
from blindhand.engine.call import Call
from blindhand.engine.moves import choose
from blindhand.engine.seat_context import SeatContext
from blindhand.games.game import Game, Level, Position
from blindhand.v1 import bot_pb2


class ForfeitError(Exception):
    """A bot's failure to move, which costs it the game."""

    def __init__(self, fault: Fault, detail: str) -> None:
        super().__init__(fault, detail)
        self.fault = fault
        self.detail = detail


class Answer(NamedTuple):
    move: int
    playouts: int = 0
    depth: float = 0
    """In the tree, on average. Only our own bots say."""


class Bot(ABC):
    def __init__(self, spec: Spec) -> None:
        self.timeout = spec.timeout()
        self._template = spec.request()

    @abstractmethod
    def answer(self, view: Position, seat: int, moves: list[int], seed: int) -> Answer:
        """One of two or more legal moves, or a ForfeitError."""

    def get_ready(self) -> None:  # noqa: B027
        """Called before each game, off the clock. An error here ends the run."""

    def close(self) -> None:  # noqa: B027
        """Gives up any process or connection."""


class RandomBot(Bot):
    """The `random` baseline, spared the belief that it would not read."""

    def answer(self, view: Position, seat: int, moves: list[int], seed: int) -> Answer:
        return Answer(random.Random(seed).choice(moves))


class OwnBot(Bot):
    """A level or a baseline, playing as ChooseMove would but with no messages in between."""

    def __init__(self, spec: Spec, game: Game, weights: bytes | None = None) -> None:
        """`weights` are those of an Entry."""
        super().__init__(spec)
        self._rules = None
        if weights is not None and isinstance(game, AdaptedCardGame):
            self._rules = Ruleset(game.declared, read_weights=lambda: weights or None)
            _ = self._rules.entry_point  # loaded off the clock
        self._game = game
        self._level = Level(self._template.level or Level.EXPERT)
        self._settings = spec.search_settings()

    def answer(self, view: Position, seat: int, moves: list[int], seed: int) -> Answer:
        game, level, call = self._game, self._level, Call()  # the clock covers the belief
        try:
            if self._rules and isinstance(view, View):
                view = view.under(self._rules)
            belief = view.believe(level)
            if self._settings:
                belief.adjust(**self._settings)
            context = SeatContext(game, view, seat, level, belief, moves, seed)
            budget = call.budget(self._template.limits, context.playouts)
            choice = choose(context, budget, call.stop, self._template.baseline)
        except GameError:  # the game's fault and not the bot's, so it ends the run
            raise
        except Exception as error:
            raise ForfeitError("crash", f"{type(error).__name__}: {error}") from error
        if choice.move not in moves:
            raise ForfeitError("illegal", f"move number {choice.move} is not legal")
        if choice.search is None:
            return Answer(choice.move)
        return Answer(choice.move, choice.search.playouts, choice.search.mean_depth)


class OutsideBot(Bot):
    """Anyone's bot, which is sent a ChooseMoveRequest and trusted with nothing."""

    def answer(self, view: Position, seat: int, moves: list[int], seed: int) -> Answer:
        request = bot_pb2.ChooseMoveRequest(
            state=view.encode(), seat=seat, seed=seed, legal_moves=map(view.write_move, moves)
        )
        request.MergeFrom(self._template)
        response = self._ask(request)
        try:
            return Answer(view.read_move(response.move), response.stats.playouts)
        except InvalidArgumentError as error:
            raise ForfeitError("illegal", str(error)) from None

    @abstractmethod
    def _ask(self, request: bot_pb2.ChooseMoveRequest) -> bot_pb2.ChooseMoveResponse: ...

    def _late(self) -> ForfeitError:
        return ForfeitError("timeout", f"no answer in {1000 * self.timeout:,.0f} ms")
