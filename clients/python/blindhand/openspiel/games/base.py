"""What the OpenSpiel games share: a state is OpenSpiel's own, and on the wire its history."""

import functools
from abc import abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

import pyspiel

from blindhand.custom import CustomGame

Data = dict[str, Any]


class Variant(NamedTuple):
    """A game with its parameters set."""

    parameters: Data
    start: pyspiel.State
    names: list[str]
    """These name the seats' actions. A card has the same number when it is dealt."""

    actions: dict[str, int]


class Table:
    __slots__ = ("dealt", "log", "spiel", "turn", "variant")

    variant: Variant
    spiel: pyspiel.State
    turn: int
    dealt: list[int]
    """These are the chance actions so far."""

    log: list[tuple[int, str]]
    """These are the seats' moves so far."""


class OpenSpielGame(CustomGame):
    spiel_name: str
    win_weight = 0  # OpenSpiel's games are played for their returns

    @abstractmethod
    def action_names(self, start: pyspiel.State, parameters: Data) -> list[str]: ...

    @abstractmethod
    def new_table(self, variant: Variant, spiel: pyspiel.State, dealt: list[int]) -> Any:
        """Returns the state at the first decision."""

    @abstractmethod
    def sampler(self, view: Data, seat: int) -> Callable[[Random], Any]: ...

    def imagine(self, view: Data, seat: int, rng: Random) -> Any:
        return self.sampler(view, seat)(rng)

    def to_move(self, state: Table) -> int | None:
        return state.turn if state.turn >= 0 else None

    def moves(self, state: Table) -> list[str]:
        names = state.variant.names
        return [names[action] for action in state.spiel.legal_actions()]

    def scores(self, state: Table) -> list[float]:
        returns: list[float] = state.spiel.returns()
        return returns

    def to_json(self, state: Table) -> Data:
        return {"parameters": state.variant.parameters, "history": state.spiel.history()}

    def from_json(self, data: Data) -> Any:
        """Every action is checked, since OpenSpiel trusts them and can crash."""
        variant, history = self.variant(data["parameters"]), list(reversed(data["history"]))

        def next_action(spiel: pyspiel.State) -> int:
            if not history:
                raise ValueError("the history ends where a card is to be dealt")
            if (action := history.pop()) not in spiel.legal_actions():
                raise ValueError(f"action {len(spiel.history())} of the history is not legal")
            return int(action)

        table = self.dealt_by(variant, next_action)
        while history:
            self.play(table, variant.names[next_action(table.spiel)], _Stacked(next_action, table))
        return table

    def dealt_by(self, variant: Variant, chance: Callable[[pyspiel.State], int]) -> Any:
        spiel = variant.start.clone()
        while spiel.is_chance_node():
            spiel.apply_action(chance(spiel))
        return self.new_table(variant, spiel, spiel.history())

    def deal_with(self, parameters: Data, rng: Random) -> Any:
        """All chance in these games is uniform over the legal actions."""
        return self.dealt_by(self.variant(parameters), lambda it: rng.choice(it.legal_actions()))

    def variant(self, parameters: Data) -> Variant:
        return _variant(self, tuple(sorted(parameters.items())))

    def replayed(self, variant: Variant, history: Sequence[int]) -> Any:
        return self.from_json({"parameters": variant.parameters, "history": history})


class _Stacked(Random):
    """Makes `play` draw the card that the history has next."""

    def __init__(self, next_action: Callable[[pyspiel.State], int], table: Table) -> None:
        self._next_action, self._table = next_action, table

    def choice(self, seq: Any) -> Any:
        return self._next_action(self._table.spiel)


@functools.lru_cache(maxsize=32)
def _variant(game: OpenSpielGame, parameters: tuple[tuple[str, Any], ...]) -> Variant:
    defaults = pyspiel.load_game(game.spiel_name).get_parameters()
    for name, value in parameters:
        if name not in defaults or type(value) is not type(defaults[name]) or abs(value) > 1000:
            raise ValueError(f"{game.spiel_name} has no parameter {name!r} that takes {value!r}")
    changed = {name: value for name, value in parameters if value != defaults[name]}
    try:
        start = pyspiel.load_game(game.spiel_name, changed).new_initial_state()
    except pyspiel.SpielError:
        raise ValueError(f"OpenSpiel refuses the parameters {changed}") from None
    names = game.action_names(start, defaults | changed)
    return Variant(changed, start, names, {name: action for action, name in enumerate(names)})
