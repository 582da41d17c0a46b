"""An author's game on canonical JSON data, with no call able to change what it is given."""

import inspect
import math
import time
from collections.abc import Callable
from random import Random
from typing import Any

from blindhand.core.errors import InvalidArgumentError
from blindhand.custom.calls import Calls, Method
from blindhand.custom.custom_game import CustomGame
from blindhand.custom.data import copy_as_sent, copy_data, hash_data
from blindhand.custom.fast_random import FastRandom
from blindhand.custom.faults import fault, returned
from blindhand.custom.json_data import as_json
from blindhand.custom.watchdog import WATCHDOG
from blindhand.search.rules import GAME_OVER

LONGEST_MOVE = 200
_LONGEST_TEXT = 2000
_GAMES_TO_TELL = 16


class Rulebook:
    """A `state` is the game's own object, and `data` is its canonical JSON."""

    def __init__(self, game: CustomGame) -> None:
        self.game, self.id, self.calls = game, game.id, Calls(game)
        self.player_counts = sorted(set(game.player_counts))
        parameters = list(inspect.signature(game.deal).parameters.values())[2:]
        self.options = {it.name: it.default for it in parameters if it.default is not it.empty}
        WATCHDOG.add(game)

    def deal(self, players: int, rng: Random, **options: Any) -> Any:
        WATCHDOG.start()
        return self._some("deal", self.calls["deal"](players, rng, **options))

    def load(self, data: Any) -> Any:
        WATCHDOG.start()
        if "from_json" not in self.calls:
            return copy_data(data)
        return self._some("from_json", self.calls["from_json"](copy_data(data)))

    def dump(self, state: Any, maker: str) -> Any:
        """`maker` is the method that is to blame for a state that is not JSON."""
        if "to_json" in self.calls:
            state, maker = self.calls["to_json"](state), "to_json"
        return self._json(maker, state, "state")

    def to_move(self, state: Any, players: int) -> int | None:
        seat = self.calls.to_move(self.calls.copy(state), players)
        return None if seat == GAME_OVER else seat

    def moves(self, state: Any) -> list[str]:
        moves = list(dict.fromkeys(self.calls.moves(self.calls.copy(state))))
        for move in moves:
            if not (move.strip() and len(move) <= LONGEST_MOVE and move.isprintable()):
                wanted = f"moves of 1 to {LONGEST_MOVE} printable characters"
                raise returned(self.id, "moves", move, wanted)
        return moves

    def after(self, state: Any, move: str, rng: Random) -> Any:
        state = self.calls.copy(state)
        self.calls.play(state, move, rng)
        return state

    def scores(self, state: Any, players: int) -> list[float] | None:
        """None if the game cannot say before its end."""
        is_over = self.to_move(state, players) is None
        ask = self.calls.scores if is_over else self.calls.scores_so_far
        scores: list[float] | None = as_json(ask(self.calls.copy(state), players), "scores")
        return scores

    def has_winner(self, players: int) -> bool:
        """A game has none if its seats always score alike, as they do in a co-operative one."""
        rng = FastRandom()
        ends = (self.play_out(self.deal(players, rng), players, rng) for _ in range(_GAMES_TO_TELL))
        return players > 1 and any(len(set(self.scores(end, players) or ())) > 1 for end in ends)

    def play_out(
        self, state: Any, players: int, rng: Random, most_moves: int = 0, seconds: float = math.inf
    ) -> Any:
        """Gives the state after random moves."""
        calls, deadline = self.calls, time.monotonic() + seconds
        state = calls.copy(state)
        for _ in range(most_moves or self.game.move_cap):
            if calls.to_move(state, players) == GAME_OVER or time.monotonic() > deadline:
                break
            calls.play(state, rng.choice(calls.moves(state)), rng)
        return state

    def view(self, state: Any, seat: int | None) -> Any:
        view = self.calls["view"](self.calls.copy(state), seat)
        return self._json("view", view if seat is None else self._some("view", view), "view")

    def imaginer(self, state: Any, seat: int) -> Callable[[Random], Any]:
        """Gives a sampler of the seat's view. The state is used up."""
        return self.sampler(copy_as_sent(self.calls["view"](state, seat)), seat)

    def view_changes(self, state: Any, seat: int) -> bool:
        """As it does if it blanks the hidden hands in a shallow copy."""
        state = self.calls.copy(state)
        before = self._print_of(state)
        self.calls["view"](state, seat)
        return self._print_of(state) != before

    def sampler(self, view: Any, seat: int) -> Callable[[Random], Any]:
        WATCHDOG.start()
        if "sampler" in self.calls:
            if not callable(sample := self.calls["sampler"](copy_data(view), seat)):
                raise returned(self.id, "sampler", sample, "a function of rng")
            return Method(sample, self.id, "sampler")
        imagine, copy = self.calls["imagine"], self.calls.copy
        # The second copy is for a state that holds one of the game's constants, such as its deck.
        return lambda rng: copy(self._some("imagine", imagine(copy_data(view), seat, rng)))

    def text(self, method: str, result: Any) -> str:
        if not isinstance(result, str) or len(result) > _LONGEST_TEXT:
            raise returned(self.id, method, result, f"text of at most {_LONGEST_TEXT:,} characters")
        return str(self._json(method, result, "text"))

    def _print_of(self, state: Any) -> int:
        return hash_data(self.dump(state, "imagine"))

    def _some(self, method: str, result: Any) -> Any:
        if result is None:
            raise returned(self.id, method, None, "a view" if method == "view" else "a state")
        return result

    def _json(self, method: str, data: Any, name: str) -> Any:
        try:
            return as_json(data, name)
        except InvalidArgumentError as error:
            problem = f"made a {name} that is not JSON data: {error.field} {error.cause}"
            raise fault(self.id, method, problem) from None
