"""OpenSpiel's `hearts`. Its own resampler ignores voids, so it is not used."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import pyspiel

from blindhand.custom.dealing import Dealer
from blindhand.openspiel.games.base import Data, Variant
from blindhand.openspiel.games.tricks import (
    NO_TRUMPS,
    RANKS,
    SUITS,
    TrickGame,
    TrickTable,
    read_tricks,
    round_the_table,
)

SEATS = range(4)
NAMES = [rank + suit for rank in RANKS for suit in SUITS]
PASSED = 12  # cards in all
TWO_OF_CLUBS, QUEEN = NAMES.index("2C"), NAMES.index("QS")
NOT_HEARTS = {card for card, name in enumerate(NAMES) if name[1] != "H"}

RANK = NO_TRUMPS.power
DANGER = {name: RANK[name] + 3 * (name[1] == "H") for name in NAMES} | {
    "QS": 40,
    "AS": 21,
    "KS": 20,
}
TO_WIN_WITH = RANK | {"QS": -1}


class OpenSpielHearts(TrickGame):
    """OpenSpiel's Hearts. A score is 26 less the points taken."""

    id = "openspiel-hearts"
    name = "Hearts (OpenSpiel)"
    spiel_name = "hearts"
    player_counts = (4,)
    setup_length = 1  # how far the cards are passed

    def deal(self, players: int, rng: Random, parameters: Data = {}) -> Any:  # noqa: B006
        return self.deal_with(parameters, rng)

    def action_names(self, start: pyspiel.State, parameters: Data) -> list[str]:
        return NAMES

    def new_table(self, variant: Variant, spiel: pyspiel.State, dealt: list[int]) -> TrickTable:
        table = super().new_table(variant, spiel, dealt)
        table.in_play = not dealt[0]
        return table

    def hands(self, table: TrickTable) -> list[list[int]]:
        return [table.dealt[1 + seat :: 4] for seat in SEATS]

    def prepare(self, table: TrickTable, seat: int, move: str) -> None:
        table.in_play = len(table.log) == PASSED

    def is_secret(self, table: TrickTable, index: int) -> bool:
        return index < PASSED and table.dealt[0] != 0

    def view(self, state: TrickTable, seat: int | None) -> Data:
        view = super().view(state, seat)
        if state.in_play:
            plays = state.log[PASSED:] if state.dealt[0] else state.log
            view["leader"] = plays[0][0] if plays else state.turn
            if state.dealt[0] and seat is not None:
                giver = (seat - state.dealt[0]) % 4
                view["received"] = sorted(move for _, move in state.log[3 * giver : 3 * giver + 3])
        return view

    def observation(self, state: TrickTable, seat: int) -> Any:
        has_just_received = len(state.log) == PASSED and state.dealt[0]
        return self.view(state, seat) if has_just_received else super().observation(state, seat)

    def histories(self, view: Data, seat: int, variant: Variant) -> Callable[[Random], list[int]]:
        [distance], log, number = view["setup"], view["log"], variant.actions
        passes, plays = (log[:PASSED], log[PASSED:]) if distance else ([], log)
        own, given = _numbers(view["dealt"]), [number[card] for by, card in passes if by == seat]
        received, receiver = _numbers(view.get("received", [])), (seat + distance) % 4
        is_passing = distance and len(passes) < PASSED

        known, banned = read_tricks(plays, 4, 4, NO_TRUMPS, variant)
        _ban_by_rules(plays, banned, variant.parameters)
        known[seat] = own
        if not is_passing:
            known[seat] = [card for card in own if card not in given] + received
            known[receiver] += [card for card in given if card not in known[receiver]]
            if TWO_OF_CLUBS not in known[view["leader"]]:
                known[view["leader"]].append(TWO_OF_CLUBS)
        unseen = [card for card in range(52) if not any(card in hand for hand in known)]
        dealer = Dealer(unseen, [13 - len(hand) for hand in known], banned)
        tail = [number[card] for _, card in plays]

        def history(rng: Random) -> list[int]:
            dealt = dealer.deal(rng)
            hands = [held + rest for held, rest in zip(known, dealt, strict=True)]
            if is_passing or not distance:
                gifts = [given if each == seat else hands[each] for each in SEATS]
            else:  # the hands are those after the pass, so it is undone
                got = [rng.sample(hand, 3) for hand in hands]
                got[receiver], got[seat] = given, received
                gifts = [got[(each + distance) % 4] for each in SEATS]
                hands = [[c for c in hands[s] if c not in got[s]] + gifts[s] for s in SEATS]
            passed = [gifts[index // 3][index % 3] for index in range(len(passes))]
            return [distance, *round_the_table(hands), *passed, *tail]

        return history

    def playout_move(self, state: TrickTable, moves: Sequence[str], rng: Random) -> str:
        """Ducks when it can, and sheds what is dangerous."""
        if not state.in_play:
            return max(moves, key=DANGER.__getitem__)
        if not state.placed:
            return min(rng.choice(moves), rng.choice(moves), key=DANGER.__getitem__)
        force, best = state.force, state.best
        if losers := [move for move in moves if force[move] < best]:
            return max(losers, key=DANGER.__getitem__)
        if state.placed == 3 or len(state.log) < PASSED + 4:
            return max(moves, key=TO_WIN_WITH.__getitem__)
        return min(moves, key=DANGER.__getitem__)


def _numbers(cards: Sequence[str]) -> list[int]:
    return [NAMES.index(card) for card in cards]


def _ban_by_rules(plays: Sequence[Sequence[Any]], banned: list[set[int]], changed: Data) -> None:
    """Whoever leads hearts too soon, or puts points on the first trick, had nothing else."""
    is_broken = not changed.get("must_break_hearts", True)
    for index, (seat, card) in enumerate(plays):
        is_heart, is_queen = card[1] == "H", card == "QS"
        if index < 4 and (is_heart or is_queen) and changed.get("no_pts_on_first_trick", True):
            banned[seat] |= NOT_HEARTS - {QUEEN}
        if index % 4 == 0 and is_heart and not is_broken:
            may_hold_queen = "can_lead_hearts_instead_of_qs" in changed
            banned[seat] |= NOT_HEARTS - {QUEEN} if may_hold_queen else NOT_HEARTS
        is_broken |= is_heart or (is_queen and changed.get("qs_breaks_hearts", True))
