"""A custom game's state or view, as the engine sees any game's."""

import contextlib
import functools
import hashlib
import json
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from blindhand.core.errors import InvalidArgumentError, quote
from blindhand.core.messages import fill_free
from blindhand.core.names import fold, suggest
from blindhand.custom.belief import CustomBelief, SeatView
from blindhand.custom.blame import blaming
from blindhand.custom.data import copy_data
from blindhand.custom.fast_random import FastRandom
from blindhand.custom.faults import fault
from blindhand.custom.json_data import difference
from blindhand.custom.rulebook import Rulebook
from blindhand.games.game import Belief, Level, Narration, Position
from blindhand.games.seat_names import UNNAMED, SeatNames
from blindhand.v1 import custom_pb2, game_pb2

_TRIAL_MOVES, _TRIAL_SECONDS = 60, 0.02
_MOVES_IN_AN_ERROR = 12


class Origin(NamedTuple):
    """What the caller sent, and so may be to blame for."""

    data: Any
    field: str


def new_chance_seed(rng: Random) -> str:
    return f"{rng.getrandbits(128):032x}"


def _by_folded(texts: list[str]) -> dict[str, list[int]]:
    numbers: dict[str, list[int]] = {}
    for number, text in enumerate(texts):
        numbers.setdefault(fold(text), []).append(number)
    return numbers


@dataclass(eq=False)
class CustomPosition(Position):
    """A move's number is its place among the legal moves in alphabetical order."""

    rules: Rulebook
    data: Any
    is_full: bool
    seat: int | None = None
    """Whose view it is."""

    known_players: int = 0
    chance_seed: str = ""
    origin: Origin | None = None
    whole: "CustomPosition | None" = field(default=None, repr=False)
    """The view was taken from this. It is used only to check the game's `imagine`."""

    @functools.cached_property
    def players(self) -> int:
        if self.known_players or len(self.rules.player_counts) == 1:
            return self.known_players or self.rules.player_counts[0]
        with self._blaming():
            state = self._state
            scores = self.rules.scores(state, 0)
            scores = scores or self.rules.scores(self.rules.play_out(state, 0, FastRandom()), 0)
            if scores is None or len(scores) not in self.rules.player_counts:
                problem = "does not give one score a seat, so the request must give `players`"
                raise fault(self.rules.id, "scores", problem)
        return len(scores)

    @functools.cached_property
    def to_move(self) -> int | None:
        players = self.players
        with self._blaming():
            return self.rules.to_move(self._state, players)

    def check(self) -> None:
        """Asks what every call needs, so that data which the game cannot read is refused now."""
        if self.to_move is not None and (self.is_full or self.to_move == self.seat):
            self.legal_moves()
        self.scores()

    def scores(self) -> list[float]:
        with self._blaming():
            return self.rules.scores(self._state, self.players) or [0] * self.players

    def winners(self) -> list[int]:
        if self.to_move is None and "winners" in self.rules.calls:
            return self.rules.calls.winners(self.rules.calls.copy(self._state), self.players)
        leaders = super().winners()
        return leaders if len(leaders) < self.players or self.rules.has_winner(self.players) else []

    def encode(self) -> game_pb2.GameState:
        state = game_pb2.GameState(
            custom=custom_pb2.CustomState(game=self.rules.id, seat=self.seat)
        )
        fill_free(state.custom.state if self.is_full else state.custom.view, self.data)
        if self.is_full or self.seat is not None or self.known_players:
            state.custom.players = self.players
        state.custom.chance_seed = self.chance_seed
        return state

    def view(self, seat: int | None) -> "CustomPosition":
        if not self.is_full and seat == self.seat:
            return self
        if not self.is_full and seat is not None:
            whose = "a spectator's" if self.seat is None else f"seat {self.seat}'s"
            raise InvalidArgumentError("seat", f"this view is {whose}, and not seat {seat}'s")
        players = self.players
        with self._blaming():
            view = self.rules.view(self._state, seat)
        whole = self if self.is_full else None
        return CustomPosition(self.rules, view, False, seat, players, "", self.origin, whole)

    def check_full(self) -> None:
        if not self.is_full:
            raise InvalidArgumentError("state", "is required: a view cannot be played on")

    def legal_moves(self) -> list[int]:
        numbers = self._numbers
        return [numbers[notation] for notation in self._listed]

    def after(self, move: int) -> "CustomPosition":
        # Only a record's start can lack a seed here, and a record must replay alike each time.
        rng = Random(self.chance_seed or hashlib.sha256(json.dumps(self.data).encode()).digest())
        notation, seed, players = self._notations[move], new_chance_seed(rng), self.players
        with self._blaming(is_deep=True):
            data = self.rules.dump(self.rules.after(self._state, notation, rng), "play")
        return CustomPosition(self.rules, data, True, None, players, seed)

    def write_move(self, move: int, seats: SeatNames = UNNAMED) -> game_pb2.Move:
        notation = self._notations[move]
        if "label" not in self.rules.calls:
            return game_pb2.Move(notation=notation, label=notation)
        with self._blaming(is_deep=True):
            label = self.rules.calls["label"](copy_data(self._movers_view), notation)
            return game_pb2.Move(
                notation=notation, label=self.rules.text("label", label or notation)
            )

    def read_move(self, move: game_pb2.Move) -> int:
        if (other := move.WhichOneof("game")) is not None:
            raise InvalidArgumentError(other, f"a move of {self.rules.id} is only its notation")
        if not move.notation.strip():
            raise InvalidArgumentError("notation", "is required")
        if move.notation in self._numbers:
            return self._numbers[move.notation]
        typed = fold(move.notation)
        alike = self._by_notation.get(typed) or self._by_label.get(typed, [])
        if len(alike) == 1:
            return alike[0]
        listed = ", ".join(map(quote, self._listed[:_MOVES_IN_AN_ERROR]))
        if len(self._listed) > _MOVES_IN_AN_ERROR:
            listed = f"{listed} and {len(self._listed) - _MOVES_IN_AN_ERROR} more"
        hint = suggest(move.notation, self._listed) or f"; the legal moves are {listed}"
        raise InvalidArgumentError("notation", f"{quote(move.notation)} is not legal here{hint}")

    def narrate(self, move: int, after: "CustomPosition", seats: SeatNames) -> Narration:
        narration = super().narrate(move, after, seats)
        if "announce" in self.rules.calls and (seat := self.to_move) not in (None, seats.you):
            state = self.rules.calls.copy(self._state)
            deed = self.rules.calls["announce"](state, self._notations[move])
            deed = self.rules.text("announce", deed).rstrip(".")
            narration.events[0].text = f"{seats.title(seat or 0)} {deed}."
        return narration

    def believe(self, level: Level = Level.EXPERT, *, lenient_log: bool = False) -> Belief:
        moves = self._notations if self.to_move == self.seat else []
        state, seat = self._state, self.seat
        assert seat is not None, "only a view is believed"
        if self.origin is not None:
            # Data that `imagine` lets through mostly fails soon after, and is better blamed here.
            with self._blaming(is_deep=True):
                trial = FastRandom(), _TRIAL_MOVES, _TRIAL_SECONDS
                self.rules.scores(self.rules.play_out(state, self.players, *trial), self.players)
        known = SeatView(self.rules, self.data, seat, self.players, moves, self._sample, state)
        return CustomBelief(known, self._full_position)

    def _full_position(self, state: Any, seed: int) -> "CustomPosition":
        data = self.rules.dump(state, "imagine")
        return CustomPosition(self.rules, data, True, None, self.players, str(seed))

    def _blaming(self, *, is_deep: bool = False) -> AbstractContextManager[None]:
        if self.origin is None:
            return contextlib.nullcontext()
        return blaming(self.rules, *self.origin, is_deep=is_deep)

    @functools.cached_property
    def _sample(self) -> Callable[[Random], Any]:
        return self.rules.sampler(self.data, self.seat or 0)

    @functools.cached_property
    def _state(self) -> Any:
        """This is the game's own state. For a view it is a determinization, always the same."""
        if self.is_full:
            return self.rules.load(self.data)
        if self.seat is None:
            raise InvalidArgumentError("seat", "is required: say whose view this is")
        state = self._sample(FastRandom())
        again = self.rules.view(state, self.seat)
        if mismatch := difference(self.data, again, "view", loosely=True):
            problem = f"made a state with another view than the one it was given: {mismatch}"
            raise fault(self.rules.id, "imagine", problem)
        whole = self.whole
        if whole and self.seat == whole.to_move:
            is_mover = self.rules.to_move(state, whole.players) == self.seat
            if not is_mover or sorted(self.rules.moves(state)) != whole._notations:
                problem = "made a state with another seat to move, or other legal moves"
                raise fault(self.rules.id, "imagine", f"{problem}; the view must settle both")
        return state

    @functools.cached_property
    def _listed(self) -> list[str]:
        """These are the legal moves, in the game's own order."""
        if self.to_move is None:
            return []
        with self._blaming():
            return self.rules.moves(self._state)

    @functools.cached_property
    def _notations(self) -> list[str]:
        return sorted(self._listed)

    @functools.cached_property
    def _numbers(self) -> dict[str, int]:
        if not self.is_full and self.to_move not in (None, self.seat):
            cause = f"this view is seat {self.seat}'s, and seat {self.to_move} is to move"
            raise InvalidArgumentError("seat", cause)
        return {notation: number for number, notation in enumerate(self._notations)}

    @functools.cached_property
    def _by_notation(self) -> dict[str, list[int]]:
        return _by_folded(self._notations)

    @functools.cached_property
    def _by_label(self) -> dict[str, list[int]]:
        return _by_folded([self.write_move(move).label for move in range(len(self._notations))])

    @functools.cached_property
    def _movers_view(self) -> Any:
        return self.rules.view(self._state, self.to_move)
