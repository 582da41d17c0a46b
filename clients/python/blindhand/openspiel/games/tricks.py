"""What Hearts, Euchre and Oh Hell share: their views, and the voids that tricks have shown."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from blindhand.openspiel.games.base import Data, OpenSpielGame, Table, Variant

SUITS = "CDHS"
RANKS = "23456789TJQKA"
HIDDEN = "?"

Log = Sequence[Sequence[Any]]


class TrickGame(OpenSpielGame):
    """A view has `setup` (the open chance actions before the deal), the seat's `dealt` hand, any
    `turned` card, and a `log` of [seat, move] in which a secret move is "?"."""

    setup_length: int
    turns_a_card = True

    @abstractmethod
    def hand(self, dealt: Sequence[int], seat: int, players: int) -> Sequence[int]:
        """Picks a seat's cards from the chance actions."""

    def is_secret(self, dealt: Sequence[int], log: Log, index: int) -> bool:
        """Says whether only its own seat sees that entry of the log."""
        return False

    def view(self, state: Table, seat: int | None) -> Data:
        names, (dealt, log) = state.variant.names, state.record()
        view = {
            "parameters": state.variant.parameters,
            "setup": dealt[: self.setup_length],
            "log": [
                [mover, HIDDEN if mover != seat and self.is_secret(dealt, log, index) else move]
                for index, (mover, move) in enumerate(log)
            ],
        }
        if self.turns_a_card:
            view["turned"] = names[dealt[-1]]
        if seat is not None:
            hand = self.hand(dealt, seat, state.spiel.num_players())
            view["dealt"] = [names[card] for card in sorted(hand)]
        return view

    def announce(self, state: Table, move: str) -> str:
        dealt, log = state.record()
        if self.is_secret(dealt, log, len(log)):
            return "puts a card aside"
        return f"plays {move}" if len(move) == 2 else f"says {move}"


def read_tricks(
    plays: Log, players: int, size: int, variant: Variant, bower: str = ""
) -> tuple[list[list[int]], list[set[int]]]:
    """Gives the cards that each seat has played, and those of the suits that it has run out of.

    The left `bower` counts as the other suit of its colour.
    """
    played: list[list[int]] = [[] for _ in range(players)]
    banned: list[set[int]] = [set() for _ in range(players)]
    suits = {card: card[1] for card in variant.names if len(card) == 2}
    suits |= {bower: same_colour(bower[1])} if bower else {}
    for index, (seat, card) in enumerate(plays):
        played[seat].append(variant.actions[card])
        if suits[card] != (led := suits[plays[index - index % size][1]]):
            banned[seat] |= {variant.actions[it] for it in suits if suits[it] == led}
    return played, banned


def same_colour(suit: str) -> str:
    return SUITS[3 - SUITS.index(suit)]


def round_the_table(hands: Sequence[Sequence[int]], first: int = 0) -> list[int]:
    """Gives the order of a deal that makes these hands."""
    return [card for cards in zip(*hands[first:], *hands[:first], strict=True) for card in cards]
