"""Whether the states that `imagine` makes could be real ones.

A game does not declare its cards, so the real states have to show them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

from blindhand.check.report import Report
from blindhand.core.status import GameError
from blindhand.custom.rulebook import Rulebook

LEAST_GAMES = 8
"""It takes so many games to tell a game's cards from those of one deal."""

_STATES_A_ZONE = 4  # with fewer, some zones would add up by chance
_MOST_STATES = 1000
_MOST_ZONES = 100
_MOST_GUESSES = 40  # of each kind, for each number of seats
_SHUFFLED_LENGTH = 8

Zones = dict[tuple[str, type], Counter[Any]]
"""Zones hold a state's strings and whole numbers, by their type and their path less its indexes."""


class Guess(NamedTuple):
    truth: Any
    seat: int
    worlds: Sequence[Any]
    where: str


class RealismCheck:
    """It covers one number of seats, since the cards may depend on that."""

    def __init__(self, rules: Rulebook, report: Report, players: int) -> None:
        self._rules, self._report, self._players = rules, report, players
        self.games = 0
        self._real: list[Zones] = []
        self._guesses: list[Guess] = []

    def add_game(self, states: Sequence[Any]) -> None:
        """Takes the data of one game's states, but for the last, which may be tidied away."""
        if len(self._real) < _MOST_STATES:
            self.games += 1
            self._real += map(_zones, states[:: 1 + len(states) // 40])

    def add_guess(self, truth: Any, seat: int, worlds: Sequence[Any]) -> None:
        if len(self._guesses) < _MOST_GUESSES:
            self._guesses.append(Guess(truth, seat, worlds, self._report.where))

    def conclude(self, *, imagines_variously: bool) -> None:
        for zones, stock in self._stocks():
            self._check_stock(zones, stock)
        if not imagines_variously:
            self._check_fixed_guesses()
        else:
            self._check_order()

    def _fail(self, guess: Guess, cause: str) -> None:
        self._report.fail("imagine", "imagine", f"imagine {cause}", guess.where)

    def _stocks(self) -> Iterator[tuple[list[tuple[str, type]], Counter[Any]]]:
        """Yields each group of zones that holds the same cards in every real state, and those."""
        names = list(dict.fromkeys(name for zones in self._real for name in zones))[:_MOST_ZONES]
        if self.games < LEAST_GAMES or len(self._real) < _STATES_A_ZONE * len(names):
            return
        # With a random weight for each card, such a group's columns add up to a constant.
        weights: defaultdict[Any, float] = defaultdict(Random(0).random)
        sums = np.array(
            [
                [sum(weights[card] * n for card, n in zones[name].items()) for name in names]
                for zones in self._real
            ]
        )
        sums -= sums[0]
        free: list[int] = []
        for column in np.flatnonzero(np.abs(sums).max(axis=0) > 1e-9).tolist():
            factors = np.linalg.lstsq(sums[:, free], -sums[:, column])[0]
            if not np.allclose(sums[:, free] @ factors, -sums[:, column]):
                free.append(column)
                continue
            group = [names[at] for at in (*np.compress(factors > 0.5, free), column)]
            stock = _cards_in(self._real[0], group)
            if all(_cards_in(zones, group) == stock for zones in self._real):
                yield group, stock

    def _check_stock(self, group: list[tuple[str, type]], stock: Counter[Any]) -> None:
        """Only a card too many counts, since `imagine` may leave out those that never matter."""
        for guess in self._guesses:
            for world in guess.worlds:
                cards = _cards_in(_zones(world), group)
                # Something that is no card at all may be a stand-in for one that never matters.
                for card in (each for each in cards - stock if each in stock):
                    places = ", ".join(sorted(path for path, _ in group))
                    cause = f"made a state with {cards[card]} of {card!r} in {places}"
                    self._fail(guess, f"{cause}, where every real state has {stock[card]}")
                    return

    def _check_fixed_guesses(self) -> None:
        for guess in self._guesses:
            if self._play_differs(guess.truth, guess.worlds[0]):
                cause = "gives one state for a view whatever its rng, though real states with that"
                self._fail(guess, f"{cause} view play differently. Draw the secrets with rng")
                return

    def _check_order(self) -> None:
        """Looks for a deck that is always imagined in order, though a real one is shuffled."""
        guesses = [each for each in self._guesses if isinstance(each.truth, dict)]
        for key in dict.fromkeys(key for each in guesses for key in each.truth):
            long = [each for each in guesses if _is_pile(each.truth.get(key))]
            piles = (world.get(key) for each in long for world in each.worlds)
            if not all(_is_pile(pile) and pile == sorted(pile) for pile in piles):
                continue
            for guess in long:
                if self._play_differs(guess.truth, guess.truth | {key: sorted(guess.truth[key])}):
                    cause = f"always puts {key} in order, though a real one is not and that matters"
                    self._fail(guess, f"{cause}. Shuffle it with rng")
                    return

    def _play_differs(self, first: Any, second: Any) -> bool:
        """Says whether the same moves go differently in two states, before any dice are thrown."""
        rules, players, choices, dice = self._rules, self._players, Random(0), Random(0)
        states, unthrown = [rules.load(first), rules.load(second)], dice.getstate()
        try:
            for _ in range(rules.game.move_cap):
                if (seat := rules.to_move(states[0], players)) != rules.to_move(states[1], players):
                    return True
                if seat is None:
                    return rules.scores(states[0], players) != rules.scores(states[1], players)
                if set(moves := rules.moves(states[0])) != set(rules.moves(states[1])):
                    return True
                move = choices.choice(moves)
                states = [rules.after(state, move, dice) for state in states]
                if dice.getstate() != unthrown:
                    break
        except GameError:  # the search will meet it, and say where
            pass
        return False


def _is_pile(data: Any) -> bool:
    is_long = isinstance(data, list) and len(data) >= _SHUFFLED_LENGTH
    return is_long and set(map(type, data)) in ({str}, {int})


def _zones(state: Any) -> Zones:
    zones: Zones = defaultdict(Counter)
    pending = [("state", state)]
    while pending:
        path, data = pending.pop()
        if isinstance(data, dict):
            pending += ((f"{path}.{key}", item) for key, item in data.items())
        elif isinstance(data, list):
            pending += ((path, item) for item in data)
        elif type(data) in (str, int):
            zones[path, type(data)][data] += 1
    return zones


def _cards_in(zones: Zones, group: Sequence[tuple[str, type]]) -> Counter[Any]:
    return sum((zones[name] for name in group), Counter())
