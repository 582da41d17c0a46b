"""OpenSpiel's `euchre`. Its own resampler knows the kitty, so it is not used."""

from collections.abc import Sequence
from random import Random

from blindhand.custom.dealing import Dealer
from blindhand.openspiel.games.base import Data, Histories, Variant
from blindhand.openspiel.games.tricks import (
    HIDDEN,
    SUITS,
    Log,
    TrickGame,
    read_tricks,
    round_the_table,
    same_colour,
)

CARDS = [rank + suit for rank in "9TJQKA" for suit in SUITS]
CALLS = ["clubs", "diamonds", "hearts", "spades"]


class OpenSpielEuchre(TrickGame):
    """OpenSpiel's Euchre: one hand, in two partnerships."""

    id = "openspiel-euchre"
    name = "Euchre (OpenSpiel)"
    spiel_name = "euchre"
    player_counts = (4,)
    teams = ((0, 2), (1, 3))
    setup_length = 1  # the dealer

    def action_names(self, parameters: Data) -> list[str]:
        return [*CARDS, "pass", *CALLS, "alone", "partner"]

    def hand(self, dealt: Sequence[int], seat: int, players: int) -> Sequence[int]:
        return dealt[1 + (seat - dealt[0]) % 4 : -1 : 4]

    def is_secret(self, dealt: Sequence[int], log: Log, index: int) -> bool:
        """The dealer's discard follows a call in the first round."""
        return 0 < index <= 4 and log[index - 1][1] in CALLS

    def histories(self, view: Data, seat: int, variant: Variant) -> Histories:
        [dealer], log, number = view["setup"], view["log"], variant.actions
        moves, turned = [move for _, move in log], number[view["turned"]]
        bower = "".join("J" + same_colour(move[0].upper()) for move in moves if move in CALLS)
        start = max([i + 1 for i, m in enumerate(moves) if m in ("alone", "partner")] or [len(log)])
        known, banned = read_tricks(log[start:], 4, 4 - moves.count("alone"), variant, bower)
        known[dealer] = [card for card in known[dealer] if card != turned]
        known[seat] = [number[card] for card in view["dealt"]]
        seen = {turned}.union(*known)
        unseen = [card for card in range(len(CARDS)) if card not in seen]
        is_hidden = HIDDEN in moves
        sizes = [5 - len(known[each]) - (is_hidden and each == dealer) for each in range(4)]
        pack = Dealer(unseen, [*sizes, len(unseen) - sum(sizes)], [*banned, ()])

        def history(rng: Random) -> list[int]:
            *dealt, kitty = pack.deal(rng)
            hands = [held + rest for held, rest in zip(known, dealt, strict=True)]
            hands[dealer] += kitty[-1:] * is_hidden  # the discard
            tail = [kitty[-1] if move == HIDDEN else number[move] for move in moves]
            return [dealer, *round_the_table(hands, dealer), turned, *tail]

        return history
