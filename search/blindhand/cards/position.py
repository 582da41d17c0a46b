"""A card game's full state, and one seat's view of it, as the engine sees any game's."""

import array
import functools
import hashlib
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from blindhand.cards.belief.history import UNKNOWN, History
from blindhand.cards.belief.witness import UnfitError, find_witness
from blindhand.cards.observer import CardObserver
from blindhand.cards.ruleset import Ruleset, Setup
from blindhand.cards.runtime.table import Table
from blindhand.cards.runtime.world import NONE, TURN, Act
from blindhand.cards.seat_belief import CardBelief, Knowledge
from blindhand.cards.steps import Entry, Step, take_step
from blindhand.cards.wire.description import describe_move
from blindhand.cards.wire.events import events_of
from blindhand.cards.wire.history import unfit_entry, write_entry
from blindhand.cards.wire.snapshot import REFEREE, snapshot
from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.messages import fill_free
from blindhand.core.names import fold, suggest
from blindhand.custom.faults import fault
from blindhand.games.game import Belief, Level, Narration
from blindhand.games.parts.fitting import ObservablePosition
from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.v1 import game_pb2

_MOVES_IN_AN_ERROR = 12
# In entries replayed. A history that we wrote ourselves is sure to have a world.
_WORK_ON_A_HOSTS, _WORK_ON_OUR_OWN = 160_000, 50_000_000


class CardPosition(ObservablePosition):
    """This is what a full state and a view share. A view's table is that of one world that fits."""

    setup: Setup
    observer: int

    @property
    @abstractmethod
    def table(self) -> Table: ...

    @property
    def players(self) -> int:
        return self.setup.players

    @property
    def to_move(self) -> int | None:
        turn = self.table.number(TURN)
        return None if turn == NONE else turn

    def scores(self) -> list[float]:
        """Scores so far are 0 if they rest on something hidden."""
        scores, _, blind = self.table.outcome()
        if blind and (
            self.to_move is not None or (self.observer != REFEREE and blind >> self.observer & 1)
        ):
            return [0] * self.players
        return [int(score) if score.is_integer() else score for score in scores]

    def winners(self) -> list[int]:
        if self.to_move is not None:
            return []
        winners = [seat for seat, share in enumerate(self.table.outcome()[1]) if share]
        return winners if len(winners) < self.players or self.setup.has_winner else []

    @functools.cached_property
    def actions(self) -> dict[int, int]:
        """This maps each legal move to its action."""
        if self.to_move is None:
            return {}
        if self.observer not in (REFEREE, self.to_move):
            cause = f"this view is {self._whose}, and seat {self.to_move} is to move"
            raise InvalidArgumentError("seat", cause)
        if (actions := self.table.actions()) is None:
            problem = "reads a card or a number that the seat to move cannot see"
            raise fault(self.setup.rules.id, "moves", f"{problem}; only len() of its zone is open")
        return actions

    def legal_moves(self) -> list[int]:
        actions, order = self.actions, self.setup.rules.notation.order
        return sorted(actions, key=lambda move: order(actions[move]))

    def start_observer(self) -> CardObserver:
        return CardObserver(self)

    def write_move(self, move: int, seats: SeatNames = UNNAMED) -> game_pb2.Move:
        notation, action = self.setup.rules.notation, self.actions[move]
        return game_pb2.Move(
            notation=notation.write(action),
            label=notation.label(action, seats),
            card_move=describe_move(self.setup.layout, action),
        )

    def read_move(self, move: game_pb2.Move) -> int:
        if (other := move.WhichOneof("game")) is not None:
            raise InvalidArgumentError(
                other, f"a move of {self.setup.rules.id} is only its notation"
            )
        return self.find_move(move.notation, "notation")

    def find_move(self, text: str, field: str) -> int:
        """Reads a legal move's notation or its label."""
        if not text.strip():
            raise InvalidArgumentError(field, "is required")
        notation, actions = self.setup.rules.notation, self.actions
        for action in notation.read(text):
            if actions.get(action) == action:
                return action
        moves = {notation.canonical(action): move for move, action in actions.items()}
        alike = [moves[action] for action in notation.read(text) if action in moves]
        alike = alike or [it for it in actions if fold(self.write_move(it).label) == fold(text)]
        if len(alike) == 1:
            return alike[0]
        legal = [notation.write(actions[move]) for move in self.legal_moves()]
        listed = ", ".join(map(quote, legal[:_MOVES_IN_AN_ERROR]))
        if len(legal) > _MOVES_IN_AN_ERROR:
            listed += f" and {len(legal) - _MOVES_IN_AN_ERROR} more"
        hint = "" if notation.read(text) else suggest(text, legal)
        raise InvalidArgumentError(
            field, f"{quote(text)} is not legal here{hint or f'; the legal moves are {listed}'}"
        )

    def _message(self, field: str, data: dict[str, Any]) -> game_pb2.GameState:
        state = game_pb2.GameState()
        state.custom.game, state.custom.players = self.setup.rules.id, self.players
        fill_free(getattr(state.custom, field), data)
        return state

    @property
    def _whose(self) -> str:
        return "a spectator's" if self.observer == self.players else f"seat {self.observer}'s"


class FullPosition(CardPosition):
    observer = REFEREE

    def __init__(self, steps: tuple[Step, ...], chance_seed: str) -> None:
        self.setup, self.steps, self.chance_seed = steps[0].setup, steps, chance_seed

    @classmethod
    def dealt(
        cls, setup: Setup, chance_seed: str, outcomes: memoryview | None = None
    ) -> "FullPosition":
        seed, later = _split(chance_seed)
        return cls((take_step(setup, Table(setup.machine), None, seed, outcomes),), later)

    @property
    def table(self) -> Table:
        return self.steps[-1].after

    def after(self, move: int, outcomes: memoryview | None = None) -> "FullPosition":
        seed, later = _split(self.chance_seed)
        step = take_step(self.setup, self.table, self.actions[move], seed, outcomes)
        return FullPosition((*self.steps, step), later)

    def check_full(self) -> None:
        pass

    def view(self, seat: int | None) -> Any:
        observer = self.players if seat is None else seat
        entries = [step.entry(observer) for step in self.steps]
        return View(self.setup, observer, entries, self.table.number(TURN), _WORK_ON_OUR_OWN)

    def believe(self, level: Level = Level.EXPERT, *, lenient_log: bool = False) -> Belief:
        raise InvalidArgumentError("seat", "is required: only a seat's view can be believed")

    def written_state(self) -> dict[str, Any]:
        deck, write = self.setup.layout.deck, self.setup.rules.notation.write
        moves = [write(step.action) for step in self.steps if step.action is not None]
        outcomes = [each for step in self.steps for each in step.outcomes]
        chance = [it.card if it.act == Act.ROLLED else deck[it.card].id for it in outcomes]
        return snapshot(self.setup, self.table, REFEREE) | {"moves": moves, "chance": chance}

    def encode(self) -> game_pb2.GameState:
        state = self._message("state", self.written_state())
        state.custom.chance_seed = self.chance_seed
        return state

    def narrate(self, move: int, after: "FullPosition", seats: SeatNames) -> Narration:
        step = after.steps[-1]
        reveals = bool(
            step.blind >> step.seat & 1 or any(it.news >> step.seat & 1 for it in step.happened)
        )
        return Narration(events_of(step, seats), reveals, after.to_move != step.seat)

    def opening_events(self, seats: SeatNames) -> list[game_pb2.Event]:
        return events_of(self.steps[0], seats)


class View(CardPosition):
    """A View holds a seat's history and nothing else, however it was made."""

    def __init__(
        self,
        setup: Setup,
        observer: int,
        entries: Sequence[Entry],
        turn: int = UNKNOWN,
        work: int = _WORK_ON_A_HOSTS,
    ) -> None:
        self.setup, self.observer, self.entries = setup, observer, entries
        self._turn, self._work = turn, work

    @functools.cached_property
    def _witnessed(self) -> tuple[History, Table]:
        history = History(self.setup.machine, self.observer, self.entries, self._turn)
        try:
            return history, find_witness(history, self._work)
        except UnfitError as error:
            raise unfit_entry(self.setup, self.observer, self.entries, *error.args) from None

    @property
    def table(self) -> Table:
        return self._witnessed[1]

    @property
    def history(self) -> History:
        return self._witnessed[0]

    @property
    def to_move(self) -> int | None:
        return (
            super().to_move if self._turn == UNKNOWN else None if self._turn == NONE else self._turn
        )

    def check_full(self) -> None:
        raise InvalidArgumentError("state", "is required: a view cannot be played on")

    def after(self, move: int) -> "View":
        raise InvalidArgumentError("state", "is required: a view cannot be played on")

    def view(self, seat: int | None) -> "View":
        if seat == self.observer or (seat is None and self.observer == self.players):
            return self
        if seat is not None:
            raise InvalidArgumentError("seat", f"this view is {self._whose}, and not seat {seat}'s")
        spectators: View = self.imagined(self.history.witness_game(), "").view(None)
        return spectators

    def under(self, rules: Ruleset) -> "View":
        """Gives the same view under a copy of the rules, which may have other weights."""
        setup = rules.setup(self.players, self.setup.options, self.setup.start_seat)
        return View(setup, self.observer, self.entries, self._turn, self._work)

    def imagined(
        self, game: Iterable[tuple[int | None, list[int]]], chance_seed: str
    ) -> FullPosition:
        """Plays out a world that the sampler has drawn."""
        table, steps = Table(self.setup.machine), []
        for action, outcomes in game:
            steps.append(
                take_step(self.setup, table, action, 0, memoryview(array.array("h", outcomes)))
            )
            table = steps[-1].after
        return FullPosition(tuple(steps), chance_seed)

    def encode(self) -> game_pb2.GameState:
        seen = snapshot(self.setup, self.table, self.observer)
        state = self._message("view", seen | {"history": self.written_history()})
        if self.observer != self.players:
            state.custom.seat = self.observer
        return state

    def written_history(self) -> list[dict[str, Any]]:
        return [
            write_entry(self.setup, self.observer, it, not index)
            for index, it in enumerate(self.entries)
        ]

    def believe(self, level: Level = Level.EXPERT, *, lenient_log: bool = False) -> Belief:
        if self.observer == self.players:
            raise InvalidArgumentError("seat", "is required: say whose view this is")
        knowledge = Knowledge(
            self.setup, self.history, self.table, lambda: self.view(None).history, self.imagined
        )
        return CardBelief(knowledge, level)


def _split(chance_seed: str) -> tuple[int, str]:
    """Gives the seed of one step's chance, and the text that fixes all that comes later."""
    digest = hashlib.blake2b(chance_seed.encode(), digest_size=24).digest()
    return int.from_bytes(digest[:8]), digest[8:].hex()
