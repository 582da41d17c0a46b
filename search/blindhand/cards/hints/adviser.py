"""One seat's adviser, made from its belief's samplers and so from its view alone."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from blindhand.cards.belief.sampler import CardSampler, Walk
from blindhand.cards.hints.outlook import Outlook
from blindhand.cards.hints.reasons import Floats, Reasons
from blindhand.cards.ruleset import Setup
from blindhand.cards.runtime.table import Table
from blindhand.cards.runtime.world import EXACT
from blindhand.games.parts.advice import AdviceOptions, Adviser, Contrast, fact
from blindhand.search.limits import StopFlag
from blindhand.search.model import Model
from blindhand.v1 import bot_pb2

_SAMPLES_A_ROUND = 4  # a round of playouts costs far more than a world
_SAMPLES_BETWEEN_LOOKS, _ROUNDS_BETWEEN_LOOKS = 50, 8  # at the clock
_SHARE_OF_THE_RULES = 0.1  # in the odds by play, so that those rule out only what the rules do


@dataclass(frozen=True)
class CardAdviser(Adviser):
    setup: Setup
    witness: Table
    by_rules: CardSampler
    by_play: CardSampler
    whole_games: Callable[[], Model]
    """This gives a model whose playouts run to the end."""

    options: AdviceOptions
    _reasons: dict[tuple[int, int], Reasons] = field(default_factory=dict)

    def belief(self) -> list[bot_pb2.CardBelief]:
        """`hands` is the first hidden zone that each seat has, and `deck` the first of all."""
        setup, deck = self.setup, self.setup.layout.deck
        hidden = [
            number
            for number, pile in enumerate(setup.piles)
            if not pile.seen_by >> self.by_rules.seat & 1 and self.witness.size(number)
        ]
        unseen = Counter(
            deck[it & ~EXACT] for number in hidden for it in self.witness.listed(number)
        )
        by_play = by_rules = self._holdings(self.by_rules)
        if self.by_play is not self.by_rules and not self.options.are_odds_late():
            by_play = self._holdings(self.by_play)
            by_play += _SHARE_OF_THE_RULES * (by_rules - by_play)

        def whereabouts(chances: Sequence[float]) -> bot_pb2.Whereabouts:
            odds = {number: chances[number] for number in hidden}
            return bot_pb2.Whereabouts(
                hands=[odds.pop(number, 0) for number in setup.hands] or [0] * setup.players,
                deck=odds.pop(0, 0),
                others={setup.piles[number].name: chance for number, chance in odds.items()},
            )

        return [
            bot_pb2.CardBelief(
                card=card.id,
                name=card.name,
                copies=unseen[card],
                by_rules=whereabouts(by_rules[:, card._kind].tolist()),
                by_play=whereabouts(by_play[:, card._kind].tolist()),
            )
            for card in sorted(unseen)
        ]

    def _holdings(self, sampler: CardSampler) -> Floats:
        """Gives the chance that each pile holds each card, from as many worlds as time allows."""
        walk, options = Walk(sampler, self.options.seed % 2**64), self.options
        counts, samples = walk.holdings(_SAMPLES_BETWEEN_LOOKS), _SAMPLES_BETWEEN_LOOKS
        while samples < options.samples and not options.are_odds_late():
            counts += walk.holdings(_SAMPLES_BETWEEN_LOOKS)
            samples += _SAMPLES_BETWEEN_LOOKS
        return counts / samples

    @functools.cached_property
    def _actions(self) -> dict[int, int]:
        return self.witness.actions() or {}

    def facts(self, move: int) -> list[bot_pb2.Fact]:
        is_forced = len(self._actions) == 1
        return [fact("only_move", "The rules allow no other move.")] if is_forced else []

    def contrast(self, pair: Contrast) -> list[bot_pb2.Fact]:
        label = self.setup.rules.notation.label(self._actions[pair.other], self.options.seats)
        label, facts = label[0].lower() + label[1:], []
        if pair.is_close_look:
            moves = min(pair[:2]), max(pair[:2])
            if moves not in self._reasons:
                self._reasons[moves] = self._play_out(moves)
            ours = moves.index(pair.move)
            facts = self._reasons[moves].facts(ours, label, is_better=pair.is_better)
        return facts or [_verdict(label, pair)]

    def _play_out(self, moves: tuple[int, int]) -> Reasons:
        options, playouts = self.options, self.options.samples // _SAMPLES_A_ROUND * 2
        outlook = Outlook(self.whole_games(), moves, options.seed % 2**64, playouts)
        while outlook.playouts < playouts and not options.is_late():
            outlook.run(outlook.playouts + 2 * _ROUNDS_BETWEEN_LOOKS, math.inf, False, StopFlag())
        now = self.witness.counts()
        return Reasons(self.setup, self.by_rules.seat, options.seats, now, outlook)


def _verdict(label: str, pair: Contrast) -> bot_pb2.Fact:
    """This is said where no one difference stands out."""
    if pair.points is None:
        return fact("untried", f"There was no time to weigh it against the choice to {label}.")
    if round(pair.points if pair.is_better else -pair.points, 1) <= 0:
        return fact("close", f"The playouts show little difference from the choice to {label}.")
    gap = f"{abs(pair.points):.1f} points {'better' if pair.is_better else 'worse'}"
    text = f"You do {gap} on average than if you {label}."
    return fact("score_gap", text, points=round(pair.points, 3))
