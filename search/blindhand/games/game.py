"""What a game offers the engine. What it offers the search is in search/model.py.

Mistakes in input are raised as InvalidArgumentError, with a path that starts inside the game's own
message, such as `players[1].hand[0]`. The engine puts the rest in front.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any, ClassVar, NamedTuple, Self

from google.protobuf.message import Message

from blindhand.core.errors import InvalidArgumentError
from blindhand.games.advice import Adviser, Brief
from blindhand.games.observer import Observer
from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.learning.self_play import SelfPlay
from blindhand.search.limits import StopFlag
from blindhand.search.model import Model
from blindhand.search.search import Budget, Prior, root_prior
from blindhand.v1 import books_of_time_pb2, bot_pb2, game_pb2, referee_pb2


class Level(IntEnum):
    BEGINNER = bot_pb2.LEVEL_BEGINNER
    EASY = bot_pb2.LEVEL_EASY
    MEDIUM = bot_pb2.LEVEL_MEDIUM
    HARD = bot_pb2.LEVEL_HARD
    EXPERT = bot_pb2.LEVEL_EXPERT


class FoundRules(NamedTuple):
    rules: dict[str, Any]
    """As JSON data."""

    exceptions: list[int]
    """The indexes of the states that are untrue all the same."""


class Narration(NamedTuple):
    """What a move did, as ApplyMoveResponse tells it."""

    events: Sequence[game_pb2.Event]
    reveals: bool
    ends_turn: bool


class Position(ABC):
    """A checked game state that knows all, some or none of the secrets. It never changes.

    Moves are the numbers that the game's Rules use.
    """

    @property
    @abstractmethod
    def players(self) -> int: ...

    @property
    @abstractmethod
    def to_move(self) -> int | None:
        """None once the game is over."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Each seat's score so far. Only a custom game's may be fractions."""

    def winners(self) -> list[int]:
        """The seats that share the win; none until the game is over."""
        scores = self.scores() if self.to_move is None else []
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    @abstractmethod
    def encode(self) -> game_pb2.GameState:
        """All that this position knows, in one canonical form."""

    @abstractmethod
    def view(self, seat: int | None) -> Self:
        """Only what `seat` may see, or a spectator for None. Raises if some of that is missing."""

    @abstractmethod
    def check_full(self) -> None:
        """Raises unless every secret is here and all of it is possible, as `after` needs."""

    def check_log(self) -> None:  # noqa: B027
        """Raises unless its log, if the game has one, can have led to what is known here."""

    @abstractmethod
    def legal_moves(self) -> list[int]:
        """In a stable order. Raises if what the seat to move may see is missing."""

    @abstractmethod
    def after(self, move: int) -> Self:
        """The position after a legal move, in a game that was dealt or passed `check_full`."""

    @abstractmethod
    def write_move(self, move: int, seats: SeatNames = UNNAMED) -> game_pb2.Move:
        """A legal move with its notation, label and structured form."""

    @abstractmethod
    def read_move(self, move: game_pb2.Move) -> int:
        """Reads either form of a move. Raises, saying why, unless it is legal here."""

    @abstractmethod
    def believe(self, level: Level = Level.EXPERT, *, lenient_log: bool = False) -> "Belief":
        """What the seat whose view this is makes of it. Raises if the log is impossible."""

    def observer(self) -> Observer:
        """For a full position, or the view of the seat to move."""
        raise InvalidArgumentError("game", "this game has no features to learn from")

    def preview(self, move: int) -> game_pb2.Preview:
        """What a legal move would do, going only by what the seat to move may see."""
        return game_pb2.Preview(reveals=True)

    def closed_moves(self) -> list[referee_pb2.ClosedMove]:
        """The moves that a player may reach for but cannot make, each with the reason."""
        return []

    def narrate(self, move: int, after: Self, seats: SeatNames) -> Narration:
        """With no secret but those of `seats.you`. A move itself may be one."""
        seat = self.to_move or 0
        label = f": {self.write_move(move, seats).label}" if seat == seats.you else ""
        event = game_pb2.Event(code="move", seat=seat, text=f"{seats.title(seat)} moved{label}.")
        return Narration([event], reveals=True, ends_turn=after.to_move != seat)

    def opening_events(self, seats: SeatNames) -> list[game_pb2.Event]:
        """What happened in the deal."""
        return []

    def turn_name(self) -> str:
        """Where a turn is several decisions, a name that no other turn of the mover's has."""
        return ""

    def read_plan(self, moves: Sequence[game_pb2.Move]) -> list[int]:
        """What is left of a plan, or nothing unless those moves can be made one after another."""
        return []

    def check_playable(self) -> None:
        """Raises unless there is enough here for `after_seeing`."""
        self.check_full()

    def after_seeing(self, move: int, turned_up: books_of_time_pb2.BooksOfTimeTurnedUp) -> Self:
        """`after`, for a caller who says what came to light."""
        if turned_up.ByteSize():
            raise InvalidArgumentError("", "this game is played on a full state, which knows")
        return self.after(move)


class Belief(ABC):
    """One seat's reading of its view, at one level of play."""

    model: Model
    """For the search."""

    warnings: Sequence[str] = ()
    """What had to be worked around, such as a fault in a log."""

    zone_sizes: Sequence[int] = ()
    """Of each hand and then the deck, in games whose states may leave them to be worked out."""

    salt: int = 0
    """Mixed into the seed. It grows as play goes on, so that a fixed seed cannot make a loop."""

    @property
    def plain_model(self) -> Model:
        """For searches that use no evaluator, whose worlds need hold nothing for one."""
        return self.model

    def prior(self, moves: Sequence[int], seed: int, budget: Budget, stop: StopFlag) -> Prior:
        """What the search starts from. A game of long turns may spend budget on planning them."""
        return root_prior(self.model, moves, seed)

    @property
    def fast_belief(self) -> "Belief | None":
        """For games whose playouts are dear: a belief whose own are quick, and vary so little that
        two will do. It weighs and plans the moves that the search passed over."""
        return None

    def adviser(self, brief: Brief) -> Adviser:
        """Explains hints to this seat."""
        return Adviser()

    def log_warnings(self, seats: SeatNames = UNNAMED) -> list[bot_pb2.LogWarning]:
        """Those of the `warnings` that are about a log, with their codes."""
        return []

    @abstractmethod
    def imagine(self, seed: int) -> Position:
        """A full position, sampled as the search would, that has this view."""

    @abstractmethod
    def counter_move(self, moves: Sequence[int], seed: int, budget: Budget, stop: StopFlag) -> int:
        """The choice of the `counter` baseline among some legal moves."""

    def policy_move(self, moves: Sequence[int], seed: int) -> int:
        """The choice of the `policy` baseline: the prior's favourite, with no search."""
        return next(iter(root_prior(self.model, moves, seed).logits))

    def plan(self, line: Sequence[int], seed: int) -> game_pb2.Plan | None:
        """The turn that starts with the search's best line, where a turn is several decisions."""
        return None


class Game(ABC):
    """A game's rules, with the decks or component sets that one engine has loaded."""

    id: str
    field: ClassVar[str]
    """Its name in the oneofs of GameState, Move and NewGameRequest."""

    player_counts: Sequence[int]
    move_cap: int
    """A match that lasts this many moves is stopped and reported."""

    playouts: Mapping[Level, int]
    """Each level's default budget."""

    components_type: ClassVar[type[Message] | None] = None
    """The message that its deck or component files hold, if it has such files."""

    tables_fitted_together: ClassVar[Sequence[Sequence[int]]] = ()
    """The player counts of each fit that `blindhand tune` makes. None: it has no `self_play`."""

    @abstractmethod
    def describe(self) -> referee_pb2.GameInfo: ...

    @abstractmethod
    def deal(self, request: referee_pb2.NewGameRequest, rng: random.Random) -> Position:
        """A new game. `players` is set, and it and any `start_seat` have been checked."""

    @abstractmethod
    def decode(self, state: game_pb2.GameState, *, lenient_log: bool = False) -> Position:
        """Checks names, places and counts. Whether the log fits them is left until it is used."""

    def teams(self, players: int) -> Sequence[Sequence[int]]:
        """The seats that win and lose together."""
        return [[seat] for seat in range(players)]

    def component_warnings(self, state: game_pb2.GameState) -> list[str]:
        """If the state may have been meant for a loaded deck or set that it does not name."""
        return []

    def find_rules(
        self, states: Sequence[game_pb2.GameState], moves: Sequence[game_pb2.Move]
    ) -> FoundRules | None:
        """The rules by which most of a host's states are true, and `moves` can follow the first.
        None if there are none, or the game has no log to tell by."""
        return None

    def load_components(self, components: Any) -> referee_pb2.NamedComponents:
        """Checks a message of `components_type`, and makes it known by its name."""
        raise InvalidArgumentError("", f"{self.id} has no decks or components to load")

    def most_players(self, components: str = "") -> int:
        """The largest table that a loaded deck or set is enough for."""
        return max(self.player_counts)

    def self_play(self, players: Sequence[int], components: str = "") -> SelfPlay:
        """The games from which its networks learn, at tables of these sizes.

        `components` names a loaded set to fit to, where the weights depend on one.
        """
        raise InvalidArgumentError("game", f"{self.id} has no policy to fit")
