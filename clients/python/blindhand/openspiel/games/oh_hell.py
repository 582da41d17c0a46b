"""OpenSpiel's `oh_hell`. Its own resampler knows which cards were not dealt, so it is not used."""

from collections.abc import Sequence
from random import Random

from blindhand.custom.dealing import Dealer
from blindhand.openspiel.games.base import Data, Histories, Table, Variant
from blindhand.openspiel.games.tricks import RANKS, SUITS, TrickGame, read_tricks, round_the_table


class OpenSpielOhHell(TrickGame):
    """OpenSpiel's Oh Hell: a point a trick, and ten for taking just as many as were bid."""

    id = "openspiel-oh-hell"
    name = "Oh Hell (OpenSpiel)"
    spiel_name = "oh_hell"
    player_counts = range(3, 8)
    setup_length = 2  # the number of tricks, and the dealer

    def deal(self, players: int, rng: Random, parameters: Data = {}) -> Table:  # noqa: B006
        return super().deal(players, rng, parameters | {"players": players})

    def action_names(self, parameters: Data) -> list[str]:
        ranks, suits = RANKS[: parameters["num_cards_per_suit"]], SUITS[: parameters["num_suits"]]
        cards = [rank + suit for rank in ranks for suit in suits]
        return cards + [f"bid {tricks}" for tricks in range(len(cards))]

    def hand(self, dealt: Sequence[int], seat: int, players: int) -> Sequence[int]:
        return dealt[2 + seat : -1 : players]

    def histories(self, view: Data, seat: int, variant: Variant) -> Histories:
        (tricks, _), log, number = view["setup"], view["log"], variant.actions
        players = variant.start.num_players()
        known, banned = read_tricks(log[players:], players, players, variant)
        known[seat] = [number[card] for card in view["dealt"]]
        seen = {number[view["turned"]]}.union(*known)
        unseen = [card for card in range(len(variant.names) // 2) if card not in seen]
        sizes = [tricks - len(hand) for hand in known]
        dealer = Dealer(unseen, [*sizes, len(unseen) - sum(sizes)], [*banned, ()])
        tail = [number[view["turned"]], *(number[move] for _, move in log)]

        def history(rng: Random) -> list[int]:
            hands = [held + rest for held, rest in zip(known, dealer.deal(rng), strict=False)]
            return [*view["setup"], *round_the_table(hands), *tail]

        return history
