"""What Hearts, Euchre and Oh Hell share: tricks, voids, and worlds made by replaying a new deal."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import pyspiel

from blindhand.openspiel.games.base import Data, OpenSpielGame, Table, Variant

SUITS = "CDHS"
RANKS = "23456789TJQKA"
TRUMP = 100  # added to a trump's power
HIDDEN = "?"

_CARDS = [rank + suit for rank in RANKS for suit in SUITS]


class Ranking:
    """Each card's suit and power, given the trumps."""

    def __init__(self, trump: str = "", *, has_bowers: bool = False) -> None:
        self.trump = trump
        self.suit = {card: card[1] for card in _CARDS}
        self.power = {card: RANKS.index(card[0]) + TRUMP * (card[1] == trump) for card in _CARDS}
        if has_bowers:
            left = "J" + SUITS[3 - SUITS.index(trump)]  # the other jack of that colour
            self.suit[left] = trump
            self.power[left], self.power["J" + trump] = TRUMP + 13, TRUMP + 14
        self.against = {
            led: {
                card: power if self.suit[card] in (led, trump) else -1
                for card, power in self.power.items()
            }
            for led in SUITS
        }
        """A card's power in a trick, by the suit that was led."""


NO_TRUMPS = Ranking()


class TrickTable(Table):
    __slots__ = ("best", "bids", "force", "in_play", "placed", "ranking", "size", "winner", "won")

    ranking: Ranking
    in_play: bool
    """Whether passing or bidding is over."""

    size: int
    """A trick has this many cards."""

    placed: int
    force: dict[str, int]
    best: int
    winner: int
    won: list[int]
    bids: dict[int, Any]
    """This is replaced, never changed, since copies share it."""


class TrickGame(OpenSpielGame):
    """A view has `setup` (the open chance actions before the deal), the seat's `dealt` hand, any
    `turned` card, and a `log` of [seat, move] in which a secret move is "?"."""

    setup_length: int

    @abstractmethod
    def hands(self, table: TrickTable) -> list[list[int]]:
        """Returns the hands as they were dealt."""

    @abstractmethod
    def prepare(self, table: TrickTable, seat: int, move: str) -> None:
        """Notes a move that comes before the first trick."""

    @abstractmethod
    def histories(self, view: Data, seat: int, variant: Variant) -> Callable[[Random], list[int]]:
        """Makes OpenSpiel histories that fit a view."""

    def is_secret(self, table: TrickTable, index: int) -> bool:
        """Whether only its own seat saw that entry of the log."""
        return False

    def new_table(self, variant: Variant, spiel: pyspiel.State, dealt: list[int]) -> TrickTable:
        table = TrickTable()
        table.variant, table.spiel, table.dealt, table.log = variant, spiel, dealt, []
        table.turn, table.size = spiel.current_player(), spiel.num_players()
        table.ranking, table.force, table.bids, table.in_play = NO_TRUMPS, {}, {}, False
        table.placed, table.best, table.winner, table.won = 0, 0, 0, [0] * table.size
        return table

    def copy(self, state: TrickTable) -> TrickTable:
        return self._like(state, state.spiel.clone(), state.dealt, state.log[:])

    def play(self, state: TrickTable, move: str, rng: Random) -> None:
        seat, spiel = state.turn, state.spiel
        spiel.apply_action(state.variant.actions[move])
        state.turn = spiel.current_player()
        state.log.append((seat, move))
        if not state.in_play:
            self.prepare(state, seat, move)
        elif not state.placed:
            state.force = force = state.ranking.against[state.ranking.suit[move]]
            state.placed, state.best, state.winner = 1, force[move], seat
        else:
            if state.force[move] > state.best:
                state.best, state.winner = state.force[move], seat
            state.placed += 1
            if state.placed == state.size:
                state.placed = 0
                state.won[state.winner] += 1

    def view(self, state: TrickTable, seat: int | None) -> Data:
        names, hands = state.variant.names, self.hands(state)
        view = {
            "parameters": state.variant.parameters,
            "setup": state.dealt[: self.setup_length],
            "log": [
                [mover, HIDDEN if mover != seat and self.is_secret(state, index) else move]
                for index, (mover, move) in enumerate(state.log)
            ],
        }
        if len(state.dealt) > self.setup_length + sum(map(len, hands)):
            view["turned"] = names[state.dealt[-1]]
        if seat is not None:
            view["dealt"] = [names[card] for card in sorted(hands[seat])]
        return view

    def observation(self, state: TrickTable, seat: int) -> Any:
        mover, move = state.log[-1]
        return HIDDEN if mover != seat and self.is_secret(state, len(state.log) - 1) else move

    def announce(self, state: TrickTable, move: str) -> str:
        if self.is_secret(state, len(state.log)):
            return "puts a card aside"
        return f"plays {move}" if state.in_play else f"says {move}"

    def sampler(self, view: Data, seat: int) -> Callable[[Random], TrickTable]:
        variant = self.variant(view["parameters"])
        history_for = self.histories(view, seat, variant)
        model: TrickTable = self.replayed(variant, history_for(Random(0)))
        dealing, names = len(model.dealt), variant.names
        secrets = [index for index in range(len(model.log)) if self.is_secret(model, index)]

        def sample(rng: Random) -> TrickTable:
            history, spiel, log = history_for(rng), variant.start.clone(), model.log[:]
            for action in history:
                spiel.apply_action(action)
            for index in secrets:
                log[index] = log[index][0], names[history[dealing + index]]
            return self._like(model, spiel, history[:dealing], log)

        return sample

    def _like(
        self, model: TrickTable, spiel: pyspiel.State, dealt: list[int], log: list[tuple[int, str]]
    ) -> TrickTable:
        table = TrickTable()
        table.variant, table.spiel, table.dealt, table.log = model.variant, spiel, dealt, log
        table.turn, table.size, table.ranking = model.turn, model.size, model.ranking
        table.force, table.bids, table.in_play = model.force, model.bids, model.in_play
        table.placed, table.best, table.winner = model.placed, model.best, model.winner
        table.won = model.won[:]
        return table


def read_tricks(
    plays: Sequence[Sequence[Any]], players: int, size: int, ranking: Ranking, variant: Variant
) -> tuple[list[list[int]], list[set[int]]]:
    """The cards that each seat has played, and those that it cannot hold for want of their suit."""
    played: list[list[int]] = [[] for _ in range(players)]
    banned: list[set[int]] = [set() for _ in range(players)]
    cards = [name for name in variant.names if name in ranking.suit]
    for index, (seat, card) in enumerate(plays):
        played[seat].append(variant.actions[card])
        if ranking.suit[card] != (led := ranking.suit[plays[index - index % size][1]]):
            banned[seat] |= {variant.actions[it] for it in cards if ranking.suit[it] == led}
    return played, banned


def round_the_table(hands: Sequence[Sequence[int]], first: int = 0) -> list[int]:
    """The order of a deal that gives these hands."""
    return [card for cards in zip(*hands[first:], *hands[:first], strict=True) for card in cards]


def likeliest(
    deal: Callable[[Random], list[list[int]]], likelihood: Callable[[list[list[int]]], float]
) -> Callable[[Random], list[list[int]]]:
    """Leans toward deals that fit the bids, by resampling a few. None is ruled out."""

    def leaning(rng: Random) -> list[list[int]]:
        deals = [deal(rng) for _ in range(4)]
        return rng.choices(deals, [likelihood(each) for each in deals])[0]

    return leaning
