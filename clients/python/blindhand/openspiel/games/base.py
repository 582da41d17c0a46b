"""What the OpenSpiel games share: a state is OpenSpiel's own, and on the wire its history."""

import functools
from abc import abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

import pyspiel

from blindhand.custom import CustomGame

Data = dict[str, Any]
Histories = Callable[[Random], list[int]]


class Variant(NamedTuple):
    """A Variant is a game with its parameters set."""

    parameters: Data
    start: pyspiel.State
    names: list[str]
    """These name the seats' actions. A card has the same number when it is dealt."""

    actions: dict[str, int]


class Table(NamedTuple):
    variant: Variant
    spiel: pyspiel.State

    def record(self) -> tuple[list[int], list[tuple[int, str]]]:
        """Gives the chance actions so far, and each move with its seat."""
        steps, names = self.spiel.full_history(), self.variant.names
        moves = [(step.player, names[step.action]) for step in steps if step.player >= 0]
        return [step.action for step in steps if step.player < 0], moves


class OpenSpielGame(CustomGame):
    spiel_name: str
    win_weight = 0  # OpenSpiel's games are played for their returns

    @abstractmethod
    def action_names(self, parameters: Data) -> list[str]: ...

    @abstractmethod
    def histories(self, view: Data, seat: int, variant: Variant) -> Histories:
        """Makes OpenSpiel histories that fit a view."""

    def deal(self, players: int, rng: Random, parameters: Data = {}) -> Table:  # noqa: B006
        variant = self.variant(parameters)
        return Table(variant, _draw(variant.start.clone(), rng))

    def to_move(self, state: Table) -> int | None:
        seat: int = state.spiel.current_player()
        return seat if seat >= 0 else None

    def moves(self, state: Table) -> list[str]:
        names = state.variant.names
        return [names[action] for action in state.spiel.legal_actions()]

    def play(self, state: Table, move: str, rng: Random) -> None:
        state.spiel.apply_action(state.variant.actions[move])
        _draw(state.spiel, rng)

    def scores(self, state: Table) -> list[float]:
        returns: list[float] = state.spiel.returns()
        return returns

    def imagine(self, view: Data, seat: int, rng: Random) -> Table:
        return self.sampler(view, seat)(rng)

    def sampler(self, view: Data, seat: int) -> Callable[[Random], Table]:
        variant = self.variant(view["parameters"])
        history_for = self.histories(view, seat, variant)
        _replay(variant, history_for(Random(0)))  # if one history is legal, they all are

        def sample(rng: Random) -> Table:
            spiel = variant.start.clone()
            for action in history_for(rng):
                spiel.apply_action(action)
            return Table(variant, spiel)

        return sample

    def copy(self, state: Table) -> Table:
        return Table(state.variant, state.spiel.clone())

    def to_json(self, state: Table) -> Data:
        return {"parameters": state.variant.parameters, "history": state.spiel.history()}

    def from_json(self, data: Data) -> Table:
        return _replay(self.variant(data["parameters"]), data["history"])

    def variant(self, parameters: Data) -> Variant:
        return _variant(self, tuple(sorted(parameters.items())))


def _draw(spiel: pyspiel.State, rng: Random) -> pyspiel.State:
    """All chance in these games is uniform over the legal actions."""
    while spiel.is_chance_node():
        spiel.apply_action(rng.choice(spiel.legal_actions()))
    return spiel


def _replay(variant: Variant, history: Sequence[int]) -> Table:
    """Every action is checked, since OpenSpiel trusts them and can crash."""
    spiel = variant.start.clone()
    for index, action in enumerate(history):
        if action not in spiel.legal_actions():
            raise ValueError(f"action {index} of the history is not legal")
        spiel.apply_action(int(action))
    if spiel.is_chance_node():
        raise ValueError("the history ends where a card is to be dealt")
    return Table(variant, spiel)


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
    names = game.action_names(defaults | changed)
    return Variant(changed, start, names, {name: action for action, name in enumerate(names)})
