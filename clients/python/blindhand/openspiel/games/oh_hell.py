"""OpenSpiel's `oh_hell`. Its own resampler knows which cards were not dealt, so it is not used."""

import functools
import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import pyspiel

from blindhand.custom.dealing import Dealer
from blindhand.openspiel.games.base import Data, Variant
from blindhand.openspiel.games.tricks import (
    RANKS,
    SUITS,
    Ranking,
    TrickGame,
    TrickTable,
    likeliest,
    read_tricks,
    round_the_table,
)

RANKINGS = {suit: Ranking(suit) for suit in SUITS}
BID = "bid "


class OpenSpielOhHell(TrickGame):
    """OpenSpiel's Oh Hell: a point a trick, and ten for taking just as many as were bid."""

    id = "openspiel-oh-hell"
    name = "Oh Hell (OpenSpiel)"
    spiel_name = "oh_hell"
    player_counts = range(3, 8)
    setup_length = 2  # the number of tricks, and the dealer

    def deal(self, players: int, rng: Random, parameters: Data = {}) -> Any:  # noqa: B006
        return self.deal_with(parameters | {"players": players}, rng)

    def action_names(self, start: pyspiel.State, parameters: Data) -> list[str]:
        ranks, suits = RANKS[: parameters["num_cards_per_suit"]], SUITS[: parameters["num_suits"]]
        cards = [rank + suit for rank in ranks for suit in suits]
        return cards + [f"{BID}{tricks}" for tricks in range(len(cards))]

    def new_table(self, variant: Variant, spiel: pyspiel.State, dealt: list[int]) -> TrickTable:
        table = super().new_table(variant, spiel, dealt)
        table.ranking = RANKINGS[variant.names[dealt[-1]][1]]
        return table

    def hands(self, table: TrickTable) -> list[list[int]]:
        return [table.dealt[2 + seat : -1 : table.size] for seat in range(table.size)]

    def prepare(self, table: TrickTable, seat: int, move: str) -> None:
        table.bids = table.bids | {seat: int(move.removeprefix(BID))}
        table.in_play = len(table.bids) == table.size

    def histories(self, view: Data, seat: int, variant: Variant) -> Callable[[Random], list[int]]:
        (tricks, _), log, number = view["setup"], view["log"], variant.actions
        players, trump = variant.start.num_players(), view["turned"][1]
        known, banned = read_tricks(log[players:], players, players, RANKINGS[trump], variant)
        known[seat] = [number[card] for card in view["dealt"]]
        seen = {number[view["turned"]]}.union(*known)
        unseen = [card for card in range(len(variant.names) // 2) if card not in seen]
        sizes = [tricks - len(hand) for hand in known]
        dealer = Dealer(unseen, [*sizes, len(unseen) - sum(sizes)], [*banned, ()])
        tail = [number[view["turned"]], *(number[move] for _, move in log)]
        bids = [(by, int(bid.removeprefix(BID))) for by, bid in log[:players] if by != seat]
        worth = _worths(tuple(variant.names), trump, tricks, players).__getitem__

        def deal(rng: Random) -> list[list[int]]:
            dealt = dealer.deal(rng)
            return [held + rest for held, rest in zip(known, dealt, strict=False)]

        def likelihood(hands: list[list[int]]) -> float:
            misses = [(sum(map(worth, hands[by])) - bid) ** 2 for by, bid in bids]
            return math.prod([0.05 + math.exp(-miss / (0.6 + tricks / 6)) for miss in misses])

        draw = likeliest(deal, likelihood) if bids else deal
        return lambda rng: [*view["setup"], *round_the_table(draw(rng)), *tail]

    def prior(self, state: TrickTable, moves: Sequence[str]) -> list[float]:
        if state.in_play:
            favourite = self.playout_move(state, moves, None)
            return [3 if move == favourite else 1 for move in moves]
        misses = self._misses(state, moves)
        return [math.exp(-(miss**2) / (1 + state.dealt[0] / 4)) for miss in misses]

    def playout_move(self, state: TrickTable, moves: Sequence[str], rng: Any) -> str:
        """Takes tricks until its bid is made, and ducks from then on."""
        if not state.in_play:
            return min(zip(self._misses(state, moves), moves, strict=True))[1]
        power = state.ranking.power.__getitem__
        needs = state.bids[state.turn] - state.won[state.turn]
        if not state.placed:
            return max(moves, key=_RANK.__getitem__) if needs else min(moves, key=power)
        force, best, is_last = state.force, state.best, state.placed == state.size - 1
        if not needs:
            losers = [move for move in moves if force[move] < best]
            return max(losers or moves, key=power) if losers or is_last else min(moves, key=power)
        if winners := [move for move in moves if force[move] > best]:
            is_sure = is_last or force[winners[0]] - best > len(RANKS)  # it trumps in
            return min(winners, key=power) if is_sure else max(winners, key=power)
        return min(moves, key=power)

    def _misses(self, state: TrickTable, bids: Sequence[str]) -> list[float]:
        """How far each bid is from the tricks that the hand promises."""
        names, tricks = tuple(state.variant.names), state.dealt[0]
        worths = _worths(names, state.ranking.trump, tricks, state.size)
        hope = sum([worths[card] for card in state.dealt[2 + state.turn : -1 : state.size]])
        return [abs(int(bid[len(BID) :]) - hope) for bid in bids]


_RANK = Ranking().power


@functools.lru_cache(maxsize=64)
def _worths(names: tuple[str, ...], trump: str, tricks: int, players: int) -> list[float]:
    """Roughly the tricks that each card takes, scaled so that all the hands take them all."""
    cards = names[: len(names) // 2]
    heights = [(1 + _RANK[card]) / (1 + _RANK[cards[-1]]) for card in cards]
    steepness = 2 + tricks / 3
    worths = [
        0.75 - 0.035 * tricks + (0.25 + 0.035 * tricks) * height**1.5
        if card[1] == trump
        else (0.35 + 0.03 * tricks) * height**steepness + 0.01
        for card, height in zip(cards, heights, strict=True)
    ]
    return [worth * len(cards) / players / sum(worths) for worth in worths]
