"""OpenSpiel's `euchre`. Its own resampler knows the kitty, so it is not used."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import pyspiel

from blindhand.custom.dealing import Dealer
from blindhand.openspiel.games.base import Data, Variant
from blindhand.openspiel.games.tricks import (
    HIDDEN,
    NO_TRUMPS,
    SUITS,
    TRUMP,
    Ranking,
    TrickGame,
    TrickTable,
    likeliest,
    read_tricks,
    round_the_table,
)

SEATS = range(4)
CARDS = [rank + suit for rank in "9TJQKA" for suit in SUITS]
CALLS = ["clubs", "diamonds", "hearts", "spades"]
NAMES = [*CARDS, "pass", *CALLS, "alone", "partner"]
RANKINGS = {call: Ranking(suit, has_bowers=True) for call, suit in zip(CALLS, SUITS, strict=True)}
ACE = NO_TRUMPS.power["AS"]

# Roughly the tricks that a card takes under each call, and what a hand needs of them.
_BY_POWER = {TRUMP + 14: 1.0, TRUMP + 13: 0.85, TRUMP + ACE: 0.7, TRUMP + ACE - 1: 0.6, ACE: 0.45}
WORTHS = {
    call: [_BY_POWER.get(it.power[card], 0.5 * (it.power[card] > TRUMP)) for card in CARDS]
    for call, it in RANKINGS.items()
}
TO_CALL, TO_GO_ALONE = 2.0, 3.2


class OpenSpielEuchre(TrickGame):
    """OpenSpiel's Euchre: one hand, in two partnerships."""

    id = "openspiel-euchre"
    name = "Euchre (OpenSpiel)"
    spiel_name = "euchre"
    player_counts = (4,)
    teams = ((0, 2), (1, 3))
    setup_length = 1  # the dealer

    def deal(self, players: int, rng: Random, parameters: Data = {}) -> Any:  # noqa: B006
        return self.deal_with(parameters, rng)

    def action_names(self, start: pyspiel.State, parameters: Data) -> list[str]:
        return NAMES

    def hands(self, table: TrickTable) -> list[list[int]]:
        return [table.dealt[1 + (seat - table.dealt[0]) % 4 : -1 : 4] for seat in SEATS]

    def prepare(self, table: TrickTable, seat: int, move: str) -> None:
        if move in RANKINGS:
            table.ranking, table.bids = RANKINGS[move], {seat % 2: move}
        elif move in ("alone", "partner"):
            table.size -= move == "alone"
            table.in_play = table.spiel.current_phase() == pyspiel.euchre.Phase.PLAY

    def is_secret(self, table: TrickTable, index: int) -> bool:
        """The dealer's discard follows a call in the first round."""
        return 0 < index <= 4 and table.log[index - 1][1] in RANKINGS

    def histories(self, view: Data, seat: int, variant: Variant) -> Callable[[Random], list[int]]:
        [dealer], log, number = view["setup"], view["log"], variant.actions
        moves, turned = [move for _, move in log], number[view["turned"]]
        call = next((index for index, move in enumerate(moves) if move in RANKINGS), len(log))
        start = max([i + 1 for i, m in enumerate(moves) if m in ("alone", "partner")] or [len(log)])
        ranking = RANKINGS[moves[call]] if call < len(log) else NO_TRUMPS
        known, banned = read_tricks(log[start:], 4, 4 - moves.count("alone"), ranking, variant)
        known[dealer] = [card for card in known[dealer] if card != turned]
        known[seat] = [number[card] for card in view["dealt"]]
        seen = {turned}.union(*known)
        unseen = [card for card in range(len(CARDS)) if card not in seen]
        is_hidden = HIDDEN in moves
        sizes = [5 - len(known[each]) - (is_hidden and each == dealer) for each in SEATS]
        pack = Dealer(unseen, [*sizes, len(unseen) - sum(sizes)], [*banned, ()])
        bids = [(i, by, move) for i, (by, move) in enumerate(log[:start]) if by != seat]

        def deal(rng: Random) -> list[list[int]]:
            *dealt, kitty = pack.deal(rng)
            hands = [held + rest for held, rest in zip(known, dealt, strict=True)]
            if is_hidden:  # the discard comes last
                hands[dealer].append(min(kitty[-2:], key=lambda card: ranking.power[CARDS[card]]))
            return hands

        def likelihood(hands: list[list[int]]) -> float:
            chance = 1.0
            for index, by, move in bids:
                if move == "pass" or (move in RANKINGS and index < 7):
                    calls = [move] if move != "pass" else _open_calls(index, turned)
                    worth = max([_worth(hands[by], it, by, dealer, turned, index) for it in calls])
                    calling = 1 / (1 + math.exp(3 * (TO_CALL - worth)))
                    chance *= 0.05 + (1 - calling if move == "pass" else calling)
            return chance

        draw = likeliest(deal, likelihood) if bids else deal

        def history(rng: Random) -> list[int]:
            hands = draw(rng)
            tail = [hands[dealer][-1] if move == HIDDEN else number[move] for move in moves]
            return [dealer, *round_the_table(hands, dealer), turned, *tail]

        return history

    def playout_move(self, state: TrickTable, moves: Sequence[str], rng: Random) -> str:
        """Wins a trick as cheaply as is safe, unless its partner has it."""
        power = state.ranking.power.__getitem__
        if not state.in_play:
            return min(moves, key=power) if moves[0] in CARDS else self._bid(state, moves)
        if not state.placed:
            top = max(moves, key=power)
            if power(top) > TRUMP + ACE and state.turn % 2 in state.bids:
                return top
            top = max([move for move in moves if power(move) < TRUMP] or moves, key=power)
            return top if power(top) >= ACE else min(moves, key=power)
        force, best, is_last = state.force, state.best, state.placed == state.size - 1
        winners = [move for move in moves if force[move] > best]
        if not winners or ((state.winner - state.turn) % 2 == 0 and (is_last or best >= ACE)):
            return min(moves, key=power)
        is_sure = is_last or best < TRUMP < force[winners[0]]
        return min(winners, key=power) if is_sure else max(winners, key=power)

    def _bid(self, state: TrickTable, moves: Sequence[str]) -> str:
        seat, dealer, turned = state.turn, state.dealt[0], state.dealt[-1]
        hand, index = state.dealt[1 + (seat - dealer) % 4 : -1 : 4], len(state.log)
        if "alone" in moves:
            [(team, call)] = state.bids.items()
            passes = [move for _, move in state.log].count("pass")
            is_strong = _worth(hand, call, seat, dealer, turned, passes) >= TO_GO_ALONE
            return "alone" if is_strong and team == seat % 2 else "partner"
        calls = [move for move in moves if move != "pass"]
        worth, call = max([(_worth(hand, it, seat, dealer, turned, index), it) for it in calls])
        return call if worth >= TO_CALL or "pass" not in moves else "pass"


def _open_calls(passes: int, turned: int) -> list[str]:
    return [call for suit, call in enumerate(CALLS) if (suit == turned % 4) == (passes < 4)]


def _worth(hand: list[int], call: str, seat: int, dealer: int, turned: int, passes: int) -> float:
    """In the first round, the dealer would take the turned card."""
    worths = WORTHS[call]
    share = 0 if passes >= 4 else (1, -0.4, 0.4, -0.4)[seat - dealer]
    return sum([worths[card] for card in hand]) + share * worths[turned]
