"""What a hint says of a card game, beyond its ranked moves."""

from blindhand.cards.belief.sampler import CardSampler, Walk
from blindhand.cards.ruleset import Setup
from blindhand.cards.runtime.table import Table
from blindhand.cards.runtime.world import EXACT
from blindhand.games.parts.advice import AdviceOptions, Adviser
from blindhand.v1 import bot_pb2


class CardAdviser(Adviser):
    def __init__(
        self, setup: Setup, sampler: CardSampler, witness: Table, options: AdviceOptions
    ) -> None:
        self._setup, self._sampler, self._witness, self._options = setup, sampler, witness, options

    def belief(self) -> list[bot_pb2.CardBelief]:
        """`hands` is the first hidden zone that each seat has, and `deck` the first of all."""
        setup, deck, samples = self._setup, self._setup.layout.deck, self._options.samples
        hidden = [
            number
            for number, pile in enumerate(setup.piles)
            if not pile.seen_by >> self._sampler.seat & 1 and self._witness.size(number)
        ]
        unseen = [deck[card & ~EXACT] for number in hidden for card in self._witness.listed(number)]
        chances = Walk(self._sampler, self._options.seed % 2**64).holdings(samples) / samples
        hands = setup.hands
        rows = []
        for card in sorted(set(unseen)):
            odds = {number: float(chances[number, card._kind]) for number in hidden}
            whereabouts = bot_pb2.Whereabouts(
                hands=[odds.pop(number, 0) for number in hands] or [0] * setup.players,
                deck=odds.pop(0, 0),
                others={setup.piles[number].name: chance for number, chance in odds.items()},
            )
            rows.append(
                bot_pb2.CardBelief(
                    card=card.id,
                    name=card.name,
                    copies=unseen.count(card),
                    by_rules=whereabouts,
                    by_play=whereabouts,
                )
            )
        return rows
