"""The core that every game gives the engine: a Game, its Positions, and a seat's Belief.

A game may add any of the optional parts in parts/. What it gives the search is in search/model.py.

A mistake in input is raised as InvalidArgumentError, with a path that starts inside the game's own
message, such as `players[1].hand[0]`. The engine puts the rest in front.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple, Self

from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.search.limits import StopFlag
from blindhand.search.model import Model
from blindhand.search.search import Budget, Prior, root_prior
from blindhand.v1 import bot_pb2, game_pb2, referee_pb2


class Level(IntEnum):
    BEGINNER = bot_pb2.LEVEL_BEGINNER
    EASY = bot_pb2.LEVEL_EASY
    MEDIUM = bot_pb2.LEVEL_MEDIUM
    HARD = bot_pb2.LEVEL_HARD
    EXPERT = bot_pb2.LEVEL_EXPERT


class Narration(NamedTuple):
    """A Narration says what a move did. Its fields are those of ApplyMoveResponse."""

    events: Sequence[game_pb2.Event]
    reveals: bool
    ends_turn: bool


class Game(ABC):
    """A Game makes Positions, by dealing one or by reading one from a request."""

    id: str
    field: ClassVar[str]
    """This is the game's case in the oneofs of GameState, Move and NewGameRequest."""

    player_counts: Sequence[int]
    """These are the table sizes that it allows, the smallest first."""

    usual_players: int = 0
    """A request that does not say gets this many seats, or with 0 the fewest."""

    for_points = False
    """Whether it is the points that count, and not who comes first."""

    defines_a_win = False
    """Whether its rules say who wins. Otherwise it is whoever has the highest score."""

    move_cap: int
    """A match that lasts this many moves is stopped and reported."""

    playouts: Mapping[Level, int]
    """Each level has this budget when a request sets no limit."""

    @abstractmethod
    def describe(self) -> referee_pb2.GameInfo:
        """Returns the game's entry in ListGames."""

    @abstractmethod
    def deal(self, request: referee_pb2.NewGameRequest, rng: random.Random) -> "Position":
        """Returns a new full position, with all its chance drawn from `rng`.

        The engine has set `players`, and has checked it and any `start_seat`.
        """

    @abstractmethod
    def decode(self, state: game_pb2.GameState, *, lenient_log: bool = False) -> "Position":
        """Reads a full state or a view. Raises for a wrong name, place or count.

        This is the only guard in front of compiled code. A game with no log ignores `lenient_log`.
        """

    def teams(self, players: int) -> Sequence[Sequence[int]]:
        """Returns the groups of seats that win and lose together. By default each is alone."""
        return [[seat] for seat in range(players)]


class Position(ABC):
    """A Position is a checked game state, which never changes.

    A full position knows every secret, and a view knows only those of one seat, or none. Moves are
    the numbers that the game's Rules use.
    """

    @property
    @abstractmethod
    def players(self) -> int:
        """The seats are numbered from 0 to one less than this."""

    @property
    @abstractmethod
    def to_move(self) -> int | None:
        """This is the seat that decides next, or None once the game is over."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Returns each seat's score so far. More is better."""

    def winners(self) -> list[int]:
        """Returns the seats that share the win, and none until the game is over."""
        scores = self.scores() if self.to_move is None else []
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    @abstractmethod
    def encode(self) -> game_pb2.GameState:
        """Writes all that this position knows, in one canonical form that `Game.decode` reads."""

    @abstractmethod
    def view(self, seat: int | None) -> Self:
        """Returns only what `seat` may see, or a spectator for None. Raises if some is missing.

        Positions that differ only in what the seat may not see must give equal views.
        """

    @abstractmethod
    def check_full(self) -> None:
        """Raises unless every secret is here and all of it is possible, as `after` needs."""

    @abstractmethod
    def legal_moves(self) -> list[int]:
        """Lists the moves in a stable order, and none once the game is over.

        Raises if what the seat to move may see is missing.
        """

    @abstractmethod
    def after(self, move: int) -> Self:
        """Plays a legal move, in a position that was dealt or has passed `check_full`."""

    @abstractmethod
    def write_move(self, move: int, seats: SeatNames = UNNAMED) -> game_pb2.Move:
        """Writes a legal move with its notation, its label and any structured form."""

    @abstractmethod
    def read_move(self, move: game_pb2.Move) -> int:
        """Reads a move's notation or structured form. Raises, saying why, unless it is legal."""

    @abstractmethod
    def believe(self, level: Level = Level.EXPERT, *, lenient_log: bool = False) -> "Belief":
        """Returns the belief of the seat whose view this is. Raises if no world fits the view."""

    def narrate(self, move: int, after: Self, seats: SeatNames) -> Narration:
        """Tells what a move did, with no secret but those of `seats.you`.

        A move may itself be a secret, so by default only its own player is told which it was.
        """
        seat = self.to_move or 0
        label = f": {self.write_move(move, seats).label}" if seat == seats.you else ""
        event = game_pb2.Event(code="move", seat=seat, text=f"{seats.title(seat)} moved{label}.")
        return Narration([event], reveals=True, ends_turn=after.to_move != seat)

    def opening_events(self, seats: SeatNames) -> list[game_pb2.Event]:
        """Tells what happened in the deal, with no secret but those of `seats.you`."""
        return []


class Belief(ABC):
    """A Belief is what one seat makes of its view, at one level of play.

    It is made from the view alone, so nothing that it does can rest on a secret.
    """

    model: Model
    """The search runs on these rules, this sampler of determinizations and this evaluator."""

    salt: int = 0
    """This is mixed into the seed. It changes as play goes on, so a fixed seed makes no loop."""

    @abstractmethod
    def imagine(self, seed: int) -> Position:
        """Returns a determinization: a full position, drawn at random, that has this view."""

    def adjust(self, **settings: Any) -> None:
        """Changes some of the model's SearchSettings, before it is first used."""
        self.model = self.model._replace(settings=self.model.settings._replace(**settings))

    def prior(self, moves: Sequence[int], seed: int, budget: Budget, stop: StopFlag) -> Prior:
        """Rates some legal moves before the search. It may spend budget, as on planning a turn."""
        return root_prior(self.model, moves, seed)

    @property
    def plain_model(self) -> Model:
        """The `textbook` baseline searches this. Its worlds need hold nothing for an evaluator."""
        return self.model

    def policy_move(self, moves: Sequence[int], seed: int) -> int:
        """Chooses for the `policy` baseline: the prior's favourite of `moves`, with no search."""
        return next(iter(root_prior(self.model, moves, seed).logits))

    def counter_move(self, moves: Sequence[int], seed: int, budget: Budget, stop: StopFlag) -> int:
        """Chooses for the `counter` baseline, a greedy player. By default the policy does."""
        return self.policy_move(moves, seed)
