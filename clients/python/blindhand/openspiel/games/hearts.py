"""OpenSpiel's `hearts`. Its own resampler ignores voids, so it is not used."""

from collections.abc import Sequence
from random import Random

from blindhand.custom.dealing import Dealer
from blindhand.openspiel.games.base import Data, Histories, Table, Variant
from blindhand.openspiel.games.tricks import (
    RANKS,
    SUITS,
    Log,
    TrickGame,
    read_tricks,
    round_the_table,
)

SEATS = range(4)
NAMES = [rank + suit for rank in RANKS for suit in SUITS]
PASSED = 12  # cards in all
TWO_OF_CLUBS, QUEEN = NAMES.index("2C"), NAMES.index("QS")
NOT_HEARTS = {card for card, name in enumerate(NAMES) if name[1] != "H"}


class OpenSpielHearts(TrickGame):
    """OpenSpiel's Hearts. A score is 26 less the points taken."""

    id = "openspiel-hearts"
    name = "Hearts (OpenSpiel)"
    spiel_name = "hearts"
    player_counts = (4,)
    setup_length = 1  # how far the cards are passed
    turns_a_card = False

    def action_names(self, parameters: Data) -> list[str]:
        return NAMES

    def hand(self, dealt: Sequence[int], seat: int, players: int) -> Sequence[int]:
        return dealt[1 + seat :: 4]

    def is_secret(self, dealt: Sequence[int], log: Log, index: int) -> bool:
        return index < PASSED and dealt[0] != 0

    def view(self, state: Table, seat: int | None) -> Data:
        view, ([distance, *_], log) = super().view(state, seat), state.record()
        if not distance or len(log) >= PASSED:
            plays = log[PASSED:] if distance else log
            view["leader"] = plays[0][0] if plays else state.spiel.current_player()
            if distance and seat is not None:
                giver = (seat - distance) % 4
                view["received"] = sorted(move for _, move in log[3 * giver : 3 * giver + 3])
        return view

    def histories(self, view: Data, seat: int, variant: Variant) -> Histories:
        [distance], log, number = view["setup"], view["log"], variant.actions
        passes, plays = (log[:PASSED], log[PASSED:]) if distance else ([], log)
        own, given = _numbers(view["dealt"]), [number[card] for by, card in passes if by == seat]
        received, receiver = _numbers(view.get("received", [])), (seat + distance) % 4
        is_passing = distance and len(passes) < PASSED

        known, banned = read_tricks(plays, 4, 4, variant)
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


def _numbers(cards: Sequence[str]) -> list[int]:
    return [NAMES.index(card) for card in cards]


def _ban_by_rules(plays: Log, banned: list[set[int]], changed: Data) -> None:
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
